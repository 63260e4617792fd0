# SPDX-License-Identifier: BSD-3-Clause
"""A row's figures against their targets, and against Debian's PAPI."""

from __future__ import annotations

from dataclasses import dataclass

from .rows import Cell, Row
from .run import Figure, Figures

# The letter of each sort of access, and how its tallies' names begin.
ACCESSES = {"r": "read-", "w": "write-", "p": "rdpmc", "f": "firmware-"}


def rounded(row: Row, value: float) -> float:
    return round(value, 2) if row.unit else round(value)


def shown(row: Row, value: float | None) -> str:
    return "-" if value is None else f"{rounded(row, value):,}{row.unit}"


def accesses(figure: Figure) -> dict[str, float]:
    """Rounded, so that a timer's rare visit does not show."""
    tallies = figure.tallies.items()
    return {
        letter: round(sum(n for k, n in tallies if k.startswith(start)), 1)
        for letter, start in ACCESSES.items()
    }


@dataclass(frozen=True)
class Pair:
    """One cell on both libraries, in one unit."""

    row: Row
    cell: Cell
    ours: float | None
    theirs: float | None

    @property
    def loses(self) -> bool:
        if self.ours is None or self.theirs is None:
            return False
        return rounded(self.row, self.ours) > rounded(self.row, self.theirs)

    @property
    def ratio(self) -> float | None:
        if not (self.ours and self.theirs and rounded(self.row, self.ours) > 0):
            return None
        return self.theirs / self.ours


@dataclass(frozen=True)
class Results:
    """What one machine gave.  theirs is None if Debian's PAPI was not run."""

    ours: Figures
    theirs: Figures | None
    peer: str = "Debian's PAPI"

    def our(self, cell: Cell) -> Figure | None:
        return self.ours.get((cell.command, cell.figure))

    def their(self, cell: Cell) -> Figure | None:
        return (self.theirs or {}).get((cell.peer_command or "", cell.figure))

    def values(self, row: Row, cell: Cell) -> Pair:
        sides = (self.our(cell), self.their(cell))
        ours, theirs = (side.value if side else None for side in sides)
        return Pair(row, cell, ours, theirs)

    def cycles(self, row: Row, cell: Cell) -> Pair:
        sides = (self.our(cell), self.their(cell))
        ours, theirs = (side.cycles if side else None for side in sides)
        return Pair(row, cell, ours, theirs)


def missed_targets(row: Row, results: Results) -> list[str]:
    found = []
    first = results.our(row.cells[0]) or Figure(0)
    for cell in row.cells:
        figure = results.our(cell)
        if figure is None:
            found.append(f"'{cell.command}' gave no figure")
        elif cell.target != "-":
            limit = float(cell.target.removesuffix("x"))
            if cell.target.endswith("x"):
                limit *= first.value
            if rounded(row, figure.value) > limit:
                over = shown(row, figure.value), shown(row, limit)
                found.append("{} is over {}".format(*over))
    return found


def missed_accesses(row: Row, results: Results) -> list[str]:
    found = []
    for cell in row.cells:
        figure = results.our(cell)
        if figure is None or cell.accesses == "-":
            continue
        most = {w[-1]: float(w[:-1]) for w in cell.accesses.split("+")}
        found += [
            f"{count:g}{letter} is over {most.get(letter, 0):g}{letter}"
            for letter, count in accesses(figure).items()
            if count > most.get(letter, 0)
        ]
    return found


def losses(row: Row, cell: Cell, results: Results) -> list[str]:
    ours, theirs = results.our(cell), results.their(cell)
    if results.theirs is None or not cell.peer_command or not ours:
        return []
    if not theirs:
        return [f"the peer's '{cell.peer_command}' gave no figure"]
    if cell.may_lose:
        return []
    if ours.tallies and None in (ours.cycles, theirs.cycles):
        unmodelled = [f"the system calls of '{cell.command}' were not counted"]
    else:
        unmodelled = []
    pairs = {
        "": results.values(row, cell),
        " in modelled cycles": results.cycles(row, cell),
    }
    return unmodelled + [
        f"{shown(row, pair.ours)} loses to {shown(row, pair.theirs)}{unit}"
        for unit, pair in pairs.items()
        if pair.loses
    ]


def problems(row: Row, results: Results) -> list[str]:
    """Name each figure that is missing, past its target, or above PAPI's."""
    found = missed_targets(row, results) + missed_accesses(row, results)
    for cell in row.cells:
        found += losses(row, cell, results)
    return [f"{row.name}: {text}" for text in found]
