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
	contains err "The command died of signal 11 (Segmentation fault)"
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
	refuses 125 "cannot write" pmuctr stat -o no/such/file touch ran
	[ ! -e ran ]
}

a_member_counts_only_what_is_theirs() {
	exits 0 as-user member pmuctr stat true
	refuses 125 CAP_PERFMON as-user member pmuctr stat -k true
	refuses 125 CAP_PERFMON as-user member pmuctr stat -a true
	refuses 125 ptrace as-user member pmuctr stat -p 1 true
}

a_kernel_thread_is_counted_for_root() {
	thread=$(grep -lx migration/0 /proc/[0-9]*/comm | cut -d/ -f3)
	counted -e instructions -t "$thread" -- \
		taskset 1 taskset 2 sleep 0.1
	[ "$(total instructions)" -gt 0 ]
	counted -p "$thread,$$" true 2>&1 | grep -q 'kernel thread.*add -k'
	refuses 125 'thread needs CAP_PERFMON' as-user member pmuctr stat -p "$thread" true
}

a_list_may_be_typed_loosely() {
	counted -e ' instructions, Cycles,,instructions' -e PAPI_TOT_INS true
	same 3 "$(grep -c ,event, csv)"
	same "$(total instructions)" "$(total PAPI_TOT_INS)"
}

runs_that_fail_are_told_and_marked() {
	# shellcheck disable=SC2016
	script='echo >>runs; [ $(wc -l <runs) != 2 ] || kill -SEGV $$'
	exits 139 pmuctr stat -r 3 -e instructions sh -c "$script"
	contains err "failed in 1 of 3 runs; the last time, it died of signal 11"
	matches err '![0-9,]+  instructions .*incomplete'
	rm runs
	exits 139 pmuctr stat --json -r 2 -e instructions sh -c "$script"
	contains err '"failed_runs":1,"signal":11,'
	# A command such as grep may well do the same work and fail each time.
	exits 1 counted -r 2 -e instructions false
	same exact "$(cell quality instructions)"
}

a_later_failure_keeps_the_earlier_runs() {
	printf '#!/bin/sh\nrm once\n' >once
	chmod +x once
	exits 127 pmuctr stat --json -o json -r 3 ./once
	matches json '"runs":1,.*"status":127,'
}

# signalled_once NUMBER TARGET: a dash for stat's process group, or nothing.
signalled_once() {
	rm -f seen
	setsid pmuctr stat -n -o report work signals "$1" >seen &
	await grep ready seen
	kill -"$1" "$2$!"
	wait $!
	same 1 "$(tail -n 1 seen)"
	contains report "seconds elapsed"
}

a_signal_is_delivered_once() {
	signalled_once 15 -
	signalled_once 15 ""
	signalled_once 1 -
	signalled_once 10 ""
	lacks report interrupted
}

a_full_device_loses_no_report() {
	exits 125 pmuctr stat -o /dev/full true
	contains err "cannot write /dev/full"
	contains err PAPI_TOT_INS

	status=0
	TMPDIR=$PWD pmuctr stat true 2>/dev/full || status=$?
	same 125 "$status"
	contains pmuctr-stat.* PAPI_TOT_INS

	mkdir small
	mount -t tmpfs -o size=64k tmpfs small
	echo old >small/report
	cat /dev/zero >small/filler || true
	exits 125 pmuctr stat -o small/report true "$(seq 20000)"
	old=$(cat small/report)
	umount small
	same old "$old"
	contains err PAPI_TOT_INS
}

each_rank_keeps_its_report() {
	PMI_RANK=7 pmuctr stat -n -o 'r%r-100%%-%d' true
	contains 'r7-100%-%d' elapsed
	pmuctr stat -n -o 'p%p' true &
	wait $!
	contains "p$!" elapsed

	pmuctr stat -n -o shared sh -c 'echo >ready; exec sleep 100' &
	await test -e ready
	exits 0 pmuctr stat -n -o shared echo second
	contains err "another process is writing shared"
	kill $!
	wait
	contains shared "sleep 100"
	contains shared.* "echo second"

	pmuctr stat -n -o late sh -c 'echo theirs >late'
	contains late elapsed
	same theirs "$(head -n 1 late)"
}

it_counts_in_a_container() {
	for proc in "" --mount-proc; do
		unshare -p -f ${proc:+"$proc"} pmuctr stat --csv -o csv work spin 1000000
		between 2000000 $((2000000 + STARTUP)) "$(total PAPI_TOT_INS)"
	done
	refuses 125 /proc unshare -p -f pmuctr stat -p 1 true
	refuses 125 /proc unshare -m sh -c 'umount -l /proc; pmuctr stat true'
}

check_each the_command_keeps_its_status_and_its_streams \
	the_command_inherits_nothing_of_ours the_command_is_pinned \
	control_c_still_prints a_signal_to_us_reaches_the_command \
	a_signal_ends_counting_but_not_the_counted_process \
	a_mistyped_event_is_answered_before_anything_runs \
	a_mistyped_command_leaves_the_old_report \
	impossible_requests_are_refused a_member_counts_only_what_is_theirs \
	a_list_may_be_typed_loosely runs_that_fail_are_told_and_marked \
	a_later_failure_keeps_the_earlier_runs a_signal_is_delivered_once \
	a_full_device_loses_no_report each_rank_keeps_its_report \
	it_counts_in_a_container a_kernel_thread_is_counted_for_root
finish
