#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr doctor in a virtual machine that has no PMU.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

doctor_asks_for_a_virtual_pmu() {
	exits 1 pmuctr doctor
	matches out '^PROBLEM .*no PMU'
	matches out '^cure .*pmu=on'
	lacks out modprobe
}

check_each doctor_asks_for_a_virtual_pmu
finish
