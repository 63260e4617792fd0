# SPDX-License-Identifier: BSD-3-Clause
"""Two event tables kept by others: Linux's pmu-events, and libpfm4's."""

from __future__ import annotations

import ctypes
import json
import os
import re
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import or_
from pathlib import Path

from .data import FIXED, VENDORS, event_code, filter_bits

ANY_THREAD = 1 << 21
SECOND_UMASK_SHIFT = 40
X86_CONTROL = 0x530000
OUR_REGISTERS = (0, 0x1A6, 0x1A7, 0x3F7)
REQUEST_BITS = 0xFFFF
PFM_PLM3 = 8
PFM_OS_NONE = 0
OFFCORE_WORDS = (
    ("^OFFCORE_RESPONSE:", "OCR:"),
    (":LLC_", ":L3_"),
    (":HITM_OTHER_CORE$", ":SNOOP_HITM"),
    (":HIT_OTHER_CORE_NO_FWD$", ":SNOOP_HIT_NO_FWD"),
    (":L3_MISS:ANY_(SNOOP|RESPONSE)$", ":L3_MISS"),
)
ARM_HEADERS = {
    "arm_ac53": "cortex_a53",
    "arm_ac57": "cortex_a57",
    "arm_a64fx": "fujitsu_a64fx",
    **{f"arm_{core}": f"neoverse_{core}" for core in ("n1", "n2", "v1", "v2")},
}


@dataclass(frozen=True)
class Listed:
    code: int
    counters: int | None = None  # None if the table does not say
    # It needs Intel's second unit mask, or a register that we do not program.
    beyond_us: bool = False
    second: int = 0  # the value of its second register


Table = dict[str, Listed]


def key(name: str) -> str:
    return name.upper().replace(".", ":")


def counter_mask(text: str | None) -> int | None:
    if text is None:
        return None
    if fixed := re.fullmatch(r"Fixed counter (\d)", text):
        return 1 << FIXED + int(fixed[1])
    return sum(1 << int(number) for number in text.split(","))


def from_json(vendor: str, row: dict[str, str]) -> Listed:
    def number(field: str) -> int:
        return int(row.get(field, "0").split(",")[0], 0)

    fields = {"c": "CounterMask", "e": "EdgeDetect", "i": "Invert"}
    code = (
        event_code(vendor, number("EventCode"), number("UMask") & 0xFF)
        | filter_bits(
            [f"{short}={number(long)}" for short, long in fields.items()]
        )
        | ANY_THREAD * number("AnyThread")
    )
    second_umask = number("UMask") >> 8 if vendor == "intel" else 0
    return Listed(
        code | second_umask << SECOND_UMASK_SHIFT,
        counter_mask(row.get("Counter")),
        number("MSRIndex") not in OUR_REGISTERS or second_umask != 0,
        number("MSRValue"),
    )


def rows(paths: list[Path]) -> list[dict[str, str]]:
    files = (json.loads(path.read_text()) for path in paths)
    return [row for file in files if isinstance(file, list) for row in file]


@cache
def core_rows(
    root: Path, vendor: str, folder: str, unit: str | None
) -> list[dict[str, str]]:
    """One core's rows. Arm's files refer to those of the architecture."""
    arch = root / VENDORS[vendor].folder
    shared = {
        row.get("EventName", row.get("MetricName")): row
        for row in rows(sorted(arch.glob("*.json")))
    }
    paths = [
        p
        for p in sorted((arch / folder).glob("*.json"))
        if "uncore" not in p.name and p.name != "firmware.json"
    ]
    merged = (
        shared.get(own.get("ArchStdEvent", ""), {}) | own for own in rows(paths)
    )
    return [row for row in merged if row.get("Unit") == unit]


@cache
def pmu_events(
    root: Path, vendor: str, folder: str, unit: str | None = None
) -> Table:
    return {
        key(row["EventName"]): from_json(vendor, row)
        for row in core_rows(root, vendor, folder, unit)
        if "EventName" in row
    }


def metrics(
    root: Path, vendor: str, folder: str, unit: str | None = None
) -> dict[str, str]:
    """The formulas of one core's metrics, by name."""
    return {
        row["MetricName"]: row["MetricExpr"]
        for row in core_rows(root, vendor, folder, unit)
        if "MetricName" in row
    }


def combined(parts: list[Listed | None]) -> Listed | None:
    found = [part for part in parts if part]
    if not found or len(found) < len(parts):
        return None
    return Listed(
        reduce(or_, (part.code for part in found)),
        found[0].counters,
        second=reduce(or_, (part.second for part in found)),
    )


def offcore_parts(table: Table) -> dict[tuple[str, str], Listed]:
    """The offcore events by request and response, in the newest words."""
    parts = {}
    for listed_name, listed in table.items():
        name = listed_name
        for old, new in OFFCORE_WORDS:
            name = re.sub(old, new, name)
        if name.startswith("OCR:") and name.count(":") > 1:
            _, request, response = name.split(":", 2)
            parts[request, response] = listed
    return parts


def look_up_offcore(table: Table, name: str) -> Listed | None:
    """Puts a value together from the requests and responses of listed ones."""
    parts = offcore_parts(table)
    _, requests, responses = name.split(":", 2)
    supplier, colon, snoops = responses.rpartition(":")
    wanted = requests.split("_OR_")
    found: list[Listed | None] = []
    for request in wanted:
        fits = (v for (r, _), v in parts.items() if r == request)
        part = next(fits, None)
        found.append(part and replace(part, second=part.second & REQUEST_BITS))
    for snoop in snoops.split("_OR_"):
        response = supplier + colon + snoop
        others = (v for (_, r), v in parts.items() if r == response)
        part = parts.get((wanted[0], response)) or next(others, None)
        found.append(part and replace(part, second=part.second & ~REQUEST_BITS))
    return combined(found)


def look_up(table: Table, name: str) -> Listed | None:
    """Finds EVENT, EVENT:MASK, or the union of EVENT:MASK:MASK."""
    event, *masks = key(name).split(":")
    if event == "OCR":
        return table.get(key(name)) or look_up_offcore(table, key(name))
    return table.get(key(name)) or combined(
        [table.get(f"{event}:{m}") for m in masks]
    )


class Encoding(ctypes.Structure):
    """pfm_pmu_encode_arg_t"""

    _fields_ = (
        ("codes", ctypes.POINTER(ctypes.c_uint64)),
        ("fstr", ctypes.c_void_p),
        ("size", ctypes.c_size_t),
        ("count", ctypes.c_int),
        ("idx", ctypes.c_int),
    )


@cache
def libpfm() -> ctypes.CDLL:
    os.environ["LIBPFM_ENCODE_INACTIVE"] = "1"
    library = ctypes.CDLL("libpfm.so.4")
    library.pfm_initialize()
    return library


def libpfm_x86(pmu: str, name: str) -> Listed | None:
    """As look_up(), in the installed library."""
    codes = (ctypes.c_uint64 * 8)()
    result = Encoding(codes, None, ctypes.sizeof(Encoding), len(codes), 0)
    if not libpfm().pfm_get_os_event_encoding(
        f"{pmu}::{name}".encode(), PFM_PLM3, PFM_OS_NONE, ctypes.byref(result)
    ):
        return Listed(codes[0] & ~X86_CONTROL, second=codes[1])
    event, *masks = name.split(":")
    if len(masks) < 2:
        return None
    return combined([libpfm_x86(pmu, f"{event}:{mask}") for mask in masks])


@cache
def libpfm_arm(source: Path, pmu: str) -> Table:
    """From its source, since only a library built for Arm has these tables."""
    if pmu not in ARM_HEADERS:
        return {}
    text = (source / f"lib/events/arm_{ARM_HEADERS[pmu]}_events.h").read_text()
    pairs = re.findall(
        r'\.name\s*=\s*"(\w+)".*?\.code\s*=\s*(\w+)', text, re.DOTALL
    )
    return {name: Listed(int(code, 0)) for name, code in pairs}
