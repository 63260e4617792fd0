# SPDX-License-Identifier: BSD-3-Clause
"""The rows of tests/bench/rows.ini."""

from __future__ import annotations

import configparser
from dataclasses import dataclass

from testbed.host import TOP, Error


@dataclass(frozen=True)
class Cell:
    figure: str
    command: str
    peer_command: str | None
    target: str


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    unit: str
    first: bool
    cells: list[Cell]


def parse(name: str, section: configparser.SectionProxy) -> Row:
    keys = section.get("cells", "1").split()
    peer_keys = section.get("peer-cells", " ".join(keys)).split()
    targets = section.get("target", "- " * len(keys)).split()
    if len(targets) != len(keys):
        raise ValueError(f"[{name}] needs one target for each cell")
    peer = section.get("peer", section["command"])
    cells = [
        Cell(
            section.get("figure", name).format(key),
            section["command"].format(key),
            peer.format(key) if key in peer_keys else None,
            target,
        )
        for key, target in zip(keys, targets)
    ]
    first = section.getboolean("first", False)
    return Row(name, section["title"], section.get("unit", ""), first, cells)


def read(names: list[str]) -> list[Row]:
    """Return the rows with those names, or all of them."""
    file = configparser.ConfigParser(interpolation=None)
    file.read(TOP / "tests/bench/rows.ini", encoding="utf-8")
    for name in set(names) - set(file.sections()):
        known = " ".join(file.sections())
        raise Error(f"no row is named '{name}'; there are: {known}")
    return [parse(name, file[name]) for name in names or file.sections()]
