# SPDX-License-Identifier: BSD-3-Clause
"""One run of a guest, from building its files to its exit status."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import kernel, monitor, qemu, root, share
from .clock import Deadline
from .host import HOST_ARCH, Error, need
from .options import Guest

Sink = Callable[[bytes], object]

LARGEST_ROOT = 900 << 20

# How the kernel's reports begin.  A module's own pr_warn() is not one.
KERNEL_WARNING = re.compile(
    r"(^|] )WARNING:|BUG:|kernel BUG|Oops|Internal error|Kernel panic|UBSAN:"
    r"|general protection fault|: [0-9a-f]{4} \[#1\]"
    r"|Unable to handle kernel|unchecked MSR access"
    r"|NMI received for unknown|nobody cared|detected stalls?|ODEBUG:"
    r"|blocked for more than|suspected memory leaks|INFO: trying to register"
)


@dataclass
class Outcome:
    status: int | None
    timed_out: bool
    console: str
    cpus: list[str]

    def problem(self) -> str:
        """Say what went wrong with the guest itself, if anything did."""
        lines = self.console.splitlines()
        for number, line in enumerate(lines):
            if KERNEL_WARNING.search(line):
                report = lines[max(number - 3, 0) : number + 70]
                return "\n".join(["the kernel logged a warning:", *report])
        if self.status is None:
            cause = "timed out" if self.timed_out else "stopped early"
            return "\n".join(
                [f"the guest {cause}; its log ends:", *lines[-20:], *self.cpus]
            )
        return ""


def prepare(guest: Guest) -> kernel.Kernel:
    """Check the options, then fetch or build the tools and the kernel."""
    guest.machine = guest.machine or kernel.default_machine(guest.kernel)
    guest.kernel = guest.kernel or kernel.default_name(guest.arch)
    guest.check()
    cross = "riscv64" if guest.arch == "riscv64" else "cross"
    need("build", "guest", *[cross] * (guest.arch != HOST_ARCH))
    result = kernel.find(guest.arch, guest.kernel, guest.kvm, guest.rapl)
    qemu.binary(guest)
    return result


def forward_stdin(to: socket.socket) -> None:
    # The guest may end without reading it all.
    with contextlib.suppress(OSError):
        while data := os.read(0, 65536):
            to.sendall(data)
        to.shutdown(socket.SHUT_WR)


def follow(
    process: subprocess.Popen[bytes],
    sinks: dict[Path, Sink],
    deadline: Deadline,
) -> bool:
    """Pass on what QEMU writes to its files; return whether it timed out.

    Files never make the guest wait, so a slow reader changes no count.
    """
    with contextlib.ExitStack() as stack:
        files = {stack.enter_context(p.open("rb")): s for p, s in sinks.items()}
        while not deadline.passed():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
            for file, sink in files.items():
                if data := file.read():
                    sink(data)
            if process.returncode is not None:
                return False
    return True


def boot(
    guest: Guest,
    sinks: dict[str, Sink],
    deadline: Deadline,
    stdin: str = "null",
) -> Outcome:
    """Run guest.command.

    sinks take "stdout", "stderr" and "console".  stdin is "null", "port" for
    this process's own, or "terminal" for a shell on the guest's console.
    """
    linux = prepare(guest)
    files = root.assemble(guest, linux, stdin)
    size = files.size()
    if size > LARGEST_ROOT:
        raise Error(
            f"the guest's files take {size >> 20} MiB, and at most "
            f"{LARGEST_ROOT >> 20} fit: share a smaller folder"
        )
    ours, theirs = socket.socketpair()
    our_monitor, their_monitor = socket.socketpair()
    with (
        ours,
        theirs,
        our_monitor,
        their_monitor,
        tempfile.TemporaryDirectory(prefix="pmuctr-vm.") as name,
    ):
        folder = Path(name)
        sent = share.fingerprints(guest.share) if guest.share else {}
        files.write(folder / "initramfs")
        for port in (*qemu.PORTS, "console"):
            (folder / port).touch()
        terminal = stdin == "terminal"
        command = qemu.command(
            guest, linux.image, size, -1 if terminal else theirs.fileno()
        )
        if guest.verbose:
            print(shlex.join(command), file=sys.stderr)
        command += monitor.options(their_monitor)
        if stdin == "port":
            threading.Thread(
                target=forward_stdin, args=(ours,), daemon=True
            ).start()
        deadline.restart()
        # setpriv: QEMU dies with us, however we do.
        with subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *command],
            cwd=folder,
            stdin=None if terminal else subprocess.DEVNULL,
            pass_fds=[theirs.fileno(), their_monitor.fileno()],
        ) as process:
            paths = {folder / port: sink for port, sink in sinks.items()}
            try:
                timed_out = follow(process, paths, deadline)
                cpus = monitor.cpu_states(our_monitor) if timed_out else []
            finally:
                process.kill()
        status = (folder / "status").read_text().strip()
        if guest.share and status:
            share.bring_back(folder / "share", guest.share, sent)
        return Outcome(
            int(status) if status else None,
            timed_out,
            (folder / "console").read_text(errors="replace"),
            cpus,
        )
