# SPDX-License-Identifier: BSD-3-Clause
"""The metric groups of "pmuctr stat -g"."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import itertools
import json
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ._built import CONSTANTS
from ._errors import Error, EventError
from ._events import find_code, is_available
from ._library import check, encode, initialised, library, require_counters

_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "min": min,
    "max": max,
}
# A metric's events must all be in the same modes: user, kernel or both.
_MODES = ("", ":k", ":u:k")


class Metric(NamedTuple):
    """A formula.  Of several with one name, the first that can be serves."""

    name: str
    unit: str
    formula: str
    events: tuple[str, ...]


class Group(NamedTuple):
    """Metrics, and further events that are counted where they exist."""

    name: str
    description: str
    events: tuple[str, ...]
    metrics: tuple[Metric, ...]


class _Read(NamedTuple):
    """A group as the library has read it."""

    group: Group
    # Its metrics know their events by any name, and in any modes.
    automatic: bool
    postfix: tuple[list[str], ...]


# The files that this process has counted, as they were then.
_files: dict[str, _Read] = {}


def _from_json(group: dict[str, Any]) -> _Read:
    metrics = tuple(
        Metric(m["name"], m["unit"], m["formula"], tuple(m["events"]))
        for m in group["metrics"]
    )
    return _Read(
        Group(
            group["name"], group["description"], tuple(group["events"]), metrics
        ),
        group["automatic"],
        tuple(m["postfix"].split() for m in group["metrics"]),
    )


def _describe(name: bytes | None) -> list[_Read]:
    text = ctypes.c_char_p()
    check(initialised().pmuctr_describe_metrics(name, ctypes.byref(text)))
    try:
        return [_from_json(group) for group in json.loads(text.value or b"")]
    finally:
        ctypes.PyDLL(None).free(text)


@functools.cache
def _built_in() -> dict[str, _Read]:
    return {read.group.name: read for read in _describe(None)}


@functools.cache
def _operands() -> set[str]:
    return {
        event.upper()
        for read in _built_in().values()
        if read.automatic
        for metric in read.group.metrics
        for event in metric.events
    }


def groups() -> dict[str, Group]:
    """Return all groups by name, whether or not this processor serves them."""
    return {name: read.group for name, read in _built_in().items()}


def _find_group(name: str) -> Group:
    read = _built_in().get(name.lower())
    if not read:
        (read,) = _describe(encode(name))
        _files[os.path.abspath(name)] = read
    return read.group


def events_of_group(name: str) -> list[str]:
    """Return what there is to count for a group or a file on this processor."""
    group = _find_group(name)
    served: dict[str, Metric] = {}
    missing: list[str] = []
    for metric in group.metrics:
        lacking = [e for e in metric.events if not is_available(e)]
        missing += lacking
        if not lacking:
            served.setdefault(metric.name, metric)
    if not served:
        require_counters()
        raise EventError(
            f"no metric of group {name!r} can be counted"
            + "".join(f"; 'pmuctr explain {e}' says why" for e in missing[:1]),
            CONSTANTS["PAPI_ENOEVNT"],
        )
    operands = [e for metric in served.values() for e in metric.events]
    return [*filter(is_available, group.events), *operands]


def _as_operands(counts: Mapping[str, float]) -> dict[tuple[str, str], float]:
    """Return the counts by operand and modes, however they were named."""
    found = {}
    others = {}
    for name, value in counts.items():
        # Event names ignore case.
        found[name.upper(), ""] = value
        if name.upper() in _operands():
            continue
        # A result may have been sent to a process that has no such event.
        with contextlib.suppress(Error):
            others[find_code(name)] = value
    for key in itertools.product(_operands(), _MODES) if others else ():
        with contextlib.suppress(Error):
            operand = find_code("".join(key))
            for code, value in others.items():
                if library().pmuctr_events_alike(operand, code) > 0:
                    found.setdefault(key, value)
    return found


def _evaluate(
    postfix: list[str], operands: Sequence[float], seconds: float
) -> float:
    stack: list[float] = []
    for word in postfix:
        if word in _OPERATORS:
            stack[-2:] = [_OPERATORS[word](*stack[-2:])]
        elif word[0] == "N":
            stack.append(float(operands[int(word[1:])]))
        else:
            stack.append(seconds if word == "SECONDS" else float(word))
    return stack[0]


def compute(counts: Mapping[str, float], seconds: float) -> dict[str, float]:
    """Return each metric whose events are counted, unless it divides by 0."""
    known = _as_operands(counts)
    tried: set[str] = set()
    result = {}
    for read in (*reversed(_files.values()), *_built_in().values()):
        for (metric, postfix), modes in itertools.product(
            zip(read.group.metrics, read.postfix), _MODES
        ):
            keys = [(event.upper(), modes) for event in metric.events]
            if metric.name in tried or not all(key in known for key in keys):
                continue
            tried.add(metric.name)
            with contextlib.suppress(ZeroDivisionError):
                operands = [known[key] for key in keys]
                result[metric.name] = _evaluate(postfix, operands, seconds)
    return result
