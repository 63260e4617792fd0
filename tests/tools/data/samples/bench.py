# SPDX-License-Identifier: GPL-2.0
"""bench.py PMUCTR [SAMPLES]: times pmuctr report and perf report on the host.

The file has 20,000 stacks of ten of PMUCTR's own functions, from four threads.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from sample_file import FINISHED_ROUND, SampleFile, record

STACKS, FRAMES, THREADS, CALLEES = 20_000, 10, 4, 3
# In words: a sample with its chain, and the place of its time.
SAMPLE_WORDS, TIME_WORD = 8 + FRAMES, 4


def make_round(file: SampleFile) -> bytearray:
    """Return a sample of each stack, on a graph in which each calls three."""
    chance = random.Random(1)
    names = sorted(n for n, at in file.functions.items() if len(at) > 64)
    callees = {name: chance.sample(names, CALLEES) for name in names}
    before = len(file.data)
    for _ in range(STACKS):
        stack = ["main"]
        while len(stack) < FRAMES:
            stack.append(chance.choice(callees[stack[-1]]))
        file.tid = file.pid + chance.randrange(THREADS)
        file.sample("1000", *stack)
    samples = file.data[before:]
    del file.data[before:]
    return samples


def write_file(path: Path, binary: str, rounds: int) -> None:
    file = SampleFile()
    file.event("cpu-clock")
    file.execute("bench")
    file.map(binary)
    for thread in range(1, THREADS):
        file.fork(str(file.pid), str(file.pid + thread))
    samples, mark = make_round(file), record(FINISHED_ROUND, 0, b"")
    times = memoryview(samples).cast("Q")[TIME_WORD::SAMPLE_WORDS]
    with path.open("wb") as out:
        size = len(file.data) + rounds * (len(samples) + len(mark))
        out.write(file.beginning(size) + file.data)
        for _ in range(rounds):
            out.write(samples + mark)
            for index in range(STACKS):
                times[index] += STACKS
        out.write(file.ending(out.tell()))


def measure(*command: str) -> None:
    """GNU time forks the command, so its memory has none of Python's."""
    ran = subprocess.run(
        ["time", "-f", "%U %S %M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    user, system, kib = map(float, ran.stderr.splitlines()[-1].split())
    shown = " ".join([Path(command[0]).name, *command[1:]])
    print(f"| `{shown}` | {user + system:.1f} | {kib / 1024:.0f} |", flush=True)


def main() -> None:
    pmuctr = str(Path(sys.argv[1]).resolve())
    samples = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000_000
    with tempfile.TemporaryDirectory(dir=Path(pmuctr).parent.parent) as folder:
        os.chdir(folder)
        write_file(Path("perf.data"), pmuctr, samples // STACKS)
        print("| command | CPU seconds | peak MiB |\n|---|--:|--:|")
        measure(pmuctr, "report")
        measure("perf", "report", "--stdio", "-g", "none", "--no-inline")


main()
