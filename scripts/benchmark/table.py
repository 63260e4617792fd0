# SPDX-License-Identifier: BSD-3-Clause
"""Figures beside their targets, as Markdown that also reads well as text."""

from __future__ import annotations

from typing import Optional

from .rows import Row
from .run import Figures

Line = Optional[list[float]]


def lines(row: Row, figures: Figures, peer: bool) -> list[Line]:
    commands = [c.peer_command if peer else c.command for c in row.cells]
    return [
        figures.get((command or "", cell.figure))
        for command, cell in zip(commands, row.cells)
    ]


def rounded(row: Row, line: list[float]) -> float:
    return round(line[0], 2) if row.unit else round(line[0])


def shown(row: Row, line: Line) -> str:
    return "-" if line is None else f"{rounded(row, line):,}{row.unit}"


def ratio(row: Row, ours: Line, theirs: Line) -> str:
    if not (ours and theirs and rounded(row, ours) > 0):
        return "-"
    times = theirs[0] / ours[0]
    return f"{times:,.0f}" if times >= 10 else f"{times:.2g}"


def accesses(line: Line, has_rdpmc: bool) -> str:
    if not line or len(line) == 1:
        return ""
    counts = zip(line[1:], "rwp" if has_rdpmc else "rw")
    parts = [f"{round(n, 1):g}{kind}" for n, kind in counts if n >= 0.05]
    return " ".join(parts) or "0"


def targets(row: Row) -> str:
    return joined(
        [
            f"{int(cell.target):,}{row.unit}"
            if cell.target.isdigit()
            else cell.target
            for cell in row.cells
        ]
    )


def joined(cells: list[str]) -> str:
    return " / ".join(cells) if set(cells) - {"-", ""} else ""


def problems(row: Row, ours: Figures, theirs: Figures | None) -> list[str]:
    """Name each figure that is missing or past its target."""
    found = []
    measured = lines(row, ours, False)
    for cell, line in zip(row.cells, measured):
        peer_key = (cell.peer_command, cell.figure)
        if theirs is not None and cell.peer_command and peer_key not in theirs:
            found.append(f"Debian's '{cell.peer_command}' gave no figure")
        if line is None:
            found.append(f"'{cell.command}' gave no figure")
        elif cell.target != "-":
            limit = float(cell.target.removesuffix("x"))
            if cell.target.endswith("x"):
                limit *= (measured[0] or [0])[0]
            if rounded(row, line) > limit:
                found.append(f"{shown(row, line)} is over {limit:,.0f}")
    return [f"{row.name}: {text}" for text in found]


def markdown(cells: list[list[str]]) -> str:
    """The first line is the heading.  Columns with nothing under it go."""
    columns = [c for c in zip(*cells) if any(c[1:])]
    padded = []
    for number, column in enumerate(columns):
        width = max(map(len, column))
        rule = "-" * (width - 1) + (":" if number else "-")
        align = str.rjust if number else str.ljust
        padded.append([align(t, width) for t in (column[0], rule, *column[1:])])
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*padded))


def render(rows: list[Row], ours: Figures, theirs: Figures, x86: bool) -> str:
    costs = [["operation", "pmuctr", "target", "Debian's PAPI", "ratio"]]
    registers = [["PMU register accesses", "pmuctr", "perf_event"]]
    for row in rows:
        our, their = lines(row, ours, False), lines(row, theirs, True)
        pairs = zip(our, their)
        missed = " (missed)" if problems(row, ours, None) else ""
        costs.append(
            [
                row.title,
                joined([shown(row, line) for line in our]) + missed,
                targets(row),
                joined([shown(row, line) for line in their]),
                joined([ratio(row, *pair) for pair in pairs]),
            ]
        )
        used = [[accesses(n, x86) for n in side if n] for side in (our, their)]
        if {*used[0], *used[1]} - {"", "0"}:
            registers.append([row.title, *map(joined, used)])
    return "\n".join(markdown(t) for t in (costs, registers) if len(t) > 1)
