# SPDX-License-Identifier: GPL-2.0
"""fuzz.py ROUNDS FILE...: has pmuctr report read damaged copies of the files.

It must end in time, with a report or with a message.  PMUCTR_SEED chooses
another sequence.  The first copy that fails stays as fuzzed.data.
"""

import os
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

COPY = Path("fuzzed.data")
WAYS: tuple[list[str], ...] = (
    [],
    ["--salvage"],
    ["--salvage", "--folded"],
    ["--salvage", "--sort", "line"],
    ["--salvage", "--sort", "module"],
    ["--salvage", "--sort", "thread", "--svg", "-"],
)
EDGES = (0, 1, 7, 8, 255, 2**15, 2**16 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1)


def damage(data: bytearray, chance: random.Random) -> None:
    # The header and the sections at the end steer more than any sample does.
    low, high = chance.choice(
        [
            (0, 400),
            (0, len(data)),
            (0, len(data)),
            (len(data) - 1500, len(data)),
        ]
    )
    width = chance.choice([1, 2, 4, 8])
    at = max(chance.randrange(low, high), 0) // width * width
    old = int.from_bytes(data[at : at + width], "little")
    other = chance.randrange(len(data)) // width * width
    value = chance.choice(
        [
            chance.choice(EDGES),
            old + chance.randint(-64, 64),
            old ^ 1 << chance.randrange(8 * width),
            int.from_bytes(data[other : other + width], "little"),
        ]
    )
    data[at : at + width] = (value % 256**width).to_bytes(width, "little")


def try_copy(way: list[str]) -> int:
    command = ["pmuctr", "report", "-i", str(COPY), *way]
    ran = subprocess.run(command, capture_output=True, timeout=60, check=False)
    lines = ran.stderr.splitlines()
    if (
        ran.returncode not in (0, 1)
        or not (lines if ran.returncode else ran.stdout)
        or not all(line.startswith(b"pmuctr report: ") for line in lines)
        or b"out of memory" in ran.stderr
    ):
        said = ran.stderr.decode(errors="replace")
        sys.exit(f"status {ran.returncode} from {' '.join(command)}\n{said}")
    if "--svg" in way and not ran.returncode:
        ElementTree.fromstring(ran.stdout)
    return ran.returncode


def main() -> None:
    chance = random.Random(os.environ.get("PMUCTR_SEED", "1"))
    seeds = [Path(name).read_bytes() for name in sys.argv[2:]]
    statuses = []
    for _ in range(int(sys.argv[1])):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.choice([1, 2, 4, 16])):
            damage(data, chance)
        if chance.random() < 0.1:
            del data[chance.randrange(len(data)) :]
        COPY.write_bytes(data)
        statuses.append(try_copy(chance.choice(WAYS)))
    print(f"{statuses.count(0)} read, {statuses.count(1)} refused")
    if len(set(statuses)) < 2:
        sys.exit("the damage is too light or too heavy to show anything")


main()
