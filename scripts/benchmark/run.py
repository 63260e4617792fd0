# SPDX-License-Identifier: BSD-3-Clause
"""Runs the programs of tests/bench in a guest, and collects their figures."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field

from testbed.clock import Deadline
from testbed.guest import Sink, boot, prepare
from testbed.host import TOP, Error, make
from testbed.options import Guest

from .model import Model
from .rows import BY_HAND


@dataclass
class Figure:
    value: float
    # For a cost: the register accesses and system calls, as in costs.ini.
    tallies: dict[str, float] = field(default_factory=dict)
    # For a cost whose system calls have been counted.
    cycles: float | None = None


# For each command, and each line that it printed.
Figures = dict[tuple[str, str], Figure]


@dataclass
class Job:
    commands: list[str]
    # Those of the commands whose costs are wanted in modelled cycles too.
    modelled: list[str]
    packages: list[str]
    modules: set[str]


CLOCK = "cost clock"
TIMEOUT = 1800
SYSTEM_CALL = "system-call"
SECOND_PASS = "@@ traced\n"

# Debian's PAPI 7.0 makes no use of perf_user_access; the read by hand needs it.
SCRIPT = """
PATH=/bench:$PATH
run() {
	"$@" >figures && echo "@ $*" && cat figures &&
		grep -q = figures && echo "$*" >>costs
	rm -rf papi_hl_output*
}
run_again() {
	! grep -qsxF "$*" costs || run "$@"
}
unwatched() {
	watchdog=/proc/sys/kernel/nmi_watchdog
	[ "$(cat $watchdog 2>/dev/null)" = 1 ] || { "$@"; return; }
	echo 0 >$watchdog
	"$@"
	status=$?
	echo 1 >$watchdog
	return $status
}
with_debugfs() {
	mount -t debugfs debug /sys/kernel/debug
	"$@"
	status=$?
	umount /sys/kernel/debug
	return $status
}
access=/proc/sys/kernel/perf_user_access
[ ! -e $access ] || echo 1 >$access
"""

# At each init of Debian's PAPI, libpfm4 would list every tracepoint, which
# takes longer to emulate than most cases do.
HIDE_DEBUGFS = "[ ! -d /sys/kernel/debug ] || umount /sys/kernel/debug\n"

# The tracepoint makes each system call dearer, so it has a pass of its own.
TRACE = f"""
tracing=/sys/kernel/tracing
[ ! -d $tracing ] || mount -t tracefs trace $tracing
[ -e $tracing/events/raw_syscalls ] || exit 0
echo 1 >$tracing/events/raw_syscalls/sys_enter/enable
export BENCH_TRACE_STATS=$tracing/per_cpu/cpu0/stats
echo {SECOND_PASS}"""


def parse(output: str) -> Figures:
    figures: Figures = {}
    command = ""
    for line in output.splitlines():
        name, _, rest = line.partition(" ")
        if name == "@":
            command = rest
            continue
        value, *words = rest.split()
        pairs = (word.split("=") for word in words)
        tallies = {kind: float(count) for kind, count in pairs}
        figures[command, name] = Figure(float(value), tallies)
    return figures


def combine(output: str, model: Model) -> Figures:
    """The second pass gives the system calls, and the first all else."""
    first, _, second = output.partition(SECOND_PASS)
    figures = parse(first)
    for key, traced in parse(second).items():
        figure = figures[key]
        if figure.tallies:
            figure.tallies[SYSTEM_CALL] = traced.tallies[SYSTEM_CALL]
            figure.cycles = model.cycles(figure.value, figure.tallies)
    return figures


def script(job: Job, peer: bool) -> str:
    text = SCRIPT + HIDE_DEBUGFS * peer
    text += "".join(f"run {c}\n" for c in [*job.commands, CLOCK])
    if job.modelled:
        text += TRACE + "".join(f"run_again {c}\n" for c in job.modelled)
    return text


def measure(machine: str, kernel: str, peer: bool, job: Job) -> Figures:
    """A command that fails says why on stderr, and has no figures."""
    model = Model(machine)
    # One CPU, since the clock runs in the turns of all.
    guest = Guest(machine=machine, kernel=kernel, cpus=1)
    guest.peer = peer and machine != BY_HAND
    guest.memory = 2048 if any("000" in c for c in job.commands) else 512
    guest.command = ["sh", "-c", script(job, peer)]
    guest.package = job.packages
    guest.module = [TOP / folder for folder in sorted(job.modules)]
    prepare(guest)
    programs = make(guest.arch, "bench-path").splitlines()[-1]
    guest.copy = [f"{programs}:/bench"]
    output = bytearray()
    sinks: dict[str, Sink] = {
        "stdout": output.extend,
        "stderr": sys.stderr.buffer.write,
    }
    if problem := boot(guest, sinks, Deadline(TIMEOUT)).problem():
        raise Error(f"{machine}: {problem}")
    figures = combine(output.decode(), model)
    rate = figures.get((CLOCK, "cycles-per-tick"), Figure(0)).value
    if abs(rate - 1) > 0.01:
        raise Error(f"{machine}: a tick of the clock is {rate} instructions")
    return figures
