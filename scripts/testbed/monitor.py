# SPDX-License-Identifier: BSD-3-Clause
"""Asks QEMU what the CPUs of a guest that has timed out are doing."""

import re
import socket

PATIENCE = 5
PROMPT = b"(qemu) "
PLACE = re.compile(r"^(?:[RE]IP=.*\S| PC=\w+|PSTATE=.*\S)", re.MULTILINE)


def options(theirs: socket.socket) -> list[str]:
    device = f"socket,id=monitor,fd={theirs.fileno()}"
    return ["-chardev", device, "-mon", "monitor"]


def answer(monitor: socket.socket) -> str:
    text = b""
    while not text.endswith(PROMPT) and (data := monitor.recv(65536)):
        text += data
    return text.decode(errors="replace")


def cpu_states(monitor: socket.socket) -> list[str]:
    """Return a line for each CPU, with its program counter and its flags."""
    monitor.settimeout(PATIENCE)
    try:
        answer(monitor)
        monitor.sendall(b"info registers -a\n")
        cpus = answer(monitor).split("CPU#")[1:]
    except OSError:
        return ["QEMU itself does not answer"]
    return [
        f"CPU {number}: " + " ".join(map(str.strip, PLACE.findall(registers)))
        for number, registers in enumerate(cpus)
    ]
