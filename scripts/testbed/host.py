# SPDX-License-Identifier: BSD-3-Clause
"""The checkout, and the helpers that fill its build folder and the cache."""

import fcntl
import os
import platform
import subprocess
from functools import cache
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
GCOV = TOP / "build/gcov"
HOST_ARCH = platform.machine().replace("aarch64", "arm64")


class Error(Exception):
    """A failure whose message is meant for the user."""


def environment() -> dict[str, str]:
    """Return ours, without what an outer make would pass to an inner one."""
    outer = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "ARCH", "KERNEL", "KDIR", "V")
    return {k: v for k, v in os.environ.items() if k not in outer}


def output(*command: str) -> str:
    """Run a command at the top of the checkout, and return what it prints."""
    result = subprocess.run(
        command,
        cwd=TOP,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if result.returncode:
        raise Error(f"'{' '.join(command[:6])}' failed")
    return result.stdout.strip()


@cache
def need(*groups: str) -> None:
    """Install the host's missing packages; see scripts/packages.txt."""
    output("scripts/need", *groups)


@cache
def cached(*command: str) -> Path:
    """Return the folder that a helper fills on first use."""
    return Path(output(*command))


def make(arch: str, *arguments: str) -> str:
    """Run make, once any other guest of this checkout has done so."""
    lock = TOP / "build" / f".{arch}.lock"
    lock.parent.mkdir(exist_ok=True)
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        jobs = len(os.sched_getaffinity(0))
        return output("make", "-s", f"-j{jobs}", f"ARCH={arch}", *arguments)


def peer(arch: str) -> Path:
    """Return the prefix of Debian's own PAPI."""
    packages = ("libpapi7.0", "libpapi-dev", "papi-tools")
    return cached("scripts/debian", "unpack", arch, *packages) / "usr"


def triplet(arch: str) -> str:
    return arch.replace("arm64", "aarch64") + "-linux-gnu"
