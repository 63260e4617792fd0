# SPDX-License-Identifier: BSD-3-Clause
"""Reads tests/vm/matrix.ini, and chooses the rows to run."""

import configparser
import re
import shlex
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import product

from .host import TOP, Error
from .kernel import NAMES, default_machine, default_name

HOST = "host"
REST = "@rest"
KEYS = {
    "machines",
    "kernels",
    "tests",
    "except",
    "options",
    "slow",
    "timeout",
    "gcov",
}


@dataclass(frozen=True)
class Row:
    section: str
    machine: str
    kernel: str
    options: list[str]
    tests: list[str]
    slow: bool
    timeout: float
    gcov: bool

    def __str__(self) -> str:
        place = [] if self.machine == HOST else [self.machine, self.kernel]
        return " ".join([self.section, *place])


def short_name(test: str) -> str:
    return re.sub(r"_test(\.sh)?$", "", test)


def matching(tests: list[str], patterns: list[str]) -> list[str]:
    """Choose by a suite's name, or by SUITE/NAME with wildcards."""
    stems = [re.sub(r"^tests/|(_test(\.c|\.sh)?|/)$", "", p) for p in patterns]
    return [
        test
        for test in tests
        if any(
            fnmatchcase(short_name(test), s) or test.startswith(f"{s}/")
            for s in stems
        )
    ]


def read(tests: list[str]) -> list[Row]:
    """Return every row, with those of the given tests that it runs."""
    ini = configparser.ConfigParser(interpolation=None)
    try:
        ini.read(TOP / "tests/vm/matrix.ini", encoding="utf-8-sig")
    except configparser.Error as error:
        raise Error(str(error)) from None
    sections = [ini[name] for name in ini.sections()]
    # What follows a "+" is run here as well as wherever else it belongs.
    claims = [p for s in sections for p in s["tests"].split() if p[0] != "+"]
    rest = sorted(set(tests) - set(matching(tests, claims)))
    rows = []
    for section in sections:
        if unknown := set(section) - KEYS:
            raise Error(f"matrix.ini: [{section.name}]: unknown {min(unknown)}")
        patterns = [p.lstrip("+") for p in section["tests"].split()]
        chosen = set(matching(tests, patterns) + rest * (REST in patterns))
        chosen -= set(matching(tests, section.get("except", "").split()))
        places = product(
            section["machines"].split(), section["kernels"].split()
        )
        rows += [
            Row(
                section.name,
                machine,
                kernel,
                shlex.split(section.get("options", "")),
                sorted(chosen),
                section.getboolean("slow", False),
                float(section["timeout"]),
                section.getboolean("gcov", False),
            )
            for machine, kernel in places
        ]
    return rows


def select(
    rows: list[Row], tests: str, machine: str, kernel: str, section: str
) -> list[Row]:
    """Narrow the matrix.  An empty choice means any."""
    if kernel and kernel not in NAMES:
        machine = machine or default_machine(kernel)
        section = section or ("riscv" if machine == "riscv64" else "suite")
        usual = default_name(machine)
        rows = [replace(r, kernel=kernel) for r in rows if r.kernel == usual]
    if tests:
        rows = [
            replace(r, tests=matching(r.tests, tests.split())) for r in rows
        ]
    return [
        row
        for row in rows
        if row.tests
        and (not machine or row.machine in machine.split())
        and (not section or row.section in section.split())
        and (not kernel or row.kernel == kernel)
    ]
