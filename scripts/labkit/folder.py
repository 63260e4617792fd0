# SPDX-License-Identifier: BSD-3-Clause
"""What the lab's folder holds.  It has no links, which Windows would lose."""

import gzip
import re
import shutil
from pathlib import Path

from testbed import qemu
from testbed.host import HOST_ARCH, TOP, Error, cached, make, output, triplet
from testbed.options import Guest

from . import system

TEMPLATES = TOP / "packaging/lab"
EMULATOR_LIBRARIES = "libglib2.0-0 libpixman-1-0 libfdt1 libcap-ng0 zlib1g"

WINDOWS = (
    "qemu-system-aarch64 -nodefaults -no-reboot -display none "
    f"-cpu {qemu.cpu(system.STOCK)} "
    "-readconfig system/machine.cfg -readconfig system/disk.cfg "
    "-chardev ringbuf,id=status "
    "-chardev stdio,id=console,signal=off -serial chardev:console"
)


def add_templates(lab: Path, own: Guest, version: str) -> None:
    values = {
        "VERSION": version,
        "HOST": HOST_ARCH,
        "WINDOWS": WINDOWS,
        "STOCK": (system.GUEST_FILES / "stock").read_text(),
        "STOCK_CPU": qemu.cpu(system.STOCK),
        "OWN_CPU": qemu.cpu(own),
        "ARGUMENTS": qemu.boot_arguments(system.STOCK) + " loglevel=3",
    }
    for name in (
        "run",
        "run.cmd",
        "README.txt",
        "system/machine.cfg",
        "system/disk.cfg",
    ):
        source = TEMPLATES / Path(name).name
        text = re.sub(r"@(\w+)@", lambda m: values[m[1]], source.read_text())
        if source.suffix == ".cmd":
            text = text.replace("\n", "\r\n")
        (lab / name).write_text(text)
        shutil.copymode(source, lab / name)


def add_system(folder: Path, stage: Path, flags: str) -> None:
    disks = cached("packaging/lab/make-disks", str(system.packages()))
    for disk in disks.glob("*.qcow2"):
        shutil.copy(disk, folder)
    shutil.copy(system.linux().image, folder / "kernel")
    system.initramfs(stage, flags).write(folder / "initramfs")


def add_emulator(folder: Path, own: Guest) -> None:
    """Add the project's QEMU with all its libraries, and their loader."""
    tree = system.debian(HOST_ARCH, EMULATOR_LIBRARIES)
    places = [tree / top / triplet(HOST_ARCH) for top in ("usr/lib", "lib")]
    loader = next(p for place in places for p in place.glob("ld-linux*"))
    program = qemu.binary(own)
    path = ":".join(map(str, places))
    listing = output(str(loader), "--library-path", path, "--list", program)
    for name, found in re.findall(r"^\s*(lib\S+) => (\S+)", listing, re.M):
        if not Path(found).is_relative_to(tree):
            raise Error(f"add the package of {name} to EMULATOR_LIBRARIES")
        shutil.copy(found, folder / name)
    shutil.copy(loader, folder / "ld.so")
    shutil.copy(program, folder)


def add_manual(folder: Path) -> None:
    """Add the manual as web pages, and the files to which it links."""
    for name in ("docs", "examples", "include", "kmod"):
        shutil.copytree(TOP / name, folder / name)
    shutil.copy(TOP / "CHANGELOG.md", folder)
    # Debian's Python has the package, which another on the PATH may lack.
    output("/usr/bin/python3", str(TEMPLATES / "to-html"), str(folder))


def source_of(changelog: str) -> str:
    """Return the line of sources.txt for one of Debian 12's changelogs."""
    name, version = changelog.split()[:2]
    return f"bookworm {name}={version.strip('()')}"


def add_licences(folder: Path) -> None:
    shutil.copy(TEMPLATES / "licences.txt", folder / "README.txt")
    shutil.copy(TOP / make(HOST_ARCH, "dist"), folder)
    shutil.copytree(
        "/usr/share/common-licenses", folder / "debian/common-licenses"
    )
    trees = (system.packages(), system.debian(HOST_ARCH, EMULATOR_LIBRARIES))
    linux = next(system.linux().image.parent.glob("usr/share/doc/*-common"))
    emulator = cached("tests/emulator/build").parent / "debian/source/debian"

    notices = {"linux": linux, "qemu": emulator}
    sources = {
        source_of(
            gzip.decompress(
                (linux / "changelog.Debian.gz").read_bytes()
            ).decode()
        ),
        source_of((emulator / "changelog").read_text()),
    }
    for tree in trees:
        notices |= {p.name: p for p in tree.glob("usr/share/doc/*")}
        sources.update((tree / ".sources").read_text().splitlines())
    for name, place in notices.items():
        if (place / "copyright").exists():
            shutil.copy(place / "copyright", folder / f"debian/{name}.txt")
    (folder / "sources.txt").write_text("\n".join(sorted(sources)) + "\n")


def fill(
    lab: Path, scratch: Path, own: Guest, version: str, flags: str
) -> None:
    for name in ("system", "emulator", "manual", "licences"):
        (lab / name).mkdir(parents=True)
    add_system(lab / "system", scratch / "stage", flags)
    add_emulator(lab / "emulator", own)
    add_manual(lab / "manual")
    add_licences(lab / "licences")
    add_templates(lab, own, version)
