#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr beside Debian's perf, on one kernel.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

perf_can_count() {
	perf stat -x, -e instructions:u true 2>&1 | grep '^[1-9]'
}

# Both count user mode from exec to exit, so only the command's own path can
# differ. perf adds to the environment, which the loader and getenv() scan; given
# the same one, there remains the random alignment of the stack.
ALIGNMENT=200

# On Arm, perf's "branches" are the taken ones alone before Linux 6.11.
case $PMUCTR_MACHINE in
arm64) perf_branches=armv8_pmuv3/event=0x21,name=branches/u ;;
*) perf_branches=branches:u ;;
esac

# agree COMMAND...
agree() {
	await perf_can_count
	perf stat -o /dev/null env >environment
	perf stat -x, -o perf.csv -e "instructions:u,$perf_branches" "$@" >/dev/null
	counted -e instructions "$@" >/dev/null
	echo "# $1: pmuctr $(total instructions) in its own environment" >&3
	# shellcheck disable=SC2046
	env -i $(cat environment) pmuctr stat --csv -o csv \
		-e instructions,branches "$@" >/dev/null
	for event in instructions branches; do
		theirs=$(grep ",$event" perf.csv | cut -d, -f1)
		echo "# $1 $event: perf $theirs, pmuctr $(total "$event")" >&3
		between $((theirs - ALIGNMENT)) $((theirs + ALIGNMENT)) \
			"$(total "$event")"
	done
}

stat_agrees_with_perf_on_a_loop() {
	agree work spin 10000000
}

stat_agrees_with_perf_on_gzip() {
	seq 50000 >numbers
	agree gzip -c numbers
}

doctor_names_a_running_perf() {
	await perf_can_count
	perf stat -o perf.txt -e instructions sh -c 'echo $$ >pid; exec sleep 100' &
	await test -s pid
	refuses 125 perf_event pmuctr stat true
	exits 1 pmuctr doctor
	matches out '^PROBLEM .*perf_event holds'
	matches out '^cure .*stop that program'
	matches out "^holder +process $! \(perf"
	kill "$(cat pid)"
	wait
	exits 0 pmuctr doctor
}

perf_fails_or_says_that_it_counted_nothing_while_we_count() {
	counted -e instructions perf stat -e instructions:u work spin 1000 \
		>said 2>&1 || true
	matches said 'not counted|not supported|busy|BUSY'
}

exec 3>&1
check_each stat_agrees_with_perf_on_a_loop stat_agrees_with_perf_on_gzip \
	doctor_names_a_running_perf \
	perf_fails_or_says_that_it_counted_nothing_while_we_count
finish
