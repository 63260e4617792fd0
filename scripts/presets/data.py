# SPDX-License-Identifier: BSD-3-Clause
"""Reads presets/, whose format docs/adding-a-processor.md describes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

CATEGORIES = (
    "msc",
    "ins",
    "idl",
    "br",
    "cnd",
    "mem",
    "fp",
    "tlb",
    "cach",
    "l1",
    "l2",
    "l3",
)


@dataclass(frozen=True)
class Vendor:
    folder: str  # in presets/, and in Linux's pmu-events
    largest_number: int
    has_umask: bool
    code_mask: int
    id_shifts: tuple[int, ...]


VENDORS = {
    "intel": Vendor("x86", 0xFF, True, 0xFF84FFFF, (12, 4, 0)),
    "amd": Vendor("x86", 0xFFF, True, 0xFFF84FFFF, (12, 4, 0)),
    "arm": Vendor("arm64", 0xFFFF, False, 0xFFFF, (12, 0)),
    "riscv": Vendor("riscv", 2**48 - 1, False, 2**56 + 2**48 - 1, (16, 0)),
}
FIXED = 32
SECOND_REGISTERS = 5
MAX_REVISION = 0xFF
ALL_COUNTERS = (1 << FIXED) - 1
FILTER_FIELDS = {"c": (24, 0xFF), "e": (18, 1), "i": (23, 1), "sbi": (56, 1)}


class DataError(Exception):
    """Says where and what."""


@dataclass
class Statement:
    """A line, with the indented text under it; plain text has the key ''."""

    place: str
    words: list[str]
    texts: dict[str, str] = field(default_factory=dict)

    def error(self, cause: str) -> DataError:
        return DataError(f"{self.place}: {cause}")

    def text(self, *keys: str) -> str:
        """The plain text, which must be there; only keys may follow it."""
        for key in self.texts.keys() - {"", *keys}:
            raise self.error(f"'{key}:' does not belong under this line")
        if "" not in self.texts:
            raise self.error("an indented line of text must follow")
        return self.texts[""]


@dataclass(frozen=True)
class Standard:
    names: tuple[str, ...]
    summary: str
    description: str
    categories: tuple[str, ...]


@dataclass(frozen=True)
class Event:
    name: str
    code: int
    description: str
    source: str
    note: str
    # For the test that compares with these two tables.
    libpfm: str
    pmu_events: str
    disputed: str
    second: int  # the value of its second register, or 0


@dataclass(frozen=True)
class Rule:
    first: int
    last: int
    umask: int
    umask_bits: int
    action: str
    value: int | str


@dataclass(frozen=True)
class Second:
    family: str
    code: int
    register: int
    valid: int


@dataclass
class Core:
    name: str
    counters: int = 0
    version: int = 0
    implements: set[int] = field(default_factory=set)
    libpfm: list[str] = field(default_factory=list)
    pmu_events: list[str] = field(default_factory=list)
    # Further folders of pmu-events with this core, and their names for events.
    also_in: list[list[str]] = field(default_factory=list)
    listed_as: dict[str, str] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    seconds: list[Second] = field(default_factory=list)
    definitions: dict[str, Statement] = field(default_factory=dict)
    # Those that take their place before some revision of the core.
    errata: dict[str, Statement] = field(default_factory=dict)


@dataclass
class Cpu:
    name: str
    title: str
    vendor: str
    cores: list[str]
    ids: list[tuple[int, int]]


@dataclass
class Data:
    standards: list[Standard] = field(default_factory=list)
    cores: dict[str, Core] = field(default_factory=dict)
    cpus: list[Cpu] = field(default_factory=list)

    def vendor_of(self, core: str) -> str:
        return next(cpu.vendor for cpu in self.cpus if core in cpu.cores)


def statements(path: Path) -> Iterator[Statement]:
    current = None
    key = ""
    continued = False
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        words = line.rstrip().removesuffix("\\").split()
        if current and continued:
            current.words += words
        elif not line[0].isspace():
            if current:
                yield current
            current, key = Statement(f"{path}:{number}", words), ""
        elif current:
            if re.fullmatch(
                "short:|note:|libpfm:|pmu-events:|disputed:|papi:|before:",
                words[0],
            ):
                key = words.pop(0)[:-1]
            before = current.texts.get(key, "").split()
            current.texts[key] = " ".join(before + words)
        else:
            raise DataError(f"{path}:{number}: this text is under nothing")
        continued = line.rstrip().endswith("\\")
    if current:
        yield current


def span(word: str, base: int = 0) -> range:
    first, _, last = word.partition("-")
    numbers = range(int(first, base), int(last or first, base) + 1)
    if not numbers:
        raise ValueError(f"the range {word} is empty")
    return numbers


def bits(word: str) -> int:
    named = {"all": ALL_COUNTERS, "none": 0}
    return named[word] if word in named else sum(1 << n for n in span(word))


def filter_bits(modifiers: list[str]) -> int:
    """The fields of a code for words such as c=4."""
    code = 0
    for key, _, value in (word.partition("=") for word in modifiers):
        if key not in FILTER_FIELDS or int(value) > FILTER_FIELDS[key][1]:
            raise ValueError(f"{key}={value} is not a modifier")
        code |= int(value) << FILTER_FIELDS[key][0]
    return code


def event_code(vendor: str, number: int, umask: int) -> int:
    if number > VENDORS[vendor].largest_number:
        raise ValueError(f"the event number {number:#x} is too large")
    if umask > (0xFF if VENDORS[vendor].has_umask else 0):
        raise ValueError(f"the unit mask {umask:#x} is too large")
    if not VENDORS[vendor].has_umask:
        return number
    return number & 0xFF | umask << 8 | (number >> 8) << 32


def parse_code(vendor: str, encoding: str) -> int:
    number, _, umask = encoding.partition(":")
    return event_code(vendor, int(number, 0), int(umask or "0", 0))


def parse_second(words: list[str]) -> Second:
    family, encoding, register, valid = words
    if int(register) not in range(SECOND_REGISTERS):
        raise ValueError(f"there is no second register {register}")
    code = parse_code("intel", encoding)
    return Second(family, code, int(register), int(valid, 0))


def parse_event(
    statement: Statement, core: Core, vendor: str, source: str
) -> Event:
    name, encoding, *modifiers = statement.words[2:]
    second = "0"
    if encoding.startswith("offcore="):
        second = encoding.removeprefix("offcore=")
        code = {s.family: s.code for s in reversed(core.seconds)}["offcore"]
    else:
        code = parse_code(vendor, encoding)
    if modifiers and modifiers[-1].startswith("second="):
        second = modifiers.pop().removeprefix("second=")
    modifiers += [word for word in name.split(":") if "=" in word]
    if not source:
        raise ValueError("a 'source' line must come before the events")
    return Event(
        name,
        code | filter_bits(modifiers),
        statement.text("note", "libpfm", "pmu-events", "disputed"),
        source,
        statement.texts.get("note", ""),
        statement.texts.get("libpfm", name),
        statement.texts.get("pmu-events", name),
        statement.texts.get("disputed", ""),
        int(second, 0),
    )


def parse_rules(statement: Statement) -> list[Rule]:
    numbers, sign, umasks = re.split("([:&]|$)", statement.words[1], maxsplit=1)
    value: int | str
    action = statement.words[2:]
    if len(action) == 2 and action[0] == "counters":
        value = bits(action[1])
    elif len(action) == 2 and action[0] in ("needs", "fixed"):
        value = int(action[1], 0)
    elif action == ["pair"]:
        value = 0
    elif action == ["refuse"]:
        value = statement.text()
    else:
        raise ValueError("a rule is counters, fixed, needs, pair or refuse")
    events = span(numbers)
    return [
        Rule(
            events[0],
            events[-1],
            umask,
            0xFF if sign == ":" else umask,
            statement.words[2],
            value,
        )
        for umask in span(umasks or "0")
    ]


def parse_counters(words: list[str]) -> tuple[int, int]:
    """The mask and the version in GENERAL [fixed FIXED] version VERSION."""
    pattern = r"(\S+)(?: fixed (\S+))? version (\S+)"
    if not (match := re.fullmatch(pattern, " ".join(words))):
        raise ValueError("cannot read this 'counters' line")
    general, fixed, version = match.groups()
    return bits(general) | (bits(fixed) << FIXED if fixed else 0), int(version)


def parse_id(word: str, vendor: str) -> tuple[int, int]:
    """The range of pc_arch_cpu_id() that a word of cpus.txt stands for."""
    if word == "any":
        return 0, 0xFFFFFFFF
    parts = word.split(":")
    shifts = VENDORS[vendor].id_shifts[: len(parts)]
    if len(parts) > len(shifts):
        raise ValueError(f"the id {word} has too many parts")
    *fixed, last = (span(part, 16) for part in parts)
    base = sum(part[0] << shift for part, shift in zip(fixed, shifts))
    return base + (last[0] << shifts[-1]), base + (last.stop << shifts[-1]) - 1


class Reader:
    """Gathers the groups of all files, then plays them for each core."""

    def __init__(self) -> None:
        self.data = Data()
        self.groups: dict[str, list[Statement]] = {}
        self.vendors: dict[str, tuple[str, Statement]] = {}
        self.core_names: dict[str, Statement] = {}

    def read(self, path: Path) -> None:
        group = None
        for statement in statements(path):
            try:
                group = self.gather(statement, group)
            except ValueError as error:
                raise statement.error(str(error)) from None

    def gather(
        self, statement: Statement, group: list[Statement] | None
    ) -> list[Statement] | None:
        keyword, *words = statement.words
        if keyword == "preset" and words:
            name, *categories = words
            if not set(categories) <= set(CATEGORIES):
                raise ValueError(f"the categories are {' '.join(CATEGORIES)}")
            text = statement.text("short")
            summary = statement.texts.get("short", text)
            self.data.standards.append(
                Standard((name,), summary, text, tuple(categories))
            )
        elif keyword == "generic" and words:
            self.data.standards.append(
                Standard(tuple(words), "", statement.text(), ())
            )
        elif keyword == "cpu" and len(words) >= 3 and words[1] in VENDORS:
            name, vendor, cores = words[:3]
            ids = [parse_id(word, vendor) for word in words[3:]]
            cpu = Cpu(name, statement.text(), vendor, cores.split("+"), ids)
            self.data.cpus.append(cpu)
            self.vendors |= dict.fromkeys(cpu.cores, (vendor, statement))
        elif keyword in ("group", "core") and len(words) == 1:
            name = words[0]
            if name in self.groups:
                raise ValueError(f"there is already a {name}")
            if keyword == "core":
                self.core_names[name] = statement
            return self.groups.setdefault(name, [])
        elif group is not None:
            group.append(statement)
            return group
        else:
            raise ValueError("expected preset, generic, cpu, group or core")
        return None

    def play(self, core: Core, path: tuple[str, ...]) -> None:
        source = ""
        for statement in self.groups[path[-1]]:
            try:
                if statement.words[0] == "source":
                    source = " ".join(statement.words[1:])
                else:
                    self.apply(core, statement, path, source)
            except ValueError as error:
                raise statement.error(str(error)) from None
            except KeyError as error:
                raise statement.error(f"{core.name} has no {error}") from None

    def apply(
        self,
        core: Core,
        statement: Statement,
        path: tuple[str, ...],
        source: str,
    ) -> None:
        keyword, *words = statement.words
        if keyword == "use":
            for group in words:
                if group in path or group not in self.groups:
                    raise ValueError(f"there is no group {group} to use")
                self.play(core, (*path, group))
        elif keyword == "counters":
            core.counters, core.version = parse_counters(words)
        elif keyword == "implements":
            core.implements.update(*map(span, words))
        elif keyword == "libpfm":
            core.libpfm = words
        elif keyword == "pmu-events":
            core.pmu_events = words
        elif keyword == "also-in" and len(words) in (1, 2):
            core.also_in.append(words)
        elif keyword == "listed-as" and len(words) == 2:
            core.listed_as[words[0]] = words[1]
        elif keyword == "rule" and words:
            core.rules += parse_rules(statement)
        elif keyword == "second" and len(words) == 4:
            core.seconds.append(parse_second(words))
        elif keyword == "event" and len(words) >= 3:
            vendor = self.vendors[core.name][0]
            core.events[words[0]] = parse_event(statement, core, vendor, source)
        elif keyword == "drop":
            for alias in words:
                del core.events[alias]
        elif keyword == "caution":
            for alias in words:
                note = f"{core.events[alias].note} {statement.text()}".strip()
                core.events[alias] = replace(core.events[alias], note=note)
        elif keyword == "define" and len(words) >= 3 and words[1] == "=":
            self.define(core, words[0], statement)
        elif keyword == "omit":
            statement.text()
            for name in words:
                self.define(core, name, statement)
        else:
            raise ValueError(f"cannot read this '{keyword}' line")

    def define(self, core: Core, name: str, statement: Statement) -> None:
        if all(name != standard.names[0] for standard in self.data.standards):
            raise ValueError(f"{name} is not in standard.txt")
        if "before" not in statement.texts:
            core.definitions[name] = statement
        elif 0 < int(statement.texts["before"], 16) <= MAX_REVISION:
            core.errata[name] = statement
        else:
            raise ValueError("a revision is from 0x01 to 0xff")

    def finish(self) -> Data:
        for name, (_, statement) in self.vendors.items():
            if name not in self.core_names:
                raise statement.error(f"there is no core {name}")
        for name, statement in self.core_names.items():
            if name not in self.vendors:
                raise statement.error(
                    f"no line of cpus.txt has the core {name}"
                )
            core = self.data.cores[name] = Core(name)
            self.play(core, (name,))
            if not core.counters:
                raise statement.error(f"{name} needs a 'counters' line")
        return self.data


def load(folder: Path) -> Data:
    reader = Reader()
    cores = dict.fromkeys(f"{v.folder}/*.txt" for v in VENDORS.values())
    for pattern in ("standard.txt", "cpus.txt", *cores):
        for path in sorted(folder.glob(pattern)):
            reader.read(path)
    return reader.finish()
