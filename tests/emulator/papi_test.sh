#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # check_each calls the functions
# Debian's PAPI, on perf_event, finds the emulated PMU and counts with it.

# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

presets_are_available() {
	"$PMUCTR_PEER/bin/papi_avail" -a | tee available
	grep -q '^PAPI_TOT_INS ' available
	grep -q '^PAPI_TOT_CYC ' available
}

# The command's work takes many millions of instructions.
a_program_counts() {
	"$PMUCTR_PEER/bin/papi_command_line" perf::INSTRUCTIONS | tee counted
	[ "$(awk '/^perf::INSTRUCTIONS :/ { print $3 }' counted)" -gt 1000000 ]
}

# Debian's PAPI has no presets for Zen 4.
[ "$PMUCTR_MACHINE" = amd-v2 ] || check_each presets_are_available
check_each a_program_counts
finish
