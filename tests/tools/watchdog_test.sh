#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands on a machine whose NMI watchdog holds the PMU.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

may_pause=/sys/module/pmuctr/parameters/pause_watchdog
if [ ! -e $may_pause ]; then
	skip watchdog "a watchdog that uses the PMU"
	finish
fi

a_member_counts_with_no_setting_changed() {
	sysctl -w kernel.nmi_watchdog=1
	pmuctr regs >shown
	contains shown "someone outside pmuctr"
	exits 0 as-user member pmuctr doctor
	matches out '^note .*NMI watchdog is paused'
}

doctors_cure_works_where_pausing_is_forbidden() {
	trap 'echo 1 >$may_pause; sysctl -w kernel.nmi_watchdog=1' EXIT
	echo 0 >"$may_pause"
	sysctl -w kernel.nmi_watchdog=1
	refuses 125 "NMI watchdog" pmuctr stat true
	exits 1 pmuctr doctor
	matches out '^PROBLEM .*NMI watchdog.*pause_watchdog'
	contains out "'sudo sysctl kernel.nmi_watchdog=0'"
	sysctl -w kernel.nmi_watchdog=0
	exits 0 pmuctr doctor
	lacks out watchdog
}

check_each a_member_counts_with_no_setting_changed \
	doctors_cure_works_where_pausing_is_forbidden
finish
