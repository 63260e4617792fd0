#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How pmuctr stat treats its command, its signals and its user's mistakes.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

the_command_keeps_its_status_and_its_streams() {
	echo input >in
	exits 7 pmuctr stat sh -c 'cat; exit 7' <in
	same input "$(cat out)"
	matches err '^ +[0-9,]+  PAPI_TOT_INS$'
	matches err '[0-9]\.[0-9]+  ipc +instructions per cycle'
	exits 139 pmuctr stat sh -c 'kill -SEGV $$'
	contains err "seconds elapsed"
}

the_command_inherits_nothing_of_ours() {
	set -- sh -c 'grep "^Sig[BI]" /proc/self/status; ls /proc/self/fd'
	same "$("$@")" "$(pmuctr stat -o report -I 1000 "$@")"
}

the_command_is_pinned() {
	pmuctr stat --pin 1 grep Cpus_allowed_list /proc/self/status >out
	matches out '[^-0-9]1$'
}

control_c_still_prints() {
	[ -d /dev/pts ] || { mkdir /dev/pts && mount -t devpts pts /dev/pts; }
	same "signal 2" "$(control_c pmuctr stat --json -o json -r 5 		sh -c 'echo; exec sleep 100')"
	contains json '"runs":1,'
	contains json '"status":130,"interrupted":true'
	matches json '"PAPI_TOT_INS","unit":"","quality":"exact","value":[1-9]'
}

a_signal_to_us_reaches_the_command() {
	for signal in INT TERM; do
		pmuctr stat -o "$signal" sleep 100 &
		await is_polling $!
		kill -"$signal" $!
		exits 143 wait $!
		contains "$signal" "(interrupted)"
	done
}

a_signal_ends_counting_but_not_the_counted_process() {
	sleep 100 &
	target=$!
	pmuctr stat -o report -p "$target" &
	await is_polling $!
	kill -INT $!
	wait $!
	contains report "Counts for process $target"
	kill "$target"
}

a_mistyped_event_is_answered_before_anything_runs() {
	refuses 125 PAPI_TOT_INS pmuctr stat -e cycles,PAPI_TOT_INZ touch ran
	refuses 125 instructions pmuctr stat -e instrucions touch ran
	refuses 125 branch pmuctr stat -g brunch touch ran
	[ ! -e ran ]
}

a_mistyped_command_leaves_the_old_report() {
	echo old >report
	refuses 127 "cannot run 'gzpi'" pmuctr stat -o report gzpi
	refuses 126 "Permission denied" pmuctr stat -o report ./report
	same old "$(cat report)"
	pmuctr stat -o report true
	lacks report old
	pmuctr stat -o /dev/stdout echo kept >report
	same kept "$(head -n 1 report)"
}

impossible_requests_are_refused() {
	refuses 125 "give a command" pmuctr stat
	refuses 125 "unrecognized option" pmuctr stat --jsno true
	refuses 125 "whole number" pmuctr stat -r 1.5 true
	refuses 125 "whole number" pmuctr stat --pin 1-0 true
	refuses 125 "needs a name" pmuctr stat -e , true
	refuses 125 "needs -a" pmuctr stat --per-cpu true
	refuses 125 "one run" pmuctr stat -I 10 -r 2 true
	refuses 125 "pin to CPU 9" pmuctr stat --pin 0,9 touch ran
	refuses 125 "CPU 9" pmuctr stat -C 9 touch ran
	refuses 125 "No such process" pmuctr stat -p 4000000
	refuses 125 "not for CPUs" pmuctr stat -a -e page-faults touch ran
	refuses 125 "cannot write" pmuctr stat -o no/such/file touch ran
	refuses 125 "cannot write" pmuctr stat -o /dev/full true
	[ ! -e ran ]
}

a_member_counts_only_what_is_theirs() {
	exits 0 as-user member pmuctr stat true
	refuses 125 CAP_PERFMON as-user member pmuctr stat -k true
	refuses 125 CAP_PERFMON as-user member pmuctr stat -a true
	refuses 125 ptrace as-user member pmuctr stat -p 1 true
}

a_list_may_be_typed_loosely() {
	counted -e ' instructions, Cycles,,instructions' -e PAPI_TOT_INS true
	same 3 "$(grep -c ,event, csv)"
	same "$(total instructions)" "$(total PAPI_TOT_INS)"
}

check_each the_command_keeps_its_status_and_its_streams 	the_command_inherits_nothing_of_ours the_command_is_pinned 	control_c_still_prints a_signal_to_us_reaches_the_command 	a_signal_ends_counting_but_not_the_counted_process 	a_mistyped_event_is_answered_before_anything_runs 	a_mistyped_command_leaves_the_old_report impossible_requests_are_refused 	a_member_counts_only_what_is_theirs a_list_may_be_typed_loosely
finish
