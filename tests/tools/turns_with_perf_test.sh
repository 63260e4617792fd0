#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf stat, then pmuctr stat, then perf stat again, 200 times.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

PASSES=1000000
SECOND_CPU=/sys/devices/system/cpu/cpu1/online

perf_is_right() {
	perf stat -x, -o perf.csv -e instructions:u work spin "$PASSES"
	between $((2 * PASSES)) $((2 * PASSES + STARTUP)) \
		"$(grep instructions perf.csv | cut -d, -f1)"
}

pmuctr_is_right() {
	counted -e instructions work spin "$PASSES"
	between $((2 * PASSES)) $((2 * PASSES + STARTUP)) "$(total instructions)"
}

# The second CPU is away for one of the two in every tenth round.
all_counts_are_right() {
	perf_is_right
	for round in $(seq 200); do
		[ $((round % 20)) != 0 ] || echo 0 >"$SECOND_CPU"
		pmuctr_is_right
		echo $((round % 20 != 10)) >"$SECOND_CPU"
		perf_is_right
		echo 1 >"$SECOND_CPU"
	done
}

check_each all_counts_are_right
finish
