# SPDX-License-Identifier: BSD-3-Clause
"""Runs one row of the matrix through the kernel's run_kselftest.sh."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from . import options
from .clock import Deadline
from .guest import Sink, boot, follow, prepare
from .host import GCOV, HOST_ARCH, TOP, cached, environment, make
from .matrix import HOST, Row
from .tap import Parser, Report

Listener = Callable[[Row, Report, float], None]


def build(arch: str, variables: list[str], tests: list[str]) -> Path:
    """Build what these tests need, and return the build folder."""
    goal = ("TESTS=" + " ".join(tests), "test-path")
    return Path(make(arch, *variables, *goal).splitlines()[-1])


def install_kselftest(folder: Path, tests: list[str]) -> None:
    selftests = cached("scripts/kernel", "tools") / "tools/testing/selftests"
    shutil.copy(selftests / "run_kselftest.sh", folder)
    (folder / "kselftest").mkdir()
    parts = (selftests / "kselftest/runner.sh", TOP / "tests/vm/runner.sh")
    (folder / "kselftest/runner.sh").write_text(
        "".join(part.read_text() for part in parts)
    )
    (folder / "kselftest-list.txt").write_text(
        "".join(test.replace("/", ":") + "\n" for test in tests)
    )


def gcov_folder(row: Row) -> Path:
    GCOV.mkdir(parents=True, exist_ok=True)
    prefix = str(row).replace(" ", ".") + "."
    return Path(tempfile.mkdtemp(dir=GCOV, prefix=prefix))


def run_in_guest(
    row: Row, tests: list[str], folder: Path, sink: Sink, deadline: Deadline
) -> str:
    place = ["--machine", row.machine, "--kernel", row.kernel]
    guest = options.parse(place + row.options)
    guest.module = [TOP / folder for folder in guest.module]
    prepare(guest)
    built = build(guest.arch, guest.make, tests) / "tests"
    for path in built.glob("*/*"):
        name = str(path.relative_to(built))
        if name in tests or not name.endswith(("_test", "_test.sh")):
            guest.copy.append(f"{path}:/tests/{name}")
    guest.copy.append(f"{folder}:/tests")
    guest.command = ["/tests/run_kselftest.sh"]
    if row.gcov:
        guest.share = gcov_folder(row)
        guest.copy.append(f"{TOP}/tests/vm/with-coverage:/with-coverage")
        guest.command.insert(0, "/with-coverage")
    sinks = {"stdout": sink, "stderr": sink}
    return boot(guest, sinks, deadline).problem()


def run_on_host(
    row: Row, tests: list[str], folder: Path, sink: Sink, deadline: Deadline
) -> str:
    built = build(HOST_ARCH, options.parse(row.options).make, tests)
    for suite in (built / "tests").iterdir():
        (folder / suite.name).symlink_to(suite)
    variables = environment() | {
        "PATH": f"{built}/bin:{os.environ['PATH']}",
        "PMUCTR_TOP": str(TOP),
        "PMUCTR_BUILD": str(built),
        "PMUCTR_PEER_PREFIX": make(HOST_ARCH, "peer-path").splitlines()[-1],
        # The runner preloads stdbuf's library, which ASan would object to.
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    if row.gcov:
        variables["GCOV_PREFIX"] = str(gcov_folder(row))
    deadline.restart()
    # The runner reopens /dev/stdout, which takes a pipe to keep lines in order.
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [folder / "run_kselftest.sh"],
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as runner,
        subprocess.Popen("cat", stdin=runner.stdout, stdout=log) as cat,
    ):
        try:
            timed_out = follow(cat, {folder / "log": sink}, deadline)
        finally:
            cat.kill()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(runner.pid, signal.SIGKILL)
    return "timed out" if timed_out else ""


def attempt(row: Row, tests: list[str], listener: Listener) -> list[str]:
    """Run tests in one go; return those that a crash kept from starting."""
    parser = Parser()
    deadline = Deadline(row.timeout)
    waiting = list(tests)

    def sink(data: bytes) -> None:
        for report in parser.feed(data):
            waiting.remove(report.name)
            listener(row, report, time.monotonic() - deadline.started)
            deadline.restart()

    run = run_on_host if row.machine == HOST else run_in_guest
    with tempfile.TemporaryDirectory(prefix="pmuctr-tests.") as name:
        install_kselftest(Path(name), tests)
        problem = run(row, tests, Path(name), sink, deadline)
    if not (problem or waiting):
        return []

    report = parser.current or Report("(guest)")
    explanation = (problem or "the runner stopped early").splitlines()
    report.lines += explanation
    report.failures.append(explanation[0].rstrip(":"))
    listener(row, report, time.monotonic() - deadline.started)
    return [t for t in waiting if t != report.name] if parser.current else []


def run_row(row: Row, listener: Listener) -> None:
    tests = row.tests
    while tests and not Deadline.cancelled:
        tests = attempt(row, tests, listener)
