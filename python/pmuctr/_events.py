# SPDX-License-Identifier: BSD-3-Clause
"""Finding, listing and describing events."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ._built import CONSTANTS, EVENT_INFO, EVENT_INFO_SIZE
from ._library import (
    check,
    decode,
    encode,
    initialised,
    last_error,
    library,
    require_counters,
)

Family = Literal["preset", "user", "native"]
_MASKS: dict[Family, int] = {
    "preset": CONSTANTS["PAPI_PRESET_MASK"],
    "user": CONSTANTS["PAPI_UE_MASK"],
    "native": CONSTANTS["PAPI_NATIVE_MASK"],
}


class Event(NamedTuple):
    """What the library says of an event."""

    name: str
    family: Family
    description: str
    note: str


def find_code(name: str) -> int:
    code = ctypes.c_int()
    status = initialised().PAPI_event_name_to_code(
        encode(name), ctypes.byref(code)
    )
    check(status)
    return code.value


def is_available(name: str) -> bool:
    return not initialised().PAPI_query_named_event(encode(name))


def _info(code: int) -> ctypes.Array[ctypes.c_char]:
    info = ctypes.create_string_buffer(EVENT_INFO_SIZE)
    check(library().PAPI_get_event_info(code, info))
    return info


class Nature(NamedTuple):
    """What the values of another component's event are."""

    real: bool
    address: bool
    instant: bool
    unregistered: bool


def nature_of(code: int) -> Nature:
    info = _info(code)
    kind, scope = (
        ctypes.c_int.from_buffer(info, EVENT_INFO[field]).value
        for field in ("data_type", "timescope")
    )
    return Nature(
        real=kind == CONSTANTS["PAPI_DATATYPE_FP64"],
        address=kind == CONSTANTS["PAPI_DATATYPE_BIT64"],
        instant=scope == CONSTANTS["PAPI_TIMESCOPE_POINT"],
        # No other event of those components has a note.
        unregistered=info[EVENT_INFO["note"]] != b"\0",
    )


def _texts(code: int, *fields: str) -> list[str]:
    info = _info(code)
    start = ctypes.addressof(info)
    return [decode(ctypes.string_at(start + EVENT_INFO[f])) for f in fields]


def is_linear(code: int) -> bool:
    """Whether its values may be added up, as rounded ones may not."""
    (postfix,) = _texts(code, "postfix")
    # What has been cut off may be a division.
    if len(postfix) >= CONSTANTS["PAPI_2MAX_STR_LEN"] - 1:
        return False
    if "/" in postfix or "." in postfix:
        return False
    stack = []
    for token in filter(None, postfix.split("|")):
        if token not in "+-*":
            stack.append("count" if token[0] == "N" else "constant")
            continue
        right, left = stack.pop(), stack.pop()
        counts = (left, right).count("count")
        if counts == (2 if token == "*" else 1):
            return False
        stack.append("count" if counts else "constant")
    return stack in ([], ["count"])


def family_of(code: int) -> Family:
    mask = code & CONSTANTS["PAPI_UE_MASK"]
    return next(f for f in _MASKS if _MASKS[f] == mask)


def _describe(code: int) -> Event:
    name, description, note = _texts(code, "symbol", "long_descr", "note")
    return Event(name, family_of(code), description, note)


def _walk(family: Family, component: int) -> Iterator[int]:
    papi = library()
    code = ctypes.c_int(_MASKS[family])
    step = CONSTANTS["PAPI_ENUM_FIRST"]
    while not papi.PAPI_enum_cmp_event(ctypes.byref(code), step, component):
        # A native event that needs a mask is listed, as by "pmuctr list".
        if family == "native" or not papi.PAPI_query_event(code):
            yield code.value
        step = CONSTANTS["PAPI_ENUM_EVENTS"]


def events(family: Family | None = None) -> list[Event]:
    """List the events of this machine, or only those of one family."""
    if family is not None and family not in _MASKS:
        raise ValueError(
            f"there is no family {family!r}; there are {', '.join(_MASKS)}"
        )
    require_counters()
    chosen = [family] if family else list(_MASKS)
    return [
        _describe(code)
        for each in chosen
        for component in range(library().PAPI_num_components())
        for code in _walk(each, component)
    ]


def event(name: str) -> Event:
    """Describe an event; EventError says why this machine cannot count it."""
    if not is_available(name):
        if ":::" not in name:
            require_counters()
        raise last_error(CONSTANTS["PAPI_ENOEVNT"])
    return _describe(find_code(name))
