# SPDX-License-Identifier: BSD-3-Clause
"""Runs the programs of tests/bench in a guest, and collects their figures."""

import sys

from testbed.clock import Deadline
from testbed.guest import Sink, boot, prepare
from testbed.host import Error, make
from testbed.options import Guest

# For each command and each line that it printed: the figure and, for a time,
# the PMU register reads, writes and rdpmc instructions.
Figures = dict[tuple[str, str], list[float]]

CLOCK = "cost clock"
TIMEOUT = 1800

# Debian's PAPI 7.0 makes no use of the setting; the read by hand needs it.
SCRIPT = """
run() {
	/bench/"$@" >figures && echo "@ $*" && cat figures
	rm -rf papi_hl_output*
}
access=/proc/sys/kernel/perf_user_access
[ ! -e $access ] || echo 1 >$access
"""


def parse(output: str) -> Figures:
    figures: Figures = {}
    command = ""
    for line in output.splitlines():
        name, _, rest = line.partition(" ")
        if name == "@":
            command = rest
        else:
            figures[command, name] = [float(word) for word in rest.split()]
    return figures


def measure(
    machine: str, kernel: str, peer: bool, commands: list[str]
) -> Figures:
    """A command that fails says why on stderr, and has no figures."""
    script = SCRIPT + "".join(f"run {c}\n" for c in [*commands, CLOCK])
    # One CPU, since the clock runs in the turns of all.
    guest = Guest(machine=machine, kernel=kernel, peer=peer, cpus=1)
    guest.memory = 2048 if any("000" in c for c in commands) else 512
    guest.command = ["sh", "-c", script]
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
    figures = parse(output.decode())
    [rate] = figures.get((CLOCK, "cycles-per-tick"), [0])
    if abs(rate - 1) > 0.01:
        raise Error(f"{machine}: a tick of the clock is {rate} instructions")
    return figures
