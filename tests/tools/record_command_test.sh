#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr record's targets and events, and how it ends.

# shellcheck source=tests/tools/profile.sh
. "$(dirname "$0")/profile.sh"
require_guest

# Starts a process that works at each line on descriptor 3, and sets $server.
serve() {
	mkfifo input
	"${1:-shares-fp}" serve "$PASSES" <input >said &
	server=$!
	exec 3>input
	await grep -q ready said
}

has_worked_twice() {
	[ "$(wc -l <said)" -eq 2 ]
}

work_again() {
	await is_polling "$1"
	echo >&3
	await has_worked_twice
}

# For a file with other programs too: three() has 6 * PASSES / PERIOD of its own.
has_every_sample() {
	pmuctr report >table
	between 745 755 "$(samples_in three)"
}

a_running_process() {
	serve
	pmuctr record -g -c "$PERIOD" -p "$server" 3>&- &
	work_again $!
	exec 3>&-
	wait $!
	under 'main;serve'
	contains stacks 'shares-fp;'
}

# Its name now means another program.
a_running_process_whose_file_is_replaced() {
	cp "$here/programs/shares-fp" program
	serve ./program
	rm program
	cp "$here/programs/work" program
	pmuctr record -c "$PERIOD" -t "$server" 3>&- &
	work_again $!
	kill -INT $!
	wait $!
	exits 0 pmuctr report
	contains err 'program has changed since the recording'
	cp "$here/programs/shares-fp" program
	three_to_one
}

whole_cpus() {
	serve
	pmuctr record -a -c "$PERIOD" 3>&- &
	work_again $!
	kill -TERM $!
	wait $!
	has_every_sample
	pmuctr record -C 1 -c "$PERIOD" sh -c "
		taskset 1 work spin $PASSES; taskset 2 shares-fp plain $PASSES"
	has_every_sample
	lacks table workload_spin
}

# Two instructions and one branch a pass.
several_events() {
	period=100003 passes=$((2 * PASSES))
	taskset 1 pmuctr record -e instructions,PAPI_BR_INS:u -e cpu-clock \
		-c "$period" shares-fp plain "$passes"
	three_to_one -e instructions
	between $((8 * passes - period)) $((8 * passes + STARTUP)) "$(recorded_count)"
	three_to_one -e PAPI_BR_INS
	between $((4 * passes - period)) $((4 * passes + STARTUP)) "$(recorded_count)"
	three_to_one -e cpu-clock
}

# Six operations a pass, of a term that counts two at a time.
a_weighted_sum_stands_for_its_value() {
	pmuctr record -e PAPI_DP_OPS -c 100000 work flops 1000000
	pmuctr report >table
	between 5900000 6000000 "$(recorded_count)"
	within_2 100 "$(share 1 ' workload_flops$')"
}

what_cannot_be_sampled_is_refused() {
	refuses 125 'no counter interrupts' pmuctr record -e page-faults true
	refuses 125 'it is a time' pmuctr record -e duration_time true
	refuses 125 PAPI_TOT_CYC pmuctr record -e PAPI_TOT_CYK true
	refuses 125 'use -c, -F' pmuctr record -e cpu/cycles,period=5/ true
	refuses 125 'do not fit' pmuctr record -e r1,r2,r3,r4,r5,r6,r7,r8,r9 true
	refuses 125 'No such process' pmuctr record -p 99999
	refuses 125 'cannot write nowhere/x' pmuctr record -o nowhere/x true
	same 'err out' "$(echo *)"
}

the_status_is_the_commands() {
	exits 7 pmuctr record sh -c 'exit 7'
	exits 139 pmuctr record -c "$PERIOD" shares-fp crash "$PASSES"
	contains err 'died of signal 11'
	three_to_one
}

control_c_leaves_a_whole_file() {
	[ -d /dev/pts ] || { mkdir /dev/pts && mount -t devpts pts /dev/pts; }
	same "signal 2" "$(control_c pmuctr record -c "$PERIOD" \
		sh -c "shares-fp plain $PASSES; echo; exec sleep 100")"
	has_every_sample 2>err
	same '' "$(cat err)"
}

a_killed_recorder_leaves_its_samples() {
	pmuctr record -c "$PERIOD" sh -c "shares-fp plain $PASSES; sleep 1; kill -9 \$PPID" ||
		true
	has_every_sample 2>err
	contains err 'was not finished'
	contains table 'samples of cycles'
}

a_full_disk_keeps_what_was_written() {
	mkdir small
	mount -t tmpfs -o size=32k tmpfs small
	exits 125 pmuctr record -o small/data -c "$PERIOD" \
		sh -c "shares-fp plain $PASSES; sleep 1; echo done"
	cp small/data perf.data
	umount small
	contains err 'No space left on device; the recording ends here'
	contains out 'done'
	pmuctr report >table
	between 400 590 "$(samples_in three)"
	refuses 125 'No space left' pmuctr record -o /dev/full echo ran
}

an_old_file_is_kept_and_a_new_one_is_private() {
	umask 0
	echo precious >perf.data
	refuses 127 'cannot run' pmuctr record no-such-command
	same precious "$(cat perf.data)"
	pmuctr record true
	same precious "$(cat perf.data.old)"
	same 600 "$(stat -c %a perf.data)"
	same 'err out perf.data perf.data.old' "$(echo *)"
}

a_link_leads_to_the_file() {
	mkdir scratch links
	ln -s ../scratch/big links/data
	pmuctr record -o links/data true
	exits 0 pmuctr record -o links/data shares-fp plain 100000
	contains err "'pmuctr report -i links/../scratch/big' shows them"
	[ -L links/data ]
	same 'links/data scratch/big scratch/big.old' "$(echo links/* scratch/*)"
}

kernel_mode_is_not_throttled_by_default() {
	exits 0 pmuctr record -k -g shares-fp kernel 10000
	lacks err throttled
}

each_rank_keeps_its_samples() {
	PMI_RANK=3 pmuctr record -o rank%r true
	[ -s rank3 ]
	for _ in 1 2 3; do
		pmuctr record sleep 2 2>>err &
	done
	wait
	same 3 "$(grep -l PERFILE2 perf.data* | wc -l)"
	same 2 "$(grep -c 'another process is recording there' err)"
}

progress_is_shown() {
	exits 0 pmuctr record sleep 11
	matches err '[0-9]+ samples, 0.0 MB in 10 s'
	exits 0 pmuctr record -q sleep 11
	same '' "$(cat err)"
}

losses_are_told() {
	exits 0 pmuctr record -m 64K -g -c "$PERIOD" sh -c \
		"kill -STOP \$PPID; shares-fp plain $PASSES; kill -CONT \$PPID; sleep 1; shares-fp plain 100000"
	matches err '[0-9]+ records were lost'
	exits 0 pmuctr report
	matches err '[0-9]+ records were lost'
	exits 0 pmuctr record -c 10 shares-fp plain 100000
	contains err throttled
	exits 0 pmuctr report
	contains err throttled
}

a_program_that_needs_every_counter_gets_them() {
	exits 0 pmuctr record work greedy "$PASSES"
	between $((2 * PASSES)) $((2 * PASSES + 500)) "$(cat out)"
	lacks err 'had the counter'
	pmuctr report >table
	# 5 ms at 3,989 Hz, and the interrupts' own time.
	between 19 23 "$(samples_in workload_spin)"
	exits 0 pmuctr record -e cycles work greedy "$PASSES"
	between $((2 * PASSES)) $((2 * PASSES + 500)) "$(cat out)"
	contains err 'had the counter; record with -e task-clock'
	exits 0 pmuctr report
	contains err 'had the counter; record with -e task-clock'
}

a_member_sees_no_kernel() {
	chmod 777 . ..
	as-user member pmuctr record -g -c "$PERIOD" "$here/programs/shares-fp" plain "$PASSES"
	under main
	refuses 125 CAP_PERFMON as-user member pmuctr record -k true
	refuses 125 CAP_PERFMON as-user member pmuctr record -a true
	echo 1 >/sys/module/pmuctr/parameters/allow_kernel
	exits 0 as-user member pmuctr record -k -g -c "$PERIOD" \
		"$here/programs/shares-fp" kernel 10000
	echo 0 >/sys/module/pmuctr/parameters/allow_kernel
	contains err "kernel's addresses need CAP_PERFMON"
	pmuctr report --sort module >table
	lacks table '[kernel]'
	lacks perf.data kallsyms
}

check_each a_running_process a_running_process_whose_file_is_replaced whole_cpus \
	several_events a_weighted_sum_stands_for_its_value \
	what_cannot_be_sampled_is_refused the_status_is_the_commands \
	control_c_leaves_a_whole_file a_killed_recorder_leaves_its_samples \
	a_full_disk_keeps_what_was_written \
	an_old_file_is_kept_and_a_new_one_is_private each_rank_keeps_its_samples \
	a_link_leads_to_the_file kernel_mode_is_not_throttled_by_default \
	progress_is_shown losses_are_told \
	a_program_that_needs_every_counter_gets_them a_member_sees_no_kernel
finish
