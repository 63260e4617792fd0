# SPDX-License-Identifier: BSD-3-Clause
"""QEMU's command line, and the kernel's."""

import time
from pathlib import Path

from .host import cached, need
from .kernel import NAMES
from .options import Guest

CPUS = {
    "arm64": "cortex-a57",
    "intel": "Skylake-Server,check=off",
    "intel-hybrid": "Skylake-Client,check=off,model=151,level=0x1a",
    "amd": "EPYC-Rome,check=off",
    "amd-v2": "EPYC-Milan,check=off,model=17,xlevel=0x80000022",
    # With the ids of a SiFive P650.
    "riscv64": "rv64,sscofpmf=on,mvendorid=0x489,marchid=0x8000000000000208",
}
PMU_OPTIONS = {"intel-hybrid": ["pmu-hybrid=on"], "amd-v2": ["pmu-version=2"]}
# perf assumes that every x86 CPU has at least the counters of the first.
ODD_COUNTERS = {"arm64": 3, "riscv64": 4, "x86_64": 6}

# tests/vm/init knows the guest's ports by their numbers, from 1.
PORTS = ("stdin", "stdout", "stderr", "share", "status")

# Start-up work of Debian's kernels that is slow when emulated, and that no
# guest uses: self-tests and keys, enum names for trace events, and the users
# of BTF, whose first would parse all of it.
SLOW_INITCALLS = """
    blake2s_mod_init crypto_kdf108_init jent_mod_init
    load_system_certificate_list

    trace_eval_init trace_eval_sync

    bpf_dummy_struct_ops_init bpf_fs_kfuncs_init bpf_key_sig_kfuncs_init
    bpf_kfunc_init bpf_kprobe_multi_kfuncs_init bpf_map_iter_init
    bpf_prog_test_run_init bpf_rstat_kfunc_init bpf_tcp_ca_kfunc_init
    btf_module_init cpumask_kfunc_init crypto_kfunc_init cubictcp_register
    hid_bpf_init hid_bpf_struct_ops_init init_subsystem kfunc_init scx_init
    xdp_metadata_init
"""
PMU_INITCALLS = {
    "arm64": ["armv8_pmu_driver_init", "arm_pmu_acpi_init"],
    "riscv64": ["pmu_sbi_devinit"],
}


def binary(guest: Guest) -> str:
    name = "qemu-system-" + guest.arch.replace("arm64", "aarch64")
    if guest.stock:
        need(f"qemu-{guest.arch}")
        return name
    need("emulator")
    if guest.arch == "riscv64":
        return str(cached("tests/emulator/build", guest.arch) / name)
    return str(cached("tests/emulator/build") / name)


def cpu(guest: Guest) -> str:
    model = CPUS[guest.machine]
    if guest.el2:
        # QEMU's own pointer authentication algorithm is the fast one.
        model = "max,pauth-impdef=on"
    elif guest.kernel == "16k":
        # The Cortex-A57 has no 16K pages.
        model = "neoverse-n1"
    options = [guest.cpu or model]
    if not guest.stock and guest.arch != "riscv64":
        options += ["pmu=on", *PMU_OPTIONS.get(guest.machine, [])]
    if guest.caches:
        options.append("pmu-caches=on")
    if guest.skid:
        options.append(f"pmu-skid={guest.skid}")
    if guest.unlike and guest.machine != "intel-hybrid":
        options.append(f"pmu-odd-counters={ODD_COUNTERS[guest.arch]}")
    return ",".join(options + guest.cpu_option)


def board(guest: Guest) -> list[str]:
    if guest.arch == "x86_64":
        return [
            *("-M", "pc", "-global", "PIIX4_PM.disable_s3=0"),
            *("-device", "virtio-serial-pci,max_ports=6,ioeventfd=off"),
        ]
    result = ["-device", "virtio-serial-device,max_ports=6"]
    if guest.arch == "riscv64":
        tree = cached("scripts/debian", "unpack", guest.arch, "opensbi")
        firmware = next(tree.glob("usr/lib/*/opensbi/generic/fw_dynamic.bin"))
        return [*result, "-M", "virt", "-bios", str(firmware)]
    result += ["-M", "virt,gic-version=3" + ",virtualization=on" * guest.el2]
    if guest.acpi:
        tree = cached("scripts/debian", "unpack", "arm64", "qemu-efi-aarch64")
        firmware = tree / "usr/share/qemu-efi-aarch64/QEMU_EFI.fd"
        result += ["-bios", str(firmware)]
    return result


def boot_arguments(guest: Guest) -> str:
    skipped = SLOW_INITCALLS.split() if guest.kernel in NAMES else []
    words = ["panic=-1", "cryptomgr.notests", "nokaslr", "audit=0"]
    words.append("loglevel=7" if guest.verbose else "loglevel=5")
    if guest.arch == "x86_64":
        words += ["console=ttyS0", "tsc=reliable"]
        if guest.kernel == "debug":
            # Checked, ACPI's loop that routes interrupts runs past its timeout.
            words.append("pci=noacpi")
    else:
        words.append(
            "console=tty" + ("AMA0" if guest.arch == "arm64" else "S0")
        )
        if not guest.perf_driver:
            skipped += PMU_INITCALLS[guest.arch]
    if guest.acpi:
        words.append("acpi=force")
    # The kernel adds up repeated lists, so --append can extend this one.
    if skipped:
        words.append("initcall_blacklist=" + ",".join(skipped))
    return " ".join(words + guest.append)


def command(guest: Guest, image: Path, size: int, stdin: int) -> list[str]:
    """Return QEMU's arguments, for a run in the folder of the guest's files.

    size is that of the root file system.  stdin is a socket to read from,
    or -1 for a shell on the terminal.
    """
    interactive = stdin < 0
    # The archive and its unpacked files are in memory together, and the
    # files may take only half of it.
    memory = guest.memory + 3 * size // 2**26 * 64
    # A fixed date makes runs repeat, but shared files need the real one.
    date = (
        time.strftime("%FT%T", time.gmtime()) if guest.share else "2024-01-01"
    )
    result = [binary(guest), "-nodefaults", "-no-user-config", "-no-reboot"]
    result += ["-nic", "none", "-display", "none", *board(guest)]
    result += ["-cpu", cpu(guest), "-m", str(memory)]
    sockets = f",sockets={guest.packages}" * (guest.packages > 1)
    result += ["-smp", str(guest.cpus) + sockets + ",threads=2" * guest.smt]
    result += ["-seed", "1", "-rtc", f"base={date},clock=vm"]
    if guest.parallel:
        result += ["-accel", "tcg,thread=multi"]
    else:
        sleep = "on" if interactive else "off"
        result += ["-accel", "tcg", "-icount", f"shift=0,sleep={sleep}"]
    result += ["-kernel", str(image), "-initrd", "initramfs"]
    result += ["-append", boot_arguments(guest)]

    console = "stdio,signal=off,log" if interactive else "file,path="
    console += "file=console" if interactive else "console"
    result += [
        "-chardev",
        f"{console},id=console",
        "-serial",
        "chardev:console",
    ]
    for number, port in enumerate(PORTS, 1):
        backend = f"file,path={port}"
        if port == "stdin" and not interactive:
            backend = f"socket,fd={stdin}"
        result += ["-chardev", f"{backend},id={port}"]
        result += ["-device", f"virtserialport,chardev={port},nr={number}"]
    return result + guest.qemu
