# SPDX-License-Identifier: GPL-2.0
"""Makes sample files from a script, with no module and no perf.

As a program it reads the script from stdin and writes the file that it is
given.  Each line is a method of SampleFile and its arguments.
"""

import platform
import re
import shlex
import struct
import subprocess
import sys
from pathlib import Path

MMAP, LOST, COMM, THROTTLE, FORK, SAMPLE, MMAP2 = 1, 2, 3, 5, 7, 9, 10
FINISHED_ROUND = 68
KERNEL, USER, EXEC, HAS_BUILD_ID = 1, 2, 1 << 13, 1 << 14
# IP, TID, TIME, CALLCHAIN, PERIOD and IDENTIFIER.
SAMPLE_TYPE = 0x10127
SAMPLE_ID_ALL = 1 << 18
CONTEXT_KERNEL, CONTEXT_USER = 2**64 - 128, 2**64 - 512
ATTR_SIZE, HEADER_SIZE = 112, 104
ARCH, EVENT_NAMES = 6, 12
KERNEL_START = 0xFFFFFFFF81000000
# A mapping's size, and the distance from one to the next.
SPAN = 1 << 24


def words(*values: int) -> bytes:
    return struct.pack(f"{len(values)}Q", *values)


def padded(text: str) -> bytes:
    raw = text.encode(errors="surrogateescape")
    return raw + bytes(8 - len(raw) % 8)


def string(text: str) -> bytes:
    return struct.pack("I", len(padded(text))) + padded(text)


def record(kind: int, misc: int, body: bytes) -> bytes:
    return struct.pack("IHH", kind, misc, 8 + len(body)) + body


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True, errors="replace")


class SampleFile:
    """Each record is a nanosecond after the last, unless at() intervenes."""

    def __init__(self) -> None:
        self.events: list[str] = []
        self.data = bytearray()
        self.time = 1000
        self.pid = self.tid = 100
        self.base = 0
        self.functions: dict[str, range] = {}

    def event(self, name: str) -> None:
        """The samples that follow are of this one."""
        self.events.append(name)

    def at(self, time: str) -> None:
        self.time = int(time)

    def task(self, pid: str, tid: str) -> None:
        self.pid, self.tid = int(pid), int(tid)

    def ids(self) -> bytes:
        return struct.pack("II", self.pid, self.tid)

    def add(self, kind: int, misc: int, body: bytes) -> None:
        self.time += 1
        self.data += record(kind, misc, body + self.ids() + words(self.time, 0))

    def name(self, name: str) -> None:
        self.add(COMM, 0, self.ids() + padded(name))

    def execute(self, name: str) -> None:
        self.add(COMM, EXEC, self.ids() + padded(name))

    def fork(self, pid: str, tid: str) -> None:
        ids = struct.pack("4I", int(pid), self.pid, int(tid), self.tid)
        self.add(FORK, 0, ids + words(self.time))
        self.task(pid, tid)

    def lose(self, count: str) -> None:
        self.add(LOST, 0, words(1, int(count)))

    def throttle(self) -> None:
        self.add(THROTTLE, 0, words(self.time, 1, 1))

    def map(self, path: str, place: str = "1") -> None:
        """Maps all of a binary whose addresses are its offsets."""
        self.base = int(place) * SPAN
        notes = output_of("readelf", "-n", path)
        found = re.search(r"Build ID: (\w+)", notes)
        build_id = bytes.fromhex(found[1] if found else "")
        self.add(
            MMAP2,
            USER | (HAS_BUILD_ID if found else 0),
            self.ids()
            + words(self.base, SPAN, 0)
            + struct.pack("B3x20sII", len(build_id), build_id, 5, 2)
            + padded(str(Path(path).resolve())),
        )
        self.learn(path)

    def learn(self, path: str) -> None:
        """Takes the places of functions from a binary, for the last mapping."""
        listing = output_of("nm", "--synthetic", "-S", path)
        for start, size, name in re.findall(
            r"^(\w{16}) (?:(\w{16}) )?[tTwW] (.+)$", listing, re.MULTILINE
        ):
            first = self.base + int(start, 16)
            self.functions[name] = range(first, first + int(size or "8", 16))

    def map_kernel(self, name: str, offset: str) -> None:
        start = KERNEL_START + int(offset, 0)
        body = struct.pack("iI", -1, 0) + words(start, 0x1000, start)
        self.add(MMAP, KERNEL, body + padded(name))

    def add_sample(self, period: int, misc: int, chain: list[int]) -> None:
        self.time += 1
        body = words(len(self.events), chain[1]) + self.ids()
        body += words(self.time, period, len(chain), *chain)
        self.data += record(SAMPLE, misc, body)

    def middle(self, function: str) -> int:
        """An address past the prologue, and before the epilogue."""
        return self.functions[function][len(self.functions[function]) // 2]

    def sample(self, period: str, *stack: str) -> None:
        """The stack begins with the outermost function. &NAME points to one."""
        chain = [
            self.functions[name[1:]].start
            if name[0] == "&"
            else self.middle(name)
            for name in reversed(stack)
        ]
        self.add_sample(int(period), USER, [CONTEXT_USER, *chain])

    def sweep(self, function: str) -> None:
        """A sample at each byte."""
        for address in self.functions[function]:
            self.add_sample(1, USER, [CONTEXT_USER, address])

    def sample_kernel(self, period: str, offset: str) -> None:
        address = KERNEL_START + int(offset, 0)
        self.add_sample(int(period), KERNEL, [CONTEXT_KERNEL, address])

    def attr(self) -> bytes:
        fields = (1, ATTR_SIZE, 0, 1000, SAMPLE_TYPE, 0, SAMPLE_ID_ALL)
        return struct.pack("II5Q", *fields).ljust(ATTR_SIZE, b"\0")

    def beginning(self, data_size: int) -> bytes:
        count, entry = len(self.events), ATTR_SIZE + 16
        attrs = HEADER_SIZE + 8 * count
        head = b"PERFILE2" + words(HEADER_SIZE, entry, attrs, count * entry)
        head += words(attrs + count * entry, data_size, 0, 0)
        head += words(1 << ARCH | 1 << EVENT_NAMES, 0, 0, 0)
        head += words(*range(1, count + 1))
        for index in range(count):
            head += self.attr() + words(HEADER_SIZE + 8 * index, 8)
        return head

    def ending(self, offset: int) -> bytes:
        arch = string(platform.machine())
        names = struct.pack("II", len(self.events), ATTR_SIZE)
        for index, name in enumerate(self.events):
            names += self.attr() + struct.pack("I", 1)
            names += string(name) + words(index + 1)
        first = offset + 32
        table = words(first, len(arch), first + len(arch), len(names))
        return table + arch + names

    def save(self, path: Path) -> None:
        start = self.beginning(len(self.data)) + self.data
        path.write_bytes(start + self.ending(len(start)))


if __name__ == "__main__":
    file = SampleFile()
    script = sys.stdin.buffer.read().decode(errors="surrogateescape")
    for line in filter(None, map(shlex.split, script.split("\n"))):
        getattr(file, line[0])(*line[1:])
    file.save(Path(sys.argv[1]))
