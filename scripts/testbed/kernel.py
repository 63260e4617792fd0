# SPDX-License-Identifier: BSD-3-Clause
"""A guest's kernel: one of scripts/kernel's, or a user's build folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from .host import Error, cached

NAMES = (
    "5.10",
    "6.1",
    "6.12",
    "7.3",
    "trixie",
    "rt",
    "16k",
    "no-perf",
    "debug",
)

# The modules that a guest loads unless they are built in, in that order.
VIRTIO = ("virtio/virtio_ring", "virtio/virtio")
DRIVERS = {
    "arm64": (*VIRTIO, "virtio/virtio_mmio", "char/virtio_console"),
    "riscv64": (*VIRTIO, "virtio/virtio_mmio", "char/virtio_console"),
    "x86_64": (
        *VIRTIO,
        "virtio/virtio_pci_legacy_dev",
        "virtio/virtio_pci_modern_dev",
        "virtio/virtio_pci",
        "char/virtio_console",
        "../arch/x86/kernel/msr",
    ),
}
KVM_DRIVERS = (
    "../virt/lib/irqbypass",
    "char/hw_random/rng-core",
    "../arch/x86/kvm/kvm",
    "crypto/ccp/ccp",
    "../arch/x86/kvm/kvm-amd",
)
RAPL_DRIVERS = (
    "../arch/x86/events/rapl",
    "powercap/intel_rapl_common",
    "powercap/intel_rapl_msr",
)
IMAGES = {
    "arm64": "arch/arm64/boot/Image",
    "riscv64": "arch/riscv/boot/Image",
    "x86_64": "arch/x86/boot/bzImage",
}
ARCH_OPTIONS = {"arm64": "ARM64", "riscv64": "ARCH_RV64I", "x86_64": "X86_64"}

NEEDED = (
    "BINFMT_ELF BINFMT_SCRIPT BLK_DEV_INITRD DEVTMPFS FUTEX MULTIUSER "
    "PROC_FS SYSFS VIRTIO_CONSOLE"
)
NEEDED_BY_ARCH = {
    "arm64": "SERIAL_AMBA_PL011_CONSOLE VIRTIO_MMIO",
    "riscv64": "FPU RISCV_ISA_FALLBACK SERIAL_8250_CONSOLE SERIAL_OF_PLATFORM "
    "VIRTIO_MMIO",
    "x86_64": "SERIAL_8250_CONSOLE VIRTIO_PCI",
}


@dataclass
class Kernel:
    image: Path
    modules: list[Path]
    make_variable: str
    has_driver: bool = False


def enabled_options(build: Path) -> set[str]:
    if not (build / ".config").is_file():
        raise Error(
            f"'{build}' is neither a kernel's build folder (with a .config) "
            f"nor one of {', '.join(NAMES)}"
        )
    text = (build / ".config").read_text(errors="replace")
    return set(re.findall(r"^CONFIG_(\w+)=[ym]$", text, re.MULTILINE))


def default_machine(name: str) -> str:
    enabled = set() if name in ("", *NAMES) else enabled_options(Path(name))
    if ARCH_OPTIONS["riscv64"] in enabled:
        return "riscv64"
    return "intel" if ARCH_OPTIONS["x86_64"] in enabled else "arm64"


def default_name(arch: str) -> str:
    return "trixie" if arch == "riscv64" else "6.1"


def from_build(arch: str, build: Path, drivers: tuple[str, ...]) -> Kernel:
    enabled = enabled_options(build)
    if ARCH_OPTIONS[arch] not in enabled:
        raise Error(f"{build} is not an {arch} kernel: choose its --machine")
    needed = f"{NEEDED} {NEEDED_BY_ARCH[arch]}".split()
    has_driver = "PMUCTR" in enabled
    if not has_driver:
        needed.append("MODULES")
    if missing := [f"CONFIG_{o}" for o in needed if o not in enabled]:
        raise Error(
            f"to be a guest, {build} needs {', '.join(missing)}; "
            "see docs/own-kernel.md"
        )
    image = build / IMAGES[arch]
    if not image.is_file():
        raise Error(f"{image} is missing: build the kernel first")
    modules = [build / "drivers" / f"{d}.ko" for d in drivers]
    modules = [m for m in modules if m.exists()]
    return Kernel(image, modules, f"KDIR={build}", has_driver)


def find(arch: str, name: str, kvm: bool, rapl: bool) -> Kernel:
    drivers = DRIVERS[arch] + KVM_DRIVERS * kvm + RAPL_DRIVERS * rapl
    if name not in NAMES:
        return from_build(arch, Path(name).absolute(), drivers)
    folder = cached("scripts/kernel", "dir", arch, name)
    places = [folder / "modules"]
    if rapl:
        places.append(cached("scripts/kernel", "rapl", name))
    modules = [p / f"{Path(d).name}.ko" for d in drivers for p in places]
    return Kernel(
        folder / "image", [m for m in modules if m.exists()], f"KERNEL={name}"
    )
