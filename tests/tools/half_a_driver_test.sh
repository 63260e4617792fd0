#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr doctor where Arm's PMU can be neither had nor borrowed.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# Guests with --no-perf-driver boot with this argument, and count.
doctor_gives_the_boot_argument() {
	exits 1 pmuctr doctor
	matches out '^PROBLEM .*not loaded'
	matches out '^note .*initcall_blacklist=armv8_pmu_driver_init,arm_pmu_acpi_init'
}

check_each doctor_gives_the_boot_argument
finish
