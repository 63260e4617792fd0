# SPDX-License-Identifier: BSD-3-Clause
"""Brings back what a guest wrote in its copy of the shared folder."""

import hashlib
import os
import tarfile
import tempfile
from pathlib import Path

from .host import Error


def fingerprint(content: bytes, mode: int) -> bytes:
    return hashlib.sha256(content).digest() + bytes([mode & 0o100])


def fingerprints(folder: Path) -> dict[Path, bytes]:
    """Describe the files that a guest is about to get."""
    result = {}
    for path in folder.resolve().rglob("*"):
        if path.is_symlink():
            result[path] = fingerprint(os.fsencode(os.readlink(path)), 0)
        elif path.is_file():
            result[path] = fingerprint(path.read_bytes(), path.stat().st_mode)
    return result


def replace(path: Path, member: tarfile.TarInfo, content: bytes) -> None:
    """Replace a file in a single step, so that none is left half written."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".vm") as scratch:
        new = Path(scratch, "new")
        if member.issym():
            new.symlink_to(member.linkname)
        else:
            new.write_bytes(content)
            # The guest's copy of an older file was made readable to all.
            access = path.stat().st_mode if path.is_file() else member.mode
            new.chmod(access & 0o666 | member.mode & 0o111)
        new.replace(path)


def bring_back(archive: Path, folder: Path, sent: dict[Path, bytes]) -> None:
    """Write what the guest added or changed.  Nothing is ever deleted.

    A file that only the host changed meanwhile is left as it is.
    """
    folder = folder.resolve()
    with tarfile.open(archive) as tar:
        for member in tar:
            path = folder / member.name
            if member.name == ".":
                continue
            if not path.parent.resolve().is_relative_to(folder):
                raise Error(f"the guest's {member.name} lies outside {folder}")
            if member.isdir():
                path.mkdir(exist_ok=True)
                continue
            if member.issym():
                content, mode = os.fsencode(member.linkname), 0
            elif file := tar.extractfile(member):
                content, mode = file.read(), member.mode
            else:
                continue
            if sent.get(path) != fingerprint(content, mode):
                replace(path, member, content)
