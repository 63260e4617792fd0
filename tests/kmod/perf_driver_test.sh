#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Beside the kernel's own Arm PMU driver, the module names the boot argument.

# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
# shellcheck source=tests/kmod/refusal.sh
. "$(dirname "$0")/refusal.sh"

perf_event_still_counts() {
	"$PMUCTR_PEER/bin/papi_command_line" PAPI_TOT_INS >counted
	grep -E 'PAPI_TOT_INS :\s+[1-9][0-9]{5}' counted
}

export LD_LIBRARY_PATH="$PMUCTR_PEER/lib"
check refused load_fails 'resource busy' \
	initcall_blacklist=armv8_pmu_driver_init
check_each perf_event_still_counts
finish
