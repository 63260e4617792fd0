#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr doctor while the NMI watchdog holds the PMU.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

doctors_cure_works() {
	refuses 125 "NMI watchdog" pmuctr stat true
	exits 1 pmuctr doctor
	matches out '^PROBLEM .*NMI watchdog'
	contains out "'sudo sysctl kernel.nmi_watchdog=0'"
	pmuctr regs >shown
	contains shown "someone outside pmuctr"

	# The watchdog can come back only once the module has let go.
	trap 'sleep 2; sysctl -w kernel.nmi_watchdog=1' EXIT
	sysctl -w kernel.nmi_watchdog=0
	exits 0 pmuctr doctor
}

check_each doctors_cure_works
finish
