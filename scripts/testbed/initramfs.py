# SPDX-License-Identifier: BSD-3-Clause
"""Writes the kernel's "newc" archive from files that lie all over the host.

cpio(1) would need them gathered in one tree first, and root to set owners.
"""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# As on Debian, these are links into /usr.
MERGED = ("bin", "sbin", "lib", "lib64")


@dataclass
class Entry:
    mode: int
    content: bytes | Path = b""
    mtime: int = 0


class Initramfs:
    def __init__(self) -> None:
        self.entries: dict[PurePosixPath, Entry] = {}
        for name in MERGED:
            self.folder(f"/usr/{name}")
            self.entries[PurePosixPath(name)] = Entry(
                stat.S_IFLNK | 0o777, f"usr/{name}".encode()
            )

    def add(self, name: str, entry: Entry) -> None:
        """Add an entry and its parents; it replaces any of the same name."""
        path = PurePosixPath(name.lstrip("/"))
        if path.parts and path.parts[0] in MERGED:
            path = "usr" / path
        for parent in reversed(path.parents):
            self.entries.setdefault(parent, Entry(stat.S_IFDIR | 0o755))
        self.entries[path] = entry

    def folder(self, name: str, mode: int = 0o755) -> None:
        self.add(name, Entry(stat.S_IFDIR | mode))

    def text(self, name: str, text: str, mode: int = 0o644) -> None:
        self.add(name, Entry(stat.S_IFREG | mode, os.fsencode(text)))

    def link(self, name: str, target: str) -> None:
        self.add(name, Entry(stat.S_IFLNK | 0o777, os.fsencode(target)))

    def copy(self, name: str, source: Path) -> None:
        """Add a file, link or tree.  Sockets and devices are left out."""
        status = source.lstat()
        # Whatever the host's umask, every user of the guest may read.
        mode = status.st_mode | 0o444 | (status.st_mode & 0o100) // 64 * 0o111
        mtime = min(max(int(status.st_mtime), 0), 2**32 - 1)
        if stat.S_ISLNK(mode):
            self.link(name, os.readlink(source))
        elif stat.S_ISREG(mode):
            self.add(name, Entry(mode, source, mtime))
        elif stat.S_ISDIR(mode):
            self.add(name, Entry(mode, mtime=mtime))
            for child in sorted(source.iterdir()):
                self.copy(f"{name}/{child.name}", child)

    def size(self) -> int:
        """Return the bytes that the files take in memory, once unpacked."""
        sources = (entry.content for entry in self.entries.values())
        return sum(
            s.stat().st_size + 4096 for s in sources if isinstance(s, Path)
        )

    def write(self, destination: Path) -> None:
        trailer = (PurePosixPath("TRAILER!!!"), Entry(0))
        with destination.open("wb") as archive:
            for path, entry in (*self.entries.items(), trailer):
                name = os.fsencode(path) + b"\0"
                data = entry.content
                if isinstance(data, Path):
                    data = data.read_bytes()
                # inode, mode, uid, gid, links, mtime, size, four device
                # numbers, size of the name, checksum
                fields = (0, entry.mode, 0, 0, 1, entry.mtime, len(data))
                fields_text = b"%08x" * 13 % (*fields, 0, 0, 0, 0, len(name), 0)
                for part in (b"070701" + fields_text + name, data):
                    archive.write(part)
                    archive.write(bytes(-len(part) % 4))
