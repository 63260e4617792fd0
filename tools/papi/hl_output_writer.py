#!/usr/bin/python3
# SPDX-License-Identifier: BSD-3-Clause
"""Merge the reports that PAPI's high-level API wrote for each rank."""

from __future__ import annotations

import argparse
import json
import re
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

REAL_TIME = "real_time_nsec"
CPU_TIME = "perf::TASK-CLOCK"
INSTRUCTIONS = "PAPI_TOT_INS"
CYCLES = "PAPI_TOT_CYC"
WHOLE_REGION = "region_value"
TIMES = {REAL_TIME: "Real time in s", CPU_TIME: "CPU time in s"}
RATES = {
    "PAPI_FP_INS": "MFLIPS/s",
    "PAPI_VEC_SP": "Single precision vector/SIMD instructions rate in M/s",
    "PAPI_VEC_DP": "Double precision vector/SIMD instructions rate in M/s",
    "PAPI_FP_OPS": "MFLOPS/s",
    "PAPI_SP_OPS": "Single precision MFLOPS/s",
    "PAPI_DP_OPS": "Double precision MFLOPS/s",
}


class ReportError(Exception):
    """A problem that the user can mend."""


@dataclass
class Execution:
    """One pass through a region."""

    rank: str
    thread: str
    number: str
    name: str
    # For each event: the whole region's count, and any from PAPI_hl_read().
    counts: dict[str, dict[str, int]]

    def reading(self, which: str) -> dict[str, int]:
        return {e: c[which] for e, c in self.counts.items() if which in c}


@dataclass
class Job:
    """The reports of all ranks."""

    ranks: Json = field(default_factory=dict)
    executions: list[Execution] = field(default_factory=list)
    instant_events: set[str] = field(default_factory=set)

    def add_report(self, rank: str, report: Json) -> None:
        for event, definition in report["event_definitions"].items():
            if definition["type"] == "instant":
                self.instant_events.add(event)
        self.ranks[rank] = {"threads": report["threads"]}
        for thread, content in report["threads"].items():
            for number, region in content["regions"].items():
                counts = {
                    event: parse_counts(value)
                    for event, value in region.items()
                    if event not in ("name", "parent_region_id")
                }
                self.executions.append(
                    Execution(rank, thread, number, region["name"], counts)
                )


def parse_counts(value: Any) -> dict[str, int]:
    if not isinstance(value, dict):
        value = {WHOLE_REGION: value}
    return {reading: int(count) for reading, count in value.items()}


def read_job(source: Path) -> Job:
    paths = {
        int(match[1]): path
        for path in source.iterdir()
        if (match := re.fullmatch(r"rank_(\d+)\.json", path.name))
    }
    if not paths:
        raise ReportError(f"{source} holds no rank_NUMBER.json; see --source")
    job = Job()
    for rank, path in sorted(paths.items()):
        try:
            job.add_report(str(rank), json.loads(path.read_bytes()))
        except KeyError as error:
            raise ReportError(
                f"{path} is no report: it lacks {error}"
            ) from error
        except (AttributeError, TypeError, ValueError) as error:
            raise ReportError(f"{path} is no whole report: {error}") from error
    return job


def ratio(dividend: float, divisor: float) -> float | str:
    return round(dividend / divisor, 2) if divisor else "n/a"


def derive(counts: dict[str, int]) -> Json:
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
    figures: Json = defaultdict(dict)
    readings = dict.fromkeys(r for c in execution.counts.values() for r in c)
    for reading in readings:
        for title, value in derive(execution.reading(reading)).items():
            figures[title][reading] = value
    return {"name": execution.name} | {
        title: values if len(readings) > 1 else values[WHOLE_REGION]
        for title, values in figures.items()
    }


def detail(job: Job, derived: bool) -> Json:
    if derived:
        for each in job.executions:
            thread = job.ranks[each.rank]["threads"][each.thread]
            thread["regions"][each.number] = derived_execution(each)
    return {"ranks": job.ranks}


def spread(counts: list[int], instant: bool) -> Json | int:
    if len(counts) == 1:
        return counts[0]
    total = {} if instant else {"total": sum(counts)}
    return total | {
        "min": min(counts),
        "median": float(statistics.median(counts)),
        "max": max(counts),
    }


def summarise(
    executions: list[Execution], instant: set[str], derived: bool
) -> Json:
    samples: dict[str, list[int]] = defaultdict(list)
    thread_time: dict[tuple[str, str], int] = defaultdict(int)
    for each in executions:
        counts = each.reading(WHOLE_REGION)
        thread_time[each.rank, each.thread] += counts.get(REAL_TIME, 0)
        for event, count in counts.items():
            samples[event].append(count)
    figures: Json = {e: spread(n, e in instant) for e, n in samples.items()}

    if derived:
        totals = {e: sum(n) for e, n in samples.items() if e not in instant}
        figures = {
            title: figures.get(title, value)
            for title, value in derive(totals).items()
        } | {e: figures[e] for e in samples if e in instant}
        # Threads run side by side, so the region lasted as long as the slowest.
        figures[TIMES[REAL_TIME]] = ratio(max(thread_time.values()), 1e9)

    summary = {"Region count" if derived else "region_count": len(executions)}
    summary |= figures
    if len(thread_time) > 1:
        ranks = [rank for rank, _ in thread_time]
        summary["Number of ranks"] = len(set(ranks))
        summary["Number of threads per rank"] = ranks.count(
            statistics.mode(ranks)
        )
    return summary


def summary(job: Job, derived: bool) -> Json:
    regions: dict[str, list[Execution]] = defaultdict(list)
    for execution in job.executions:
        regions[execution.name].append(execution)
    return {
        name: summarise(executions, job.instant_events, derived)
        for name, executions in regions.items()
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="The result is printed, and saved in the current directory as "
        "papi_sum.json (summary) or papi.json (detail). "
        "Example: papi_hl_output_writer --type detail --notation raw",
    )
    parser.add_argument(
        "--source",
        type=Path,
        default="papi_hl_output",
        help="the directory of the reports (default: %(default)s)",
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


def main() -> None:
    arguments = parse_arguments()
    merge, output = {
        "summary": (summary, "papi_sum.json"),
        "detail": (detail, "papi.json"),
    }[arguments.type]
    try:
        merged = merge(
            read_job(arguments.source), arguments.notation == "derived"
        )
        text = json.dumps(merged, indent=4)
        Path(output).write_text(text + "\n", encoding="ascii")
        print(text, flush=True)
    except (OSError, ReportError) as error:
        sys.exit(f"papi_hl_output_writer: {error}")


if __name__ == "__main__":
    main()
