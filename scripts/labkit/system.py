# SPDX-License-Identifier: BSD-3-Clause
"""The lab's machine: its kernel, its disks and its initramfs.

Debian's files are on a disk, which is read on demand.  pmuctr's are in the
initramfs, and the guest lays the two over each other.
"""

from pathlib import Path

from testbed import kernel, root
from testbed.host import TOP, cached, make, output
from testbed.initramfs import Initramfs
from testbed.options import Guest

# The one architecture whose PMU stock QEMU emulates.
STOCK = Guest(machine="arm64", kernel="6.1", stock=True)
GUEST_FILES = TOP / "packaging/lab/guest"

PACKAGES = """
    busybox gcc libc6-dev make nano less ncurses-base mandoc manpages-dev
    libc-bin python3 libpfm4-dev libdw1 libstdc++6
"""
# In the order of loading.
DRIVERS = """
    virtio_blk crc16 crc32c_generic mbcache jbd2 ext4 overlay qemu_fw_cfg
    netfs fscache 9pnet 9pnet_virtio 9p fat vfat nls_cp437 nls_ascii
"""
# What init needs until the disk is mounted.
EARLY = ("busybox", "ld-linux-aarch64.so.1", "libc.so.6", "libresolv.so.2")


def debian(arch: str, packages: str) -> Path:
    """Return their tree, from the release whose compiler builds pmuctr."""
    return cached(
        "scripts/debian", "--release", "host", "system", arch, *packages.split()
    )


def packages() -> Path:
    return debian("arm64", PACKAGES)


def linux() -> kernel.Kernel:
    result = kernel.find("arm64", STOCK.kernel, kvm=False, rapl=False)
    names = DRIVERS.split()
    folder = cached(
        "scripts/kernel", "drivers", "arm64", STOCK.kernel, "+".join(names)
    )
    result.modules += [folder / f"{name}.ko" for name in names]
    return result


def add_init(files: Initramfs) -> None:
    """Add the test bed's init, and tell it to run guest/start."""
    for name in ("dev", "proc", "sys", "run", "in", "debian", "home/student"):
        files.folder(name)
    files.folder("/tmp", 0o1777)
    for name in EARLY:
        for path in packages().rglob(name):
            if path.parent.name in ("bin", "lib", "aarch64-linux-gnu"):
                files.copy(str(path.relative_to(packages())), path)
    modules = linux().modules
    for module in modules:
        files.copy(f"/usr/lib/modules/{module.name}", module)
    files.copy("/init", TOP / "tests/vm/init")
    files.text("/etc/passwd", "root:x:0:0::/home/student:/bin/sh\n")
    files.text("/etc/group", root.GROUP)
    files.text(
        "/etc/vm/settings",
        f"drivers='{' '.join(module.name for module in modules)}'\n"
        f"module={root.MODULE} user=root stdin=${{lab_stdin:-terminal}}\n",
    )
    files.copy("/etc/vm/command", GUEST_FILES / "start")
    for name in ("welcome", "disk", "stock"):
        files.copy(f"/etc/lab/{name}", GUEST_FILES / name)
    files.text("/etc/nanorc", 'include "/usr/share/nano/c.nanorc"\n')


def add_pmuctr(files: Initramfs, stage: Path) -> None:
    python = "PYTHONDIR=lib/python3/dist-packages"
    make(
        "arm64",
        "install",
        f"DESTDIR={stage}",
        "PREFIX=/usr",
        "LIBDIR=lib",
        python,
    )
    make("arm64", "module")
    # The index of Debian's pages would hide one in the same folder.
    pages = stage / "usr/local/share/man"
    pages.parent.mkdir(parents=True)
    (stage / "usr/share/man").rename(pages)
    output("/usr/sbin/makewhatis", str(pages))
    files.text(
        "/etc/man.conf",
        "manpath /usr/local/share/man\nmanpath /usr/share/man\n",
    )
    files.copy("/usr", stage / "usr")
    files.copy("/usr/include/linux", TOP / "include/uapi/linux")
    files.copy("/usr/share/doc/pmuctr", TOP / "docs")
    files.copy(
        root.MODULE, TOP / f"build/arm64/module/{STOCK.kernel}/pmuctr.ko"
    )


def add_course(files: Initramfs, flags: str) -> None:
    files.copy("/usr/share/lab/course", TOP / "examples/course")
    for name in make("arm64", "lab-objects").split():
        place = name.partition("/examples/course/")[2]
        files.copy(f"/usr/share/lab/objects/{place}", TOP / name)
    script = (GUEST_FILES / "lesson").read_text().replace("@FLAGS@", flags)
    files.text("/usr/local/bin/lesson", script, 0o755)


def initramfs(stage: Path, flags: str) -> Initramfs:
    files = Initramfs()
    add_init(files)
    add_pmuctr(files, stage)
    add_course(files, flags)
    return files
