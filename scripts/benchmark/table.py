# SPDX-License-Identifier: BSD-3-Clause
"""Figures beside their targets, as Markdown that also reads well as text."""

from __future__ import annotations

from . import verdict
from .rows import Row
from .run import SYSTEM_CALL, Figure
from .verdict import Pair, Results, shown


def joined(cells: list[str]) -> str:
    return " / ".join(cells) if set(cells) - {"-", ""} else ""


def ratio(pair: Pair) -> str:
    times = pair.ratio
    if times is None:
        return "-"
    return f"{times:,.0f}" if times >= 9.95 else f"{times:.2g}"


def compared(pairs: list[Pair]) -> tuple[str, str, str]:
    """Return our figures, theirs, and the ratios."""
    return (
        joined([shown(pair.row, pair.ours) for pair in pairs]),
        joined([shown(pair.row, pair.theirs) for pair in pairs]),
        joined([ratio(pair) for pair in pairs]),
    )


def mark(word: str, applies: object) -> str:
    return f" ({word})" if applies else ""


def target(row: Row, text: str) -> str:
    if text == "-" or text.endswith("x"):
        return text
    return f"{float(text):,g}{row.unit}"


def instruction_line(row: Row, results: Results) -> list[str]:
    pairs = [results.values(row, cell) for cell in row.cells]
    ours, theirs, ratios = compared(pairs)
    return [
        row.title,
        ours + mark("missed", verdict.missed_targets(row, results)),
        joined([target(row, cell.target) for cell in row.cells]),
        theirs,
        ratios + mark("loses", any(pair.loses for pair in pairs)),
    ]


def cycle_line(row: Row, results: Results) -> list[str]:
    pairs = [results.cycles(row, cell) for cell in row.cells]
    ours, theirs, ratios = compared(pairs)
    loses = mark("loses", any(pair.loses for pair in pairs))
    return [row.title, ours, theirs, ratios + loses] if ours or theirs else []


def tallies(figure: Figure | None) -> str:
    if not (figure and figure.tallies):
        return "-"
    calls = round(figure.tallies[SYSTEM_CALL], 1)
    counts = {**verdict.accesses(figure), "s": calls}
    return " ".join(f"{n:,g}{k}" for k, n in counts.items() if n > 0) or "0"


def tally_line(row: Row, results: Results) -> list[str]:
    ours = [tallies(results.our(cell)) for cell in row.cells]
    theirs = [tallies(results.their(cell)) for cell in row.cells]
    # For each percent of a run's time, they would mean nothing.
    if row.unit or not {*ours, *theirs} - {"-", "0"}:
        return []
    return [
        row.title,
        joined(ours) + mark("missed", verdict.missed_accesses(row, results)),
        joined([cell.accesses.replace("+", " ") for cell in row.cells]),
        joined(theirs),
    ]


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


def render(rows: list[Row], results: Results) -> str:
    peer = results.peer
    tables = {
        instruction_line: ["instructions", "pmuctr", "target", peer, "ratio"],
        cycle_line: ["modelled cycles", "pmuctr", peer, "ratio"],
        tally_line: ["accesses and system calls", "pmuctr", "target", peer],
    }
    texts = [
        markdown([heading, *filter(None, (line(r, results) for r in rows))])
        for line, heading in tables.items()
    ]
    return "\n".join(filter(None, texts))
