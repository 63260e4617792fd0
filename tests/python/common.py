# SPDX-License-Identifier: GPL-2.0
"""Workloads of known length, and TAP for unittest's cases."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
INS, CYC, BRANCHES = "PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_BR_INS"

# The loops and their counts are those of tests/workloads/workloads.h.
_workloads = ctypes.CDLL(str(HERE / "workloads.so"))
_spin, _mixed = _workloads.workload_spin, _workloads.workload_mixed
PASSES = 1_000_000
SPUN = 2 * PASSES
_PASSES = ctypes.c_uint64(PASSES)

# The interpreter's own instructions for one statement of a block, such as a
# call through ctypes or an inner count(), with room for cold code.
STATEMENT = 25_000


def spin() -> None:
    _spin(_PASSES)


def mixed() -> None:
    """Each pass has 10 instructions, 4 loads, 3 stores and 2 branches."""
    _mixed(_PASSES)


def close_device() -> None:
    """As a daemon does.  An attached set then loses its counts."""
    for name in os.listdir("/proc/self/fd"):
        with contextlib.suppress(FileNotFoundError):
            if os.readlink(f"/proc/self/fd/{name}") == "/dev/pmuctr":
                os.close(int(name))


class Case(unittest.TestCase):
    def near(self, expected: int, seen: float, statements: int = 1) -> None:
        self.assertGreaterEqual(seen, expected)
        self.assertLessEqual(seen, expected + statements * STATEMENT)


def _run_alone(test: unittest.TestCase) -> bool:
    """Run it in a child, so that each test meets a library that is new."""
    child = os.fork()
    if not child:
        result = unittest.TestResult()
        test.run(result)
        for _, text in result.errors + result.failures:
            print("\n".join(f"# {line}" for line in text.splitlines()))
        os._exit(not result.wasSuccessful())
    return not os.waitpid(child, 0)[1]


def main(case: type[Case]) -> None:
    names = unittest.TestLoader().getTestCaseNames(case)
    print(f"TAP version 13\n1..{len(names)}")
    failed = False
    for number, name in enumerate(names, 1):
        passed = _run_alone(case(name))
        print(f"{'ok' if passed else 'not ok'} {number} {name[5:]}")
        failed |= not passed
    sys.exit(failed)
