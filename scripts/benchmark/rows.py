# SPDX-License-Identifier: BSD-3-Clause
"""The rows of tests/bench/rows.ini, as they apply to one machine."""

from __future__ import annotations

import configparser
from dataclasses import dataclass

from testbed.host import TOP, Error
from testbed.options import X86

# The machine whose peer is perf_event itself.
BY_HAND = "riscv64"


@dataclass(frozen=True)
class Cell:
    name: str
    figure: str
    command: str
    peer_command: str | None
    target: str
    accesses: str
    may_lose: bool


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    unit: str
    first: bool
    peer_packages: list[str]
    modules: list[str]
    cells: list[Cell]
    readme_title: str
    readme_cells: list[Cell]


def family(machine: str) -> str:
    """Return "intel", "amd", "arm64" or "riscv64"."""
    return machine.partition("-")[0]


def settings(
    section: configparser.SectionProxy, machine: str
) -> dict[str, str]:
    result = dict(section)
    for name in ("x86" if machine.startswith(X86) else "", family(machine)):
        for key, value in section.items():
            if key.endswith(f".{name}"):
                result[key.partition(".")[0]] = value
    if machine == BY_HAND:
        result["peer"] = result.get("by-hand", "")
        result["peer-package"] = ""
        # The others' targets are for switches that make no trap.
        if f"target.{machine}" not in section:
            result.pop("target", None)
    return result


def parse_cells(name: str, row: dict[str, str]) -> list[Cell]:
    keys = row.get("cells", "1").split()
    peer_keys = row.get("peer-cells", " ".join(keys)).split()
    targets = row.get("target", "- " * len(keys)).split()
    accesses = row.get("accesses", "- " * len(keys)).split()
    if not len(targets) == len(accesses) == len(keys):
        raise Error(f"the row '{name}' needs one target for each cell")
    peer = row.get("peer", row["command"])
    return [
        Cell(
            key,
            row.get("figure", name).format(key),
            row.get(f"command.{key}", row["command"]).format(key),
            peer.format(key) if peer and key in peer_keys else None,
            target,
            most,
            bool({key, "all"} & set(row.get("may-lose", "").split())),
        )
        for key, target, most in zip(keys, targets, accesses)
    ]


def parse(name: str, row: dict[str, str]) -> Row:
    cells = parse_cells(name, row)
    shown, _, readme_title = row.get("readme", "").partition(": ")
    return Row(
        name,
        row["title"],
        row.get("unit", ""),
        row.get("first") == "yes",
        row.get("peer-package", "").split(),
        row.get("module", "").split(),
        cells,
        readme_title,
        [cell for cell in cells if cell.name in shown.split()],
    )


def read(names: list[str], machine: str) -> list[Row]:
    """Return the rows with those names, or all of them."""
    file = configparser.ConfigParser(interpolation=None)
    file.read(TOP / "tests/bench/rows.ini", encoding="utf-8")
    for name in set(names) - set(file.sections()):
        known = " ".join(file.sections())
        raise Error(f"no row is named '{name}'; there are: {known}")
    return [
        parse(name, settings(file[name], machine))
        for name in names or file.sections()
    ]
