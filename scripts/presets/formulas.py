# SPDX-License-Identifier: BSD-3-Clause
"""Expands a core's definition of a preset to sums of its events."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from .data import Core

UNDEFINED = "no event of this processor is known to measure it"


@dataclass
class Sum:
    """Events with their factors; the notes are those of the presets in it."""

    factors: dict[str, int]
    notes: tuple[str, ...] = ()

    def plus(self, other: Sum, times: int) -> Sum:
        factors = dict(self.factors)
        for alias, factor in other.factors.items():
            factors[alias] = factors.get(alias, 0) + times * factor
        return Sum(factors, self.notes + other.notes)


class MissingError(Exception):
    """A preset has no definition on this core; says why."""


def sums(core: Core, node: ast.expr, path: tuple[str, ...]) -> list[Sum]:
    """The ways to count a formula, the best first."""
    if isinstance(node, ast.Name):
        if node.id.startswith("PAPI_") and node.id not in path:
            return definition(core, node.id, path)
        if node.id in core.events:
            return [Sum({node.id: 1})]
    elif isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        if isinstance(node.op, ast.BitOr):
            return sums(core, left, path) + sums(core, right, path)
        if isinstance(node.op, (ast.Add, ast.Sub)):
            return [
                first.plus(second, 1 if isinstance(node.op, ast.Add) else -1)
                for first in sums(core, left, path)
                for second in sums(core, right, path)
            ]
        times = left.value if isinstance(left, ast.Constant) else None
        if isinstance(node.op, ast.Mult) and isinstance(times, int):
            return [
                Sum({}).plus(part, times) for part in sums(core, right, path)
            ]
    raise core.definitions[path[-1]].error(
        f"'{ast.unparse(node)}' is not an event of {core.name}, or a sum"
    )


def definition(core: Core, name: str, path: tuple[str, ...] = ()) -> list[Sum]:
    statement = core.definitions.get(name)
    if not statement:
        raise MissingError(UNDEFINED)
    if statement.words[0] == "omit":
        raise MissingError(statement.text())
    try:
        formula = ast.parse(" ".join(statement.words[3:]), mode="eval").body
    except SyntaxError as error:
        raise statement.error(f"the formula has {error.msg}") from None
    own = Sum({}, (statement.text("before"),) if statement.texts else ())
    return [own.plus(way, 1) for way in sums(core, formula, (*path, name))]
