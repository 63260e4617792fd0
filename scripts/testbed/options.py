# SPDX-License-Identifier: BSD-3-Clause
"""What a guest is: the options of scripts/vm and of the test matrix."""

from __future__ import annotations

import argparse
from dataclasses import dataclass, field
from pathlib import Path

from .host import Error

MACHINES = ("arm64", "intel", "intel-hybrid", "amd", "amd-v2", "riscv64")
X86 = ("intel", "amd")

EXAMPLES = """\
examples:
  scripts/vm -- papi_avail -a
  scripts/vm --machine intel --share ~/work -- ./a.out input.txt
  scripts/vm --machine amd --peer --package linux-perf -- perf stat true
  scripts/vm --kernel ~/linux/build

The exit status is the command's, or 124 after a timeout, or 125 if the guest
failed or its kernel logged a warning."""


@dataclass
class Guest:
    machine: str = ""
    kernel: str = ""
    cpus: int = 1
    packages: int = 1
    memory: int = 512
    share: Path | None = None
    peer: bool = False
    user: str = "root"
    env: list[str] = field(default_factory=list)
    package: list[str] = field(default_factory=list)
    copy: list[str] = field(default_factory=list)
    module: list[Path] = field(default_factory=list)
    timeout: float = 0
    verbose: bool = False
    stock: bool = False
    parallel: bool = False
    caches: bool = False
    skid: int = 0
    unlike: bool = False
    acpi: bool = False
    el2: bool = False
    smt: bool = False
    cpu: str = ""
    cpu_option: list[str] = field(default_factory=list)
    qemu: list[str] = field(default_factory=list)
    no_module: bool = False
    perf_driver: bool = True
    kvm: bool = False
    rapl: bool = False
    append: list[str] = field(default_factory=list)
    make: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)

    @property
    def arch(self) -> str:
        return "x86_64" if self.machine.startswith(X86) else self.machine

    @property
    def loads_module(self) -> bool:
        return not (self.peer or self.no_module)

    def check(self) -> None:
        if self.share and not self.share.is_dir():
            raise Error(f"--share: {self.share} is not a folder")
        for folder in self.module:
            if not (folder / "Kbuild").is_file():
                raise Error(f"--module: {folder} has no file Kbuild")
        if not 1 <= self.cpus <= 8:
            raise Error("--cpus must be from 1 to 8")
        if self.arch != "arm64" and (self.acpi or self.el2):
            raise Error("--acpi and --el2 are for --machine arm64")
        if self.smt and (self.arch != "arm64" or self.cpus % 2):
            raise Error("--smt is for --machine arm64, with even --cpus")
        if self.packages < 1 or self.cpus % self.packages:
            raise Error("--cpus must be a multiple of --packages")
        if self.arch != "x86_64" and (self.packages > 1 or self.rapl):
            raise Error("--packages and --rapl are for Intel and AMD machines")
        if self.caches and (self.stock or self.parallel):
            raise Error("--caches does not work with --stock or --parallel")
        if self.kvm and not self.machine.startswith("amd"):
            raise Error("--kvm is for AMD machines; on arm64, --el2 has KVM")
        if self.arch == "riscv64" and (self.stock or self.peer or self.caches):
            raise Error("riscv64 has no --stock, --peer or --caches")
        if self.stock and (self.skid or self.unlike):
            raise Error("--skid and --unlike do not work with --stock")
        if self.stock and self.arch != "arm64" and self.loads_module:
            raise Error(
                "stock QEMU has no x86 PMU: drop --stock, or add --no-module"
            )


def assignment(text: str) -> str:
    name, equals, _ = text.partition("=")
    if not (equals and name.isascii() and name.isidentifier()):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return text


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="scripts/vm",
        usage="%(prog)s [OPTION...] [-- COMMAND [ARGUMENT...]]",
        description="Run a command, or a shell, in a guest with an emulated "
        "PMU and pmuctr ready.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    # fmt: off
    add = result.add_argument
    add("--machine", choices=MACHINES, help="default: arm64")
    add("--kernel", metavar="NAME|DIR",
        help="5.10, 6.1 (default), 6.12, 7.3, trixie, rt, 16k, no-perf, "
        "debug or a build folder; on riscv64 trixie (default), 7.3 or no-perf")
    add("--cpus", type=int, metavar="N", help="default: 1")
    add("--memory", type=int, metavar="MIB",
        help="beyond what the files take; default: 512")
    add("--share", type=Path, metavar="DIR",
        help="run in a copy of DIR, and bring back the files written")
    add("--peer", action="store_true",
        help="Debian's PAPI on perf_event instead of pmuctr")
    add("--user", choices=("root", "member", "outsider"),
        help="run as root (default), or in or outside the group pmuctr")
    add("--env", action="append", type=assignment, metavar="NAME=VALUE",
        help="set a variable for the command")
    add("--package", action="append", metavar="NAME",
        help="add a Debian package and the libraries that it needs")
    add("--copy", action="append", metavar="HOST:GUEST",
        help="add a file or folder at the path GUEST")
    add("--module", action="append", type=Path, metavar="DIR",
        help="build DIR's kernel modules, and put them in /usr/lib/modules")
    add("--timeout", type=float, metavar="SECONDS",
        help="stop the guest after this long; default: never")
    add("--verbose", action="store_true",
        help="show QEMU's arguments and the kernel's log")

    add = result.add_argument_group("the emulated hardware").add_argument
    add("--stock", action="store_true",
        help="Debian's QEMU, not the project's: no build, and no x86 PMU")
    add("--parallel", action="store_true",
        help="run CPUs truly at once; time no longer counts instructions")
    add("--caches", action="store_true",
        help="model caches, TLBs, a branch predictor and their stalls")
    add("--skid", type=int, metavar="N",
        help="delay overflow interrupts by N instructions")
    add("--unlike", action="store_true",
        help="give odd CPUs another number of counters")
    add("--acpi", action="store_true", help="arm64: boot by UEFI, with ACPI")
    add("--el2", action="store_true",
        help="arm64: the newest CPU, with the kernel at EL2")
    add("--smt", action="store_true",
        help="arm64: each two CPUs are the threads of one core")
    add("--packages", type=int, metavar="N",
        help="x86: divide the CPUs among N processor packages")
    add("--cpu", metavar="MODEL", help="another of QEMU's CPU models")
    add("--cpu-option", action="append", metavar="NAME=VALUE",
        help="add a property to QEMU's -cpu")
    add("--qemu", action="append", metavar="ARGUMENT",
        help="pass an argument to QEMU, as in --qemu=-s")

    add = result.add_argument_group("the guest's software").add_argument
    add("--no-module", action="store_true",
        help="leave the module, $PMUCTR_MODULE, unloaded")
    add("--perf-driver", action=argparse.BooleanOptionalAction,
        help="arm64, riscv64: let the kernel's own PMU driver start "
        "(default), or not")
    add("--kvm", action="store_true",
        help="AMD: load KVM, so that the guest can have guests; see also --el2")
    add("--rapl", action="store_true",
        help="x86: load the kernel's energy drivers, of perf and powercap")
    add("--append", action="append", metavar="TEXT",
        help="add to the kernel's command line")
    add("--make", action="append", type=assignment, metavar="NAME=VALUE",
        help="build pmuctr with this variable, as in BUILD=build/asan")
    # fmt: on
    result.add_argument("command", nargs="*", help=argparse.SUPPRESS)
    return result


def parse(arguments: list[str]) -> Guest:
    # argparse would drop a second "--", which belongs to the command.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    guest = parser().parse_args(arguments[:end], Guest())
    guest.command += arguments[end + 1 :]
    return guest
