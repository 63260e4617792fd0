#!/usr/bin/python3
# SPDX-License-Identifier: BSD-3-Clause
"""Merge the reports that PAPI's high-level API wrote for each rank."""

from __future__ import annotations

import argparse
import json
import math
import operator
import os
import re
import statistics
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Reader = Callable[[Path], bytes]

FOLDER = "papi_hl_output"
REAL_TIME = "real_time_nsec"
CPU_TIME = "perf::TASK-CLOCK"
INSTRUCTIONS = "PAPI_TOT_INS"
CYCLES = "PAPI_TOT_CYC"
WHOLE_REGION = "region_value"
EXECUTIONS = "executions"
# What older reports hold for a multiplexed event that had no turn.
NOT_COUNTED = -1
COUNT_BITS = 64
SUMS_VERSION = "1"
BLANK = "it is blank, as if its process or machine stopped too soon"
OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "min": min,
    "max": max,
}
FILE_NAME = re.compile(r"rank_(\d+(?:_\d+)*)\.(json|journal)")
TIMES = {REAL_TIME: "Real time in s", CPU_TIME: "CPU time in s"}
RATES = {
    "PAPI_FP_INS": "MFLIPS/s",
    "PAPI_VEC_SP": "Single precision vector/SIMD instructions rate in M/s",
    "PAPI_VEC_DP": "Double precision vector/SIMD instructions rate in M/s",
    "PAPI_FP_OPS": "MFLOPS/s",
    "PAPI_SP_OPS": "Single precision MFLOPS/s",
    "PAPI_DP_OPS": "Double precision MFLOPS/s",
}

# The journal's format; see journal.md in the manual.
MAGIC = b"PMUCTRHL"
JOURNAL_VERSION = 1
HEAD = struct.Struct("<8sIIQII")
BLOCK = struct.Struct("<II8x")
ENTRY = struct.Struct("<IIII")
SUMMED, CUT_SHORT, REPORTED = 1, 2, 4
NAME, BEGUN, ENDED, READING = 1, 2, 3, 4
NO_THREAD = 0xFFFFFFFF


class ReportError(Exception):
    """A problem that the user can mend."""


# What reading a file raises if it holds something else than it should.
DAMAGE = (AttributeError, OverflowError, RecursionError, TypeError, ValueError)


@dataclass
class Execution:
    """One pass through a region or, if summed, all of a thread's passes."""

    rank: str
    thread: str
    number: str
    name: str
    # For each event: the whole region's count, and any from PAPI_hl_read() or,
    # if summed, "min" and "max". An event that was not counted is absent.
    counts: dict[str, dict[str, float]]
    summed: bool = False
    passes: int = 1
    # It lies within an execution of its own name, whose counts include it.
    recursive: bool = False
    # For an event of no thread, the process or machine that has it.
    owners: dict[str, str] = field(default_factory=dict)

    def reading(self, which: str) -> dict[str, float]:
        return {e: c[which] for e, c in self.counts.items() if which in c}


@dataclass(frozen=True)
class Metric:
    """A formula from PAPI_HL_METRICS; see pmuctr_describe_metrics(3)."""

    title: str
    events: tuple[str, ...]
    postfix: tuple[str, ...]

    def value(self, operands: list[float], seconds: float) -> float | str:
        stack: list[float] = []
        for word in self.postfix:
            if word == "/" and not stack[-1]:
                return "n/a"
            if word in OPERATORS:
                stack[-2:] = [OPERATORS[word](*stack[-2:])]
            elif word[0] == "N":
                stack.append(float(operands[int(word[1:])]))
            else:
                stack.append(seconds if word == "SECONDS" else float(word))
        (value,) = stack
        return float(f"{value:.6g}") if math.isfinite(value) else "n/a"


def read_metric(stored: Json, events: Json) -> Metric:
    """Its events get the spelling that they have in the report."""
    spellings = {event.upper(): event for event in events}
    metric = Metric(
        f"{stored['name']} [{stored['unit']}]".removesuffix(" []"),
        tuple(
            e if e in events else spellings.get(e.upper(), e)
            for e in stored["events"]
        ),
        tuple(stored["postfix"].split()),
    )
    try:
        # Not a number is no zero, so the whole formula is tried.
        metric.value([math.nan] * len(metric.events), math.nan)
    except (IndexError, TypeError, ValueError):
        raise ValueError(
            f"the formula of {stored['name']} is damaged"
        ) from None
    return metric


@dataclass
class Job:
    """The reports of all ranks."""

    ranks: Json = field(default_factory=dict)
    executions: list[Execution] = field(default_factory=list)
    instant_events: set[str] = field(default_factory=set)
    # By title; of ranks that disagree, the first one's.
    metrics: dict[str, Metric] = field(default_factory=dict)
    # What the metrics leave out. Unlike the notes, these tell of no fault.
    remarks: list[str] = field(default_factory=list)
    # The events of processes that multiplexed.
    estimated_events: set[str] = field(default_factory=set)
    # For each event, the executions in which it was not counted.
    uncounted: Counter[str] = field(default_factory=Counter)
    # Messages: on what was read, and on files that could not be.
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def add_report(self, rank: str, report: Json) -> None:
        """Adds all of it or, if it raises an exception, nothing."""
        instant = {
            event
            for event, definition in report["event_definitions"].items()
            if definition["type"] == "instant"
        }
        definitions = report["event_definitions"]
        reals = {event for event in definitions if is_real(definitions[event])}
        summed = "pmuctr_sums" in report
        if summed and report["pmuctr_sums"] != SUMS_VERSION:
            raise ReportError(too_new(report["pmuctr_sums"]))
        stored = report.get("pmuctr_metrics", [])
        metrics = [read_metric(m, definitions) for m in stored]
        remarks = [str(note) for m in stored for note in m["notes"]]
        owners = find_owners(rank, report)
        executions = []
        uncounted: Counter[str] = Counter()
        for thread, content in report["threads"].items():
            recursive = set(find_recursive(content["regions"]))
            for number, region in content["regions"].items():
                if not summed:
                    uncounted.update(drop_uncounted(region, definitions))
                counts = {
                    event: parse_counts(value, event in reals)
                    for event, value in region.items()
                    if event not in ("name", "parent_region_id")
                }
                passes = 1
                if summed:
                    sums = content["sums"][number]
                    passes = int(sums[EXECUTIONS])
                    for event, count in counts.items():
                        count.update(parse_counts(sums[event], event in reals))
                executions.append(
                    Execution(
                        rank,
                        thread,
                        number,
                        region["name"],
                        counts,
                        summed,
                        passes,
                        number in recursive,
                        owners,
                    )
                )
        self.ranks[rank] = {"threads": report["threads"]}
        self.executions += executions
        self.instant_events |= instant
        self.uncounted += uncounted
        for metric in metrics:
            self.metrics.setdefault(metric.title, metric)
        self.remarks = list(dict.fromkeys(self.remarks + remarks))
        if "pmuctr_multiplexed" in report:
            self.estimated_events.update(
                e for e in definitions if is_processors(definitions[e])
            )


def is_real(definition: Json) -> bool:
    return definition.get("data_type") == "double"


def is_processors(definition: Json) -> bool:
    return definition.get("component") not in ("rapl", "sde")


def find_owners(rank: str, report: Json) -> dict[str, str]:
    process = f"rank {rank}"
    host = report.get("pmuctr_host")
    owners = {"sde": process, "rapl": f"host {host}" if host else process}
    return {
        event: owners[definition["component"]]
        for event, definition in report["event_definitions"].items()
        if not is_processors(definition)
    }


def find_recursive(regions: Json) -> Iterator[str]:
    """The ids of a thread's regions that have an ancestor of their name."""
    children: dict[str | None, list[str]] = defaultdict(list)
    for number, region in regions.items():
        if not isinstance(region["name"], str):
            raise TypeError(f"region {number} has the name {region['name']!r}")
        parent = str(region.get("parent_region_id"))
        children[parent if parent in regions else None].append(number)
    # Regions nest deeper than Python's calls may, so this keeps its own stack.
    steps = [(number, 1) for number in children[None]]
    depths: Counter[str] = Counter()
    while steps:
        number, step = steps.pop()
        name = regions[number]["name"]
        depths[name] += step
        if step > 0:
            if depths[name] > 1:
                yield number
            steps.append((number, -1))
            steps += [(child, 1) for child in children.get(number, ())]


def too_new(version: object) -> str:
    return f"its format has version {version}; use the writer of its library"


def drop_uncounted(region: Json, definitions: Json) -> list[str]:
    """Removes the marks, and returns the events left with no whole count."""
    marks = (NOT_COUNTED, str(NOT_COUNTED))
    uncounted = []
    for event, value in list(region.items()):
        readings = value if isinstance(value, dict) else {WHOLE_REGION: value}
        if event in ("name", "parent_region_id"):
            continue
        if not is_processors(definitions.get(event, {})):
            continue
        if readings[WHOLE_REGION] in marks:
            uncounted.append(event)
        for reading in [r for r, n in readings.items() if n in marks]:
            del readings[reading]
        if not readings:
            del region[event]
    return uncounted


def parse_counts(value: Any, real: bool) -> dict[str, float]:
    if not isinstance(value, dict):
        value = {WHOLE_REGION: value}
    if real:
        # JSON has no way to write what is not finite.
        numbers = {reading: float(text) for reading, text in value.items()}
        return {r: n for r, n in numbers.items() if math.isfinite(n)}
    counts = {reading: int(count) for reading, count in value.items()}
    if any(count.bit_length() > COUNT_BITS for count in counts.values()):
        raise ValueError(f"a count has more than {COUNT_BITS} bits")
    return dict(counts)


class ThreadLog:
    """Turns one thread's entries in a journal into the regions of a report."""

    def __init__(self, header: Json, summed: bool) -> None:
        self.events: Json = header["event_definitions"]
        self.keys = ["cycles", REAL_TIME, *self.events]
        self.summed = summed
        types = ["d" if is_real(e) else "q" for e in self.events.values()]
        self.row = struct.Struct("<2q" + "".join(types))
        self.name_row = struct.Struct("<3Q12q" + "".join(6 * t for t in types))
        self.regions: Json = {}
        self.sums: Json = {}
        self.next_id = 0
        # These are by the number of an entry. One that is left out has the id
        # of its nearest ancestor that is not.
        self.entries = 0
        self.names: dict[int, str] = {}
        self.ids = {0: "-1"}
        self.records: dict[int, Json] = {}

    def add_region(self, name: str, parent: int, values: Json | None) -> Json:
        region = {"name": name, "parent_region_id": self.ids[parent]}
        self.ids[self.entries] = self.ids[parent]
        if values:
            self.ids[self.entries] = str(self.next_id)
            self.regions[str(self.next_id)] = region
            region.update(values)
        self.next_id += 1
        return region

    def add_name(self, parent: int, body: bytes) -> None:
        ended, _, _, *numbers = self.name_row.unpack_from(body)
        name = json.loads(body[self.name_row.size :].rstrip(b"\0"))
        self.names[self.entries] = name
        if not self.summed:
            return
        values = {}
        sums: Json = {EXECUTIONS: str(ended)}
        for at, key in enumerate(self.keys):
            start = 6 * at + 3 * (ended % 2)
            whole, least, most = map(str, numbers[start : start + 3])
            instant = key in self.events and self.events[key]["type"] != "delta"
            values[key] = most if instant else whole
            sums[key] = {"min": least, "max": most}
        if ended:
            self.sums[str(self.next_id)] = sums
        self.add_region(name, parent, values if ended else None)

    def add_reading(self, record: Json, values: Json) -> None:
        for key, value in values.items():
            if not isinstance(record[key], dict):
                record[key] = {WHOLE_REGION: record[key]}
            record[key][f"read_{len(record[key])}"] = value

    def add(self, kind: int, name: int, parent: int, body: bytes) -> None:
        self.entries += 1
        if kind == NAME:
            self.add_name(parent, body)
        elif kind not in (BEGUN, ENDED, READING):
            raise ValueError(f"no entry has kind {kind}")
        elif not self.summed:
            values = dict(zip(self.keys, map(str, self.row.unpack(body))))
            if kind == BEGUN:
                self.add_region(self.names[name], parent, None)
            elif kind == ENDED:
                region = self.add_region(self.names[name], parent, values)
                self.records[self.entries] = region
            elif parent in self.records:
                self.add_reading(self.records[parent], values)


def journal_blocks(data: bytes, at: int) -> Iterator[tuple[int, int, int]]:
    """Each block's thread, and where its entries start and end."""
    while at + BLOCK.size <= len(data):
        size, thread = BLOCK.unpack_from(data, at)
        if not size:
            if data[at + BLOCK.size :].strip(b"\0"):
                raise ValueError(f"the block at byte {at} is blank")
            return
        if size < BLOCK.size or at + size > len(data):
            raise ValueError(f"the block at byte {at} has a wrong size")
        if thread != NO_THREAD:
            yield thread, at + BLOCK.size, at + size
        at += size


def read_block(log: ThreadLog, data: bytes, at: int, end: int) -> None:
    while at + ENTRY.size <= end:
        kind, size, name, parent = ENTRY.unpack_from(data, at)
        if not kind:
            return
        try:
            if size < ENTRY.size or at + size > end:
                raise ValueError
            log.add(kind, name, parent, data[at + ENTRY.size : at + size])
        except (KeyError, ValueError, struct.error) as error:
            raise ValueError(f"the entry at byte {at} is damaged") from error
        at += size


def read_journal(data: bytes) -> tuple[Json, int]:
    """The report that the process would have written, and the flags."""
    if len(data) < HEAD.size or not data.startswith(MAGIC):
        raise ValueError(
            "it does not start like one" if data.strip(b"\0") else BLANK
        )
    _, version, flags, size, first_block, text_size = HEAD.unpack_from(data)
    if version != JOURNAL_VERSION:
        raise ReportError(too_new(version))
    if len(data) < size:
        raise ValueError(f"it has only {len(data)} of its {size} bytes")
    report = json.loads(data[HEAD.size : HEAD.size + text_size])
    logs: dict[int, ThreadLog] = {}
    for thread, start, end in journal_blocks(data, first_block):
        if thread not in logs:
            logs[thread] = ThreadLog(report, bool(flags & SUMMED))
        read_block(logs[thread], data, start, end)
    if flags & SUMMED:
        report["pmuctr_sums"] = SUMS_VERSION
    report["threads"] = {
        str(thread): {"regions": logs[thread].regions}
        | ({"sums": logs[thread].sums} if flags & SUMMED else {})
        for thread in sorted(logs)
    }
    return report, flags


def read_report(data: bytes) -> Json:
    if not data.strip(b"\0 \r\n"):
        raise ValueError(BLANK)
    report = json.loads(data)
    if not isinstance(report, dict):
        raise TypeError("it is not a JSON object")
    return report


def add_journal(job: Job, rank: str, path: Path) -> bool:
    """False if its process wrote a report, which stands for it."""
    report, flags = read_journal(path.read_bytes())
    if flags & REPORTED:
        job.notes.append(f"{path} is left out: its process wrote a report")
        return False
    job.add_report(rank, report)
    job.notes.append(
        f"{path}: the process has written no report, so these are the regions "
        "that it had ended"
        + (" before the journal ran out of room" if flags & CUT_SHORT else "")
    )
    return True


def add_process(job: Job, rank: str, paths: list[Path], read: Reader) -> None:
    """Reads the first of one process's files that is whole."""
    errors = []
    for path in paths:
        kind = "journal" if path.suffix == ".journal" else "report"
        try:
            if kind == "report":
                job.add_report(rank, read_report(read(path)))
            elif not add_journal(job, rank, path):
                break
        except OSError as error:
            errors.append(f"cannot read {path}: {error.strerror}")
        except ReportError as error:
            errors.append(f"cannot read {path}: {error}")
        except KeyError as error:
            errors.append(f"{path} is no {kind}: it lacks {error}")
        except DAMAGE as error:
            errors.append(f"{path} is no whole {kind}: {error}")
        else:
            job.notes += errors
            return
    job.errors += errors


def find_files(source: Path) -> dict[str, list[Path]]:
    """By rank, each process's report and then its journal."""
    if not source.is_dir():
        source.stat()
        match = FILE_NAME.fullmatch(source.name)
        return {rank_name(match[1]) if match else "0": [source]}
    # Users name the PAPI_OUTPUT_DIRECTORY of a run, which holds its folder.
    if (source / FOLDER).is_dir() and not any(source.glob("rank_*")):
        source /= FOLDER
    files: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(source.iterdir(), reverse=True):
        if match := FILE_NAME.fullmatch(path.name):
            files[match[1]].append(path)
    if not files:
        raise ReportError(f"{source} holds no rank_NUMBER.json")
    ranks: dict[str, list[Path]] = {}
    for stem in sorted(files, key=lambda s: [int(n) for n in s.split("_")]):
        # A rank_7 that someone has copied beside rank_000007 is kept too.
        rank = rank_name(stem)
        while rank in ranks:
            rank += "_0"
        ranks[rank] = files[stem]
    return ranks


def rank_name(stem: str) -> str:
    return "_".join(str(int(number)) for number in stem.split("_"))


def read_job(source: Path, read: Reader = Path.read_bytes) -> Job:
    """Reads a folder, or one file. See the result's errors and notes."""
    job = Job()
    for rank, paths in find_files(source).items():
        add_process(job, rank, paths, read)
    job.notes += [
        f"{event} was not counted (-1) in {count} of the executions, which its "
        "figures leave out"
        for event, count in job.uncounted.items()
    ]
    return job


def ratio(dividend: float, divisor: float) -> float | str:
    return round(dividend / divisor, 2) if divisor else "n/a"


def derive(counts: dict[str, float]) -> Json:
    """Times and rates, followed by the counts that give none."""
    rest = {event: n for event, n in counts.items() if event != "cycles"}
    derived: Json = {
        title: ratio(rest.pop(event), 1e9)
        for event, title in TIMES.items()
        if event in rest
    }
    if INSTRUCTIONS in rest and CYCLES in rest:
        derived["IPC"] = ratio(rest.pop(INSTRUCTIONS), rest.pop(CYCLES))
    for event, title in RATES.items():
        if event in rest:
            derived[title] = ratio(
                rest.pop(event) * 1e3, counts.get(REAL_TIME, 0)
            )
    return derived | rest


def derived_execution(execution: Execution) -> Json:
    if execution.summed:
        return {
            "name": execution.name,
            "Region count": execution.passes,
        } | derive(execution.reading(WHOLE_REGION))
    figures: Json = defaultdict(dict)
    readings = dict.fromkeys(r for c in execution.counts.values() for r in c)
    for reading in readings:
        for title, value in derive(execution.reading(reading)).items():
            figures[title][reading] = value
    return {"name": execution.name} | {
        title: values if len(readings) > 1 else values.popitem()[1]
        for title, values in figures.items()
    }


def detail(job: Job, derived: bool) -> Json:
    if derived:
        for each in job.executions:
            thread = job.ranks[each.rank]["threads"][each.thread]
            thread["regions"][each.number] = derived_execution(
                each
            ) | metric_figures(job, [each])
    return {"ranks": job.ranks}


def having(executions: Iterable[Execution], *events: str) -> list[Execution]:
    for event in events:
        executions = [
            e for e in executions if WHOLE_REGION in e.counts.get(event, ())
        ]
    return list(executions)


def total(executions: list[Execution], event: str) -> float:
    """Threads that share an event all saw one count, which is taken once."""
    alone: float = 0
    shared: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for each in executions:
        count = 0 if each.recursive else each.counts[event][WHOLE_REGION]
        if event in each.owners:
            seen, thread = shared[each.owners[event]], (each.rank, each.thread)
            seen[thread] = seen.get(thread, 0) + count
        else:
            alone += count
    return alone + sum(max(seen.values(), key=abs) for seen in shared.values())


def highest(executions: list[Execution], event: str) -> float:
    counts = [each.counts[event] for each in executions]
    return max(count.get("max", count[WHOLE_REGION]) for count in counts)


def spread(
    executions: list[Execution], event: str, instant: bool
) -> Json | float:
    """All of the executions have the event."""
    counts = [each.counts[event] for each in executions]
    wholes = [count[WHOLE_REGION] for count in counts]
    passes = sum(each.passes for each in executions)
    if passes == 1:
        return wholes[0]
    figures: Json = {} if instant else {"total": total(executions, event)}
    figures["min"] = min(c.get("min", c[WHOLE_REGION]) for c in counts)
    # Sums have no median, unless each is of one execution.
    has_median = passes == len(counts)
    figures["median"] = statistics.median(wholes) if has_median else "n/a"
    figures["max"] = highest(executions, event)
    if not has_median and not instant:
        figures["mean"] = ratio(
            sum(total([each], event) for each in executions), passes
        )
    return figures


def quotients(executions: list[Execution], events: Iterable[str]) -> Json:
    """IPC and the rates, each from the executions that have both its terms."""
    terms = [("IPC", INSTRUCTIONS, CYCLES, 1.0)]
    terms += [(title, event, REAL_TIME, 1e3) for event, title in RATES.items()]
    figures = {}
    for title, dividend, divisor, factor in terms:
        if dividend in events and divisor in events:
            both = having(executions, dividend, divisor)
            figures[title] = ratio(
                factor * total(both, dividend), total(both, divisor)
            )
    return figures


def metric_figures(job: Job, executions: list[Execution]) -> Json:
    """Each from the totals of the executions that have all of its events."""
    figures = {}
    for metric in job.metrics.values():
        whole = having(executions, REAL_TIME, *metric.events)
        if not whole:
            continue
        threads: dict[tuple[str, str], list[Execution]] = defaultdict(list)
        for each in whole:
            threads[each.rank, each.thread].append(each)
        # Threads run side by side, so the region lasted as long as the slowest.
        longest = max(total(own, REAL_TIME) for own in threads.values())
        operands = [
            (highest if event in job.instant_events else total)(whole, event)
            for event in metric.events
        ]
        figures[metric.title] = metric.value(operands, longest / 1e9)
    return figures


def summarise(
    executions: list[Execution], instant: set[str], derived: bool
) -> Json:
    samples: dict[str, list[Execution]] = defaultdict(list)
    thread_time: dict[tuple[str, str], float] = defaultdict(int)
    for each in executions:
        counts = each.reading(WHOLE_REGION)
        if not each.recursive:
            thread_time[each.rank, each.thread] += counts.get(REAL_TIME, 0)
        for event in counts:
            samples[event].append(each)
    figures: Json = {e: spread(s, e, e in instant) for e, s in samples.items()}

    if derived:
        totals = {
            e: total(s, e) for e, s in samples.items() if e not in instant
        }
        figures = {
            title: figures.get(title, value)
            for title, value in derive(totals).items()
        } | {e: figures[e] for e in samples if e in instant}
        figures |= quotients(executions, totals)
        # Threads run side by side, so the region lasted as long as the slowest.
        figures[TIMES[REAL_TIME]] = ratio(max(thread_time.values()), 1e9)

    passes = sum(each.passes for each in executions)
    summary = {"Region count" if derived else "region_count": passes}
    summary |= figures
    if recursive := sum(each.recursive for each in executions):
        summary["Number of recursive executions"] = recursive
    if len(thread_time) > 1:
        ranks = [rank for rank, _ in thread_time]
        summary["Number of ranks"] = len(set(ranks))
        summary["Number of threads per rank"] = ranks.count(
            statistics.mode(ranks)
        )
    return summary


def by_region(job: Job) -> dict[str, list[Execution]]:
    regions: dict[str, list[Execution]] = defaultdict(list)
    for execution in job.executions:
        regions[execution.name].append(execution)
    return regions


def summary(job: Job, derived: bool) -> Json:
    return {
        name: summarise(executions, job.instant_events, derived)
        | (metric_figures(job, executions) if derived else {})
        for name, executions in by_region(job).items()
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="The result is printed, and saved in the current directory as "
        "papi_sum.json (summary) or papi.json (detail). "
        "Example: papi_hl_output_writer --type detail --notation raw",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--source",
        type=Path,
        default=FOLDER,
        help="the directory of the reports, or one of them "
        "(default: %(default)s)",
    )
    for option, what in ("dir", "a directory"), ("file", "one report"):
        source.add_argument(
            f"--source_{option}",
            dest="source",
            type=Path,
            default=argparse.SUPPRESS,
            help=f"the same, as PAPI 7.2 spells it for {what}",
        )
    parser.add_argument("--format", choices=["json"], help="the output format")
    parser.add_argument(
        "--type",
        choices=["summary", "detail"],
        default="summary",
        help="one entry for each region name (default), or for each execution",
    )
    parser.add_argument(
        "--notation",
        choices=["derived", "raw"],
        default="derived",
        help="times and rates (default), or the counts",
    )
    return parser.parse_args()


def warn(message: object) -> None:
    print(f"papi_hl_output_writer: {message}", file=sys.stderr)


def deliver(text: str, path: Path) -> bool:
    """Saves and prints; either is done even if the other fails."""
    failures = []
    try:
        path.write_text(text + "\n", encoding="ascii")
    except OSError as error:
        failures.append(
            f"cannot save {path}: {error.strerror}; redirect the output, or "
            "run this in another directory with --source"
        )
    try:
        print(text, flush=True)
    except OSError as error:
        # A reader such as head(1) may leave early.
        if not isinstance(error, BrokenPipeError):
            failures.append(f"cannot print the result: {error.strerror}")
        # Python would flush it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for failure in failures:
        warn(failure)
    return not failures


def main() -> None:
    arguments = parse_arguments()
    merge, output = {
        "summary": (summary, "papi_sum.json"),
        "detail": (detail, "papi.json"),
    }[arguments.type]
    try:
        job = read_job(arguments.source)
    except OSError as error:
        warn(f"cannot read {arguments.source}: {error.strerror}; see --source")
        sys.exit(1)
    except ReportError as error:
        warn(f"{error}; see --source")
        sys.exit(1)
    for message in job.remarks + job.notes + job.errors:
        warn(message)
    if not job.ranks:
        sys.exit(1)
    text = json.dumps(merge(job, arguments.notation == "derived"), indent=4)
    sys.exit(0 if deliver(text, Path(output)) and not job.errors else 1)


if __name__ == "__main__":
    main()
