#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands on a RISC-V core that can neither filter nor interrupt.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

user_mode_alone_is_refused_with_the_cure() {
	refuses 125 "cannot tell user mode from kernel mode" \
		pmuctr stat -e instructions true
}

# The kernel's share is that of an exec and an exit, and of 50 ticks.
both_modes_count() {
	counted -e instructions:uk,branches:uk work spin 100000000
	between 200000000 210000000 "$(total instructions:uk)"
	between 100000000 102000000 "$(total branches:uk)"
}

doctor_says_what_is_lacking() {
	exits 0 pmuctr doctor
	matches out '^ok .*are 0-1, cycle, instret$'
	matches out '^note .*Sscofpmf'
	exits 1 as-user member pmuctr doctor
	contains out allow_kernel=1
}

explain_shows_the_dedicated_counter() {
	exits 0 pmuctr explain PAPI_TOT_CYC
	contains out "On cycle, which counts it in every mode"
}

the_log_names_the_false_claim() {
	exits 0 dmesg
	contains out "claim Sscofpmf, but do not filter"
}

an_event_that_the_firmware_lacks_is_not_offered() {
	refuses 1 "the firmware does not accept it" pmuctr explain PAPI_REF_CYC
}

check_each user_mode_alone_is_refused_with_the_cure both_modes_count \
	doctor_says_what_is_lacking \
	an_event_that_the_firmware_lacks_is_not_offered
case $PMUCTR_CPU in
*sscofpmf=off*) check_each explain_shows_the_dedicated_counter ;;
*) check_each the_log_names_the_false_claim ;;
esac
finish
