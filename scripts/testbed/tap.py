# SPDX-License-Identifier: BSD-3-Clause
"""Judges the output of run_kselftest.sh, which nests each test file's TAP."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

START = re.compile(r"# selftests: (\S+): (\S+)")
END = re.compile(r"(not )?ok \d+ selftests: \S+: \S+(?: # (.*))?")
PLAN = re.compile(r"1\.\.(\d+)(?:\s+#\s*(SKIP.*))?", re.IGNORECASE)
RESULT = re.compile(r"(not )?ok(?: \d+)?(?: (.*))?")
NOT_A_PASS = re.compile(r"#\s*(SKIP|XFAIL|TODO)", re.IGNORECASE)


@dataclass
class Report:
    """The results of one test file."""

    name: str
    lines: list[str] = field(default_factory=list)
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)

    def judge(self, ending: str) -> None:
        """Count the results.  ending is empty if the file exited with 0."""
        plan = None
        for line in self.lines:
            if match := PLAN.fullmatch(line):
                plan = match
            elif match := RESULT.fullmatch(line):
                text = match[2] or "unnamed"
                if match[1]:
                    self.failures.append(text)
                elif NOT_A_PASS.search(text):
                    self.skips.append(text)
                else:
                    self.passed += 1
        results = self.passed + len(self.failures) + len(self.skips)
        all_skipped = ending == "SKIP" or (plan and plan[2] and not ending)
        if all_skipped and not results:
            self.skips.append(self.lines[-1] if self.lines else "no reason")
        elif not plan or not results or int(plan[1]) != results:
            planned = f"{plan[1]} planned" if plan else "no plan"
            self.failures.append(
                f"{results} results, {planned} {ending}".strip()
            )
        elif ending not in ("", "SKIP") and not self.failures:
            self.failures.append(ending)


class Parser:
    def __init__(self) -> None:
        self.rest = b""
        self.current: Report | None = None

    def feed(self, data: bytes) -> list[Report]:
        """Take more output, and return the reports that it completes."""
        *lines, self.rest = (self.rest + data).split(b"\n")
        done = []
        for line in (raw.decode(errors="replace") for raw in lines):
            if not self.current:
                if match := START.fullmatch(line):
                    self.current = Report(f"{match[1]}/{match[2]}")
            elif match := END.fullmatch(line):
                self.current.judge(match[2] or ("failed" if match[1] else ""))
                done.append(self.current)
                self.current = None
            else:
                self.current.lines.append(line.removeprefix("# "))
        return done
