#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr doctor where the kernel's own Arm driver has the PMU.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# The other arm64 guests boot with this argument, and count.
doctor_gives_the_boot_argument() {
	exits 1 pmuctr doctor
	matches out '^PROBLEM .*own Arm PMU driver'
	matches out '^cure .*initcall_blacklist=armv8_pmu_driver_init'
}

check_each doctor_gives_the_boot_argument
finish
