#!/usr/bin/python3
# SPDX-License-Identifier: BSD-3-Clause
"""Compare two reports of 'pmuctr stat --json', or two region reports."""

from __future__ import annotations

import argparse
import functools
import json
import math
import os
import re
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

Json = dict[str, Any]
# A thread, CPU or region ("" for the total), and a figure's plain name.
Key = tuple[str, str]

PROGRAM = "pmuctr diff"
WRITER = "papi_hl_output_writer"
BOM = "\ufeff"
ROSE, TROUBLE = 1, 2

# From best to worst.
QUALITIES = ("exact", "estimated", "incomplete")
NO_VALUE = ("not counted", "not supported")
MARKS = {"estimated": "~", "incomplete": "!"}
SYNONYMS = {
    "papi_tot_ins": "instructions",
    "papi_tot_cyc": "cycles",
    "cpu-cycles": "cycles",
    "papi_br_ins": "branches",
    "branch-instructions": "branches",
    "cs": "context-switches",
    "faults": "page-faults",
    "migrations": "cpu-migrations",
}
# These vary from run to run with whatever else the machine does.
NOISY = re.compile(
    r"(elapsed|\w+_time|real_time_nsec|\w+-clock|\w+-faults"
    r"|context-switches|cpu-migrations|rapl:::\w+|(power/)?energy-[\w/]+)"
    r"(:\w+)?( #\d+)?"
)
# Each has a factor, a dividend and a divisor.
REGION_METRICS = (
    ("ipc", 1.0, "PAPI_TOT_INS", "PAPI_TOT_CYC"),
    ("flops", 1e3, "PAPI_FP_OPS", "real_time_nsec"),
)
PLACES = ("core", "die", "socket", "node")


class ReportError(Exception):
    """A problem that the user can mend."""


@dataclass(frozen=True)
class Figure:
    name: str
    kind: str  # "event", "metric", "time" or "executions"
    value: float | None
    quality: str = "exact"
    deviation: float | None = None  # over the runs, if there were several
    runs: int = 1


@dataclass
class Report:
    path: Path
    sort: str
    figures: dict[Key, Figure] = field(default_factory=dict)
    # How it was counted. Two reports compare only if these are alike.
    conditions: dict[str, str] = field(default_factory=dict)
    # Why its figures may not be those of the whole work.
    doubts: list[str] = field(default_factory=list)


@dataclass
class Change:
    where: str
    name: str
    kind: str
    old: float | None
    new: float | None
    old_quality: str
    new_quality: str
    change: float | None = None
    percent: float | None = None  # None also for a change from 0
    spread: float | None = None
    beyond_spread: bool | None = None
    judged: bool = False
    failed: bool = False


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def warn(message: object) -> None:
    print(f"{PROGRAM}: {printable(str(message))}", file=sys.stderr)


def plain_name(name: str) -> str:
    """The same for the usual spellings of one event."""
    if not isinstance(name, str):
        raise TypeError(f"{json.dumps(name)} is not a name")
    # Case matters in the names that libraries choose.
    if name.startswith("sde:::"):
        return name
    event, colon, rest = name.lower().removeprefix("perf::").partition(":")
    return SYNONYMS.get(event, event) + colon + rest


def is_noisy(name: str) -> bool:
    return bool(NOISY.fullmatch(plain_name(name)))


def number(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        raise TypeError(f"{json.dumps(value)} is not a number")
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a count")
    return value


def optional_number(value: Any) -> float | None:
    return None if value is None else number(value)


def worst(figures: list[Figure]) -> str:
    return max((f.quality for f in figures), key=QUALITIES.index)


def has_estimate(figures: list[Figure]) -> bool:
    return any(figure.quality == "estimated" for figure in figures)


def added(parts: list[Figure]) -> Figure | None:
    """The sum over intervals or threads; None for what does not add up."""
    if len(parts) == 1:
        return parts[0]
    if parts[0].kind == "metric":
        return None
    known = [part for part in parts if part.value is not None]
    if not known:
        return parts[0]
    # A part in which the event had no turn stands for 0 in an estimate.
    floor = replace(known[0], quality=QUALITIES[len(known) < len(parts)])
    return replace(
        known[0],
        value=sum(part.value or 0 for part in known),
        quality=worst([floor, *known]),
    )


def pooled(reports: list[Figure]) -> Figure:
    """The mean and deviation over all runs of several reports."""
    if len(reports) == 1:
        return reports[0]
    known = [(f.value, f) for f in reports if f.value is not None]
    if len(known) < len(reports):
        return next(f for f in reports if f.value is None)
    runs = sum(f.runs for f in reports)
    mean = sum(value * f.runs for value, f in known) / runs
    squares = sum(
        (f.runs - 1) * (f.deviation or 0) ** 2 + f.runs * (value - mean) ** 2
        for value, f in known
    )
    return replace(
        reports[0],
        value=mean,
        quality=worst(reports),
        deviation=math.sqrt(squares / (runs - 1)),
        runs=runs,
    )


def row_name(row: Json) -> str:
    """Threads go by their names, as each run has other ids."""
    if "cpu" in row:
        return f"CPU{row['cpu']}"
    return str(next((row[k] for k in ("thread", *PLACES) if k in row), ""))


def stat_figures(line: Json) -> Iterator[tuple[Key, Figure]]:
    runs = max(1, int(number(line["runs"])))
    for row in line["results"]:
        seen: Counter[str] = Counter()
        for kind in ("event", "metric"):
            for item in row[f"{kind}s"]:
                name, quality = plain_name(item["name"]), item["quality"]
                if quality not in (*QUALITIES, *NO_VALUE):
                    raise ValueError(f"{json.dumps(quality)} is no quality")
                seen[name] += 1
                suffix = f" #{seen[name]}" if seen[name] > 1 else ""
                figure = Figure(
                    item["name"] + suffix,
                    kind,
                    number(item["value"]) if quality in QUALITIES else None,
                    quality,
                    optional_number(item.get("deviation")),
                    runs,
                )
                yield (row_name(row), name + suffix), figure
    deviation = optional_number(line.get("elapsed_deviation"))
    yield (
        ("", "elapsed"),
        Figure(
            "elapsed",
            "time",
            number(line["elapsed"]),
            deviation=deviation if runs > 1 else None,
            runs=runs,
        ),
    )


def json_objects(path: Path, text: str) -> Iterator[Any]:
    """The values that begin a line; a command's own stderr may lie between."""
    if re.match(r"\s*\[\s*\{", text):
        yield from json.loads(text)
        return
    decoder = json.JSONDecoder()
    start = re.compile(r'^\s*(?=\{\s*("|$))', re.MULTILINE)
    at = 0
    while match := start.search(text, at):
        try:
            value, at = decoder.raw_decode(text, match.end())
        except json.JSONDecodeError as error:
            raise ReportError(
                f"{path}:{error.lineno}: this is not whole JSON ({error.msg}); "
                "write the report again, with 'pmuctr stat --json -o FILE'"
            ) from error
        yield value


def stat_lines(path: Path, text: str) -> list[Json]:
    lines = [value for value in json_objects(path, text) if "results" in value]
    if not lines:
        raise ReportError(
            f"{path} holds no report; write one with 'pmuctr stat --json -o "
            "FILE' (not -j, -x or --csv), or name a papi_hl_output folder"
        )
    if any(
        line["command"] != lines[0]["command"]
        or conditions_of(line) != conditions_of(lines[0])
        for line in lines
    ):
        raise ReportError(
            f"{path} holds reports of different commands or options; "
            "give each its own file"
        )
    return lines


def conditions_of(line: Json) -> dict[str, str]:
    modes = {"user": line.get("user", True), "kernel": line["kernel"]}
    target = "a command"
    if line["cpus"]:
        target = f"CPUs {','.join(map(str, line['cpus']))}"
    elif line.get("pids") or line.get("tids"):
        target = "running tasks"
    elif line.get("no_inherit"):
        target = "a command without its children"
    return {
        "mode": " and ".join(mode for mode, on in modes.items() if on),
        "target": target,
        "delay": f"{number(line.get('delay', 0)):g} s",
    }


def doubts_about(line: Json) -> Iterator[str]:
    if line.get("interrupted"):
        yield "it was interrupted"
    elif line.get("signal"):
        yield f"its command died of signal {line['signal']}"
    elif line.get("status"):
        yield f"its command failed, with status {line['status']}"
    if line.get("timed_out"):
        yield "it was cut short by --timeout or --interval-count"
    if line.get("early_runs"):
        yield "its command ended before the delay did"
    elif not line["runs"]:
        yield "it has no whole run"
    if "warning" in line:
        yield str(line["warning"])


def split_runs(lines: list[Json]) -> Iterator[list[Json]]:
    """The intervals of each run. One that was killed has no last interval."""
    run: list[Json] = []
    for line in lines:
        if run and (
            "status" in run[-1] or line.get("time", 0) < run[-1].get("time", 0)
        ):
            yield run
            run = []
        run.append(line)
    yield run


def read_stat(path: Path, text: str) -> Report:
    """Adds a run's intervals up, and takes appended reports for more runs."""
    lines = stat_lines(path, text)
    report = Report(path, "stat report", conditions=conditions_of(lines[0]))
    doubts = [doubt for line in lines for doubt in doubts_about(line)]
    runs: dict[Key, list[Figure]] = defaultdict(list)
    for intervals in split_runs(lines):
        if "status" not in intervals[-1]:
            doubts.append("a run's last interval is missing")
        parts: dict[Key, list[Figure]] = defaultdict(list)
        for line in intervals:
            for key, figure in stat_figures(line):
                parts[key].append(figure)
        for key, figures in parts.items():
            if whole := added(figures):
                runs[key].append(whole)
    report.doubts += dict.fromkeys(f"{path}: {doubt}" for doubt in doubts)
    report.figures = {key: pooled(figures) for key, figures in runs.items()}
    return report


@functools.cache
def load_writer() -> ModuleType:
    """The writer is installed beside this command, with no suffix."""
    path = Path(__file__).resolve().with_name(WRITER)
    writer = sys.modules[WRITER] = ModuleType(WRITER)
    sys.dont_write_bytecode = True
    try:
        SourceFileLoader(WRITER, str(path)).exec_module(writer)
    except OSError as error:
        raise ReportError(
            f"region reports need {path}: {error.strerror}"
        ) from error
    return writer


def region_figures(region: Json, estimated: set[str]) -> Iterator[Figure]:
    """The totals. Executions need not do the same work, so give no spread."""
    events = {}
    for name, value in region.items():
        if name == "region_count":
            yield Figure("executions", "executions", number(value))
        # A region's "cycles" are its real time again, in other units.
        elif name != "cycles" and not name.startswith("Number of "):
            # An instant event has no total.
            parts = value if isinstance(value, dict) else {"max": value}
            total = number(parts.get("total", parts["max"]))
            # Software events take no turns.
            took_turns = name in estimated and not is_noisy(name)
            events[name] = Figure(name, "event", total, QUALITIES[took_turns])
    yield from events.values()
    for name, factor, *terms in REGION_METRICS:
        above, below = map(events.get, terms)
        if above and below and below.value:
            ratio = factor * (above.value or 0) / below.value
            yield Figure(name, "metric", ratio, worst([above, below]))


def read_regions(
    path: Path, read: Callable[[Path], bytes] = Path.read_bytes
) -> Report:
    writer = load_writer()
    try:
        job = writer.read_job(path, read)
    except writer.ReportError as error:
        raise ReportError(error) from error
    report = Report(path, "region report", doubts=job.notes + job.errors)
    if not job.ranks:
        raise ReportError("; ".join(report.doubts))
    report.conditions["number of processes"] = str(len(job.ranks))
    for name, region in writer.summary(job, derived=False).items():
        for figure in region_figures(region, job.estimated_events):
            report.figures[name, plain_name(figure.name)] = figure
    for name, executions in writer.by_region(job).items():
        for title, value in writer.metric_figures(job, executions).items():
            took_turns = job.estimated_events & {*job.metrics[title].events}
            if not isinstance(value, str):
                report.figures[name, plain_name(title)] = Figure(
                    title, "metric", value, QUALITIES[bool(took_turns)]
                )
    return report


def read_report(path: Path) -> Report:
    try:
        if path.is_dir() or path.suffix == ".journal":
            path.stat()
            return read_regions(path)
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data), "replace")
        if re.search(r'"event_definitions"\s*:', text):
            # A pipe cannot be read again.
            return read_regions(path, lambda _: data)
        # Files that were joined may each have begun with a byte order mark.
        return read_stat(path, re.sub(r"\r\n?", "\n", text).replace(BOM, ""))
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}") from error
    except KeyError as error:
        raise ReportError(f"{path} is no report: it lacks {error}") from error
    except (
        AttributeError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise ReportError(f"{path} is no report: {error}") from error


def compare(where: str, old: Figure | None, new: Figure | None) -> Change:
    either = new or old
    assert either
    absent = replace(either, value=None, quality="absent")
    old, new = old or absent, new or absent
    change = Change(
        where,
        either.name,
        either.kind,
        old.value,
        new.value,
        old.quality,
        new.quality,
    )
    if old.value is None or new.value is None:
        return change
    change.change = new.value - old.value
    if old.value or not new.value:
        change.percent = 100 * change.change / abs(old.value or 1)
    # A report of one run is taken to vary as much as the other, but exact
    # counts do not show how much an estimate varies.
    repeated = [f for f in (old, new) if f.deviation is not None]
    if repeated and (has_estimate(repeated) or not has_estimate([old, new])):
        change.spread = 2 * statistics.mean(f.deviation or 0 for f in repeated)
        change.beyond_spread = abs(change.change) > change.spread
    return change


def compare_all(old: Report, new: Report, names: list[str]) -> list[Change]:
    if old.sort != new.sort:
        raise ReportError(
            f"{old.path} is a {old.sort} and {new.path} a {new.sort}; "
            "give two of one sort"
        )
    keys = list(new.figures | old.figures)
    wanted = {plain_name(name): name for name in names}
    for name in wanted.keys() - {name for _, name in keys}:
        known = (f.name for f in (new.figures | old.figures).values())
        raise ReportError(
            f"neither report has {wanted[name]}; "
            f"they have {', '.join(dict.fromkeys(known))}"
        )
    order = {
        where: n for n, where in enumerate(dict.fromkeys(w for w, _ in keys))
    }
    return [
        compare(key[0], old.figures.get(key), new.figures.get(key))
        for key in sorted(keys, key=lambda key: order[key[0]])
        if not wanted or key[1] in wanted
    ]


def obstacle(c: Change) -> str | None:
    """Why a change cannot be judged, if it cannot."""
    qualities = (c.old_quality, c.new_quality)
    if c.old is None:
        return f"{c.old_quality} in the old report"
    if c.new is None:
        return f"{c.new_quality} in the new report"
    if "incomplete" in qualities:
        return "incomplete"
    if "estimated" in qualities and c.spread is None:
        return (
            "estimated, with no known spread; give 'pmuctr stat' -r or "
            "--exact, or count regions without PAPI_MULTIPLEX"
        )
    return None


def candidates(changes: list[Change], named: bool) -> list[Change]:
    """Those to judge. What only the new report can have is no rise."""
    in_old = {c.name for c in changes if c.old is not None}
    return [
        c
        for c in changes
        if (named or c.kind in ("event", "time"))
        and (
            c.old is not None
            or (c.kind == "event" and c.old_quality == "not counted")
            or (named and c.name not in in_old)
        )
    ]


def judge(changes: list[Change], limit: float, named: bool) -> list[str]:
    """Marks those that fail, and returns why any cannot be judged."""
    counts = candidates(changes, named)
    if not counts:
        return ["the old report has no count to judge by"]
    judge_all = named or all(is_noisy(c.name) for c in counts)
    unjudged: dict[str, list[str]] = defaultdict(list)
    for c in counts:
        if not judge_all and is_noisy(c.name) and c.spread is None:
            continue
        if why := obstacle(c):
            unjudged[why].append(f"{c.where} {c.name}".lstrip())
            continue
        assert c.change is not None
        c.judged = True
        percent = c.percent
        if percent is None:
            percent = math.copysign(math.inf, c.change)
        # Whether more of a metric is better depends on the metric.
        rise = abs(percent) if c.kind == "metric" else percent
        c.failed = rise > limit and c.beyond_spread is not False
    return [f"{', '.join(names)}: {why}" for why, names in unjudged.items()]


def amount(value: float, kind: str, sign: str = "") -> str:
    decimals = {"metric": 3, "time": 6}.get(kind, 0)
    # A library's count may be a fraction, and a user's metric minute.
    if abs(value) < {"event": 1000, "metric": 0.001}.get(kind, 0) and value % 1:
        return f"{value:{sign}.6g}"
    return f"{value:{sign},.{decimals}f}"


def cells(c: Change) -> list[str]:
    row = [printable(c.name)] + [
        f"<{quality}>"
        if value is None
        else MARKS.get(quality, "") + amount(value, c.kind)
        for value, quality in ((c.old, c.old_quality), (c.new, c.new_quality))
    ]
    if c.change is None:
        return [*row, "", "", ""]
    verdicts = {None: "", False: "within spread", True: "beyond spread"}
    return [
        *row,
        amount(c.change, c.kind, "+"),
        "from 0" if c.percent is None else f"{c.percent:+.2f}%",
        f"{verdicts[c.beyond_spread]}{'  FAILS' * c.failed}".strip(),
    ]


def print_table(changes: list[Change]) -> None:
    heading = ["", "old", "new", "change", "", ""]
    rows = [cells(change) for change in changes]
    widths = [max(map(len, column)) for column in zip(heading, *rows)]

    def print_row(row: list[str]) -> None:
        line = "  ".join(
            f"{cell:{align}{width}}"
            for cell, align, width in zip(row, "<>>>><", widths)
        )
        print(f"  {line}".rstrip())

    print_row(heading)
    where = ""
    for change, row in zip(changes, rows):
        if change.where != where:
            where = change.where
            print(f"{printable(where)}:" if where else "")
        print_row(row)
    if all(change.spread is None for change in changes):
        print("\nThe spread is unknown: it takes repeated runs.")


def percentage(text: str) -> float:
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(
            f"give a percentage such as 2.5, not '{text}'"
        )
    return value


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        warn(f"{message}; see '{PROGRAM} --help'")
        sys.exit(TROUBLE)


def parse_arguments() -> argparse.Namespace:
    parser = Parser(
        prog=PROGRAM,
        description=__doc__,
        epilog="The status is 1 if a figure fails, and 2 if the reports cannot "
        f"be read or judged. Example: {PROGRAM} --fail-above 2 a.json b.json",
    )
    for name in ("old", "new"):
        parser.add_argument(
            name,
            type=Path,
            metavar=name.upper(),
            help="a JSON file, or a papi_hl_output folder",
        )
    parser.add_argument(
        "-e",
        "--event",
        metavar="LIST",
        action="extend",
        default=[],
        type=lambda text: re.findall(r"(?:/[^/]*/|[^,\s])+", text),
        help="compare and judge only these events or metrics",
    )
    parser.add_argument(
        "--fail-above",
        metavar="PERCENT",
        type=percentage,
        help="fail if a count rises by more than this, and beyond the spread",
    )
    parser.add_argument(
        "--json", action="store_true", help="print JSON, not a table"
    )
    return parser.parse_args()


def run(arguments: argparse.Namespace) -> int:
    old, new = read_report(arguments.old), read_report(arguments.new)
    changes = compare_all(old, new, arguments.event)
    doubts = old.doubts + new.doubts
    doubts += [
        f"the {what} differs: {value} in {old.path}, "
        f"{new.conditions[what]} in {new.path}"
        for what, value in old.conditions.items()
        if value != new.conditions[what]
    ]
    judging = arguments.fail_above is not None
    if judging:
        doubts += judge(changes, arguments.fail_above, bool(arguments.event))
    if arguments.json:
        rows = [asdict(change) for change in changes]
        print(json.dumps({"changes": rows, "warnings": doubts}))
    else:
        print_table(changes)
    sys.stdout.flush()
    for doubt in doubts:
        warn(doubt)
    if failed := sum(change.failed for change in changes):
        warn(
            f"figures that changed by over {arguments.fail_above:g}%: {failed}"
        )
        return ROSE
    if judging and doubts:
        warn("so the reports cannot be judged; count again, or choose with -e")
        return TROUBLE
    return 0


def main() -> None:
    try:
        sys.exit(run(parse_arguments()))
    except (ReportError, UnicodeError) as error:
        warn(error)
    except OSError as error:
        warn(f"cannot write the output: {error.strerror}")
        # Python would flush it again at exit, and change the status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(TROUBLE)


if __name__ == "__main__":
    main()
