# SPDX-License-Identifier: BSD-3-Clause
"""What a guest's root file system holds."""

import re
import shlex
from pathlib import Path

from . import qemu
from .host import TOP, Error, cached, make, peer, triplet
from .initramfs import Initramfs
from .kernel import Kernel
from .options import Guest

# Enough to run pmuctr, and C, C++, Fortran and OpenMP programs.
RUN_TIME = ("libpfm4", "libdw1", "libstdc++6", "libgfortran5", "libgomp1")
MODULE = "/usr/lib/modules/pmuctr.ko"

PASSWD = """\
root:x:0:0::/root:/bin/sh
member:x:1000:1000::/tmp:/bin/sh
outsider:x:1001:1001::/tmp:/bin/sh
"""
GROUP = """\
root:x:0:
pmuctr:x:900:member
member:x:1000:
outsider:x:1001:
"""


def add_packages(
    root: Initramfs, arch: str, *packages: str, release: str = "bookworm"
) -> None:
    # Unlike a program in C, Python needs more than shared libraries.
    python = any(name.startswith("python3") for name in packages)
    kind = "python" if python else "runtime"
    tree = cached("scripts/debian", "--release", release, kind, arch, *packages)
    for folder in sorted(tree.glob("[!.]*/")):
        root.copy(folder.name, folder)


def add_debian(root: Initramfs, arch: str, packages: list[str]) -> None:
    add_packages(root, arch, "busybox")
    if packages:
        add_packages(root, arch, *packages)
    # Last, in place of older ones: what the host compiles needs its release's.
    sanitizers = [p for p in packages if re.fullmatch(r"lib\w+san\d+", p)]
    add_packages(root, arch, *RUN_TIME, *sanitizers, release="host")


def add_peer(root: Initramfs, arch: str, prefix: str) -> None:
    root.copy(f"{prefix}/bin", peer(arch) / "bin")
    library = peer(arch) / "lib" / triplet(arch) / "libpapi.so.7.0"
    root.copy(f"{prefix}/lib/libpapi.so.7.0", library.resolve())
    root.link(f"{prefix}/lib/libpapi.so", "libpapi.so.7.0")
    # papi_native_avail links this too.
    sde = cached("scripts/debian", "unpack", arch, "libsde1") / "usr/lib"
    library = sde / triplet(arch) / "libsde.so.1"
    root.copy(f"{prefix}/lib/libsde.so.1", library.resolve())


def add_built(
    root: Initramfs, guest: Guest, kernel: Kernel, *goal: str
) -> None:
    listing = make(guest.arch, kernel.make_variable, *guest.make, *goal)
    for folder, name in re.findall(
        r"^(/usr/\S+) (\S+)$", listing, re.MULTILINE
    ):
        root.copy(f"{folder}/{Path(name).name}", TOP / name)


def add_copy(root: Initramfs, argument: str) -> None:
    source, _, name = argument.rpartition(":")
    if not (source and name.startswith("/") and Path(source).exists()):
        raise Error(
            f"--copy {argument}: give an existing HOST path and :/GUEST"
        )
    root.copy(name, Path(source).resolve())


def environment(guest: Guest) -> list[str]:
    """Return the variables that tell tests where they are running."""
    return [
        f"PMUCTR_MACHINE={guest.machine}",
        f"PMUCTR_KERNEL={guest.kernel}",
        f"PMUCTR_CPU={qemu.cpu(guest)}",
        f"PMUCTR_MODULE={MODULE}",
        f"PMUCTR_ICOUNT={not guest.parallel:d}",
        f"PMUCTR_STOCK={guest.stock:d}",
        f"PMUCTR_SMT={guest.smt:d}",
        f"PMUCTR_CACHES={guest.caches:d}",
        f"PMUCTR_SKID={guest.skid}",
        f"PMUCTR_UNLIKE={guest.unlike or guest.machine == 'intel-hybrid':d}",
        "PMUCTR_PEER=/opt/peer",
        *guest.env,
    ]


def add_job(root: Initramfs, guest: Guest, kernel: Kernel, stdin: str) -> None:
    """Tell tests/vm/init what to do.  All of the user's text is quoted."""
    loads_module = guest.loads_module and not kernel.has_driver
    settings = {
        "drivers": " ".join(module.name for module in kernel.modules),
        "module": MODULE if loads_module else "",
        "user": guest.user,
        "stdin": stdin,
    }
    root.text(
        "/etc/vm/settings",
        "".join(f"{k}={shlex.quote(v)}\n" for k, v in settings.items()),
    )
    root.text(
        "/etc/vm/command",
        "export PATH=/usr/local/bin:/usr/bin:/usr/sbin\n"
        f"export {shlex.join(environment(guest))}\n"
        f"cd {'/share' if guest.share else '/tmp'}\n"
        f"exec {shlex.join(guest.command or ['sh'])}\n",
    )


def assemble(guest: Guest, kernel: Kernel, stdin: str) -> Initramfs:
    root = Initramfs()
    for name in ("/dev", "/proc", "/sys", "/root", "/run", "/usr/local/bin"):
        root.folder(name)
    root.folder("/tmp", 0o1777)
    root.text("/etc/passwd", PASSWD)
    root.text("/etc/group", GROUP)
    root.text("/etc/hosts", "127.0.0.1 localhost guest\n")
    add_debian(root, guest.arch, sorted(set(guest.package)))
    root.copy("/init", TOP / "tests/vm/init")
    root.copy("/usr/bin/as-user", TOP / "tests/vm/as-user")
    for module in kernel.modules:
        root.copy(f"/usr/lib/modules/{module.name}", module)
    # Debian has no PAPI for riscv64.
    if guest.arch != "riscv64":
        add_peer(root, guest.arch, "/opt/peer")
    if guest.peer:
        add_peer(root, guest.arch, "/usr")
    else:
        add_built(root, guest, kernel, "guest-files")
    for folder in guest.module:
        client = f"CLIENT={folder.resolve()}"
        add_built(root, guest, kernel, client, "client-files")
    for argument in guest.copy:
        add_copy(root, argument)
    if guest.share:
        root.copy("/share", guest.share.resolve())
    add_job(root, guest, kernel, stdin)
    return root
