# SPDX-License-Identifier: BSD-3-Clause
"""Asks our library what it would program, through the tests' event_terms."""

from __future__ import annotations

import subprocess
import sys

from .data import Core, Data
from .references import Listed


def parse_term(line: str) -> Listed:
    code, counters, second = (int(word, 16) for word in line.split())
    return Listed(code, counters, second=second)


def first_terms(
    command: list[str], data: Data, core: Core, names: list[str]
) -> list[Listed | None]:
    """What it makes of each name on this core alone; None if it refuses."""
    cpu = next(cpu for cpu in data.cpus if core.name in cpu.cores)
    lines = subprocess.run(
        [*command, cpu.name],
        input="".join(f"{core.name}::{name}\n" for name in names),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()
    if len(lines) != len(names):
        sys.exit(f"{len(lines)} answers to {len(names)} names")
    return [None if line[0] == "-" else parse_term(line) for line in lines]
