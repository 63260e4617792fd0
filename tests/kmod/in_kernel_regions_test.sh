#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "pmuctr stat --kernel-regions", on client.ko and the example.
# shellcheck disable=SC2317 # check_each calls the functions

# shellcheck source=tests/kmod/survey.sh
. "$(dirname "$0")/survey.sh"

# Nanoseconds between two interrupts, each of 10,000 instructions and more.  And
# the most that one may leave in a region: the way to a handler and back, or a
# sleep's or a migration's own code.
pause=20000 residue=2500 slack=0 tens=4000 hits=30
# There gcov and KASAN add unlike code to the ways into and out of each region.
# Its gentler storm hits one short region in a thousand, and adds few
# interruptions to the long one's 20 sleeps and migrations.
[ "$PMUCTR_KERNEL" != debug ] ||
	pause=1000000 residue=25000 slack=40 tens=30000 hits=21

survey() {
	counted --kernel-regions "$@"
}

# always COUNT NAME [EVENT]: every undisturbed execution has read COUNT.
always() {
	least=$(sums "$2" undisturbed least "${3-}")
	same "$least" "$(sums "$2" undisturbed most "${3-}")"
	between $(($1 - slack)) $(($1 + slack)) "$least"
}

ten_reads_ten_under_a_storm() {
	survey -e instructions,branches -- \
		client storm "$pause" ten "$tens" ten-masked 500 storm 0
	cat csv
	for name in thread masked interrupt; do
		always 10 "$name"
		always 3 "$name" branches
	done
	disturbed=$(sums thread disturbed executions)
	between 5 2000 "$disturbed"
	same $((tens - disturbed)) "$(sums thread undisturbed executions)"
	between 10 $((residue * 4)) "$(sums thread disturbed most)"
	same 500 "$(sums masked undisturbed executions)"
	between 20 100000 "$(sums interrupt undisturbed executions)"
	lacks csv unmeasured
}

ten_million_stay_within_a_bound() {
	survey -A -e instructions -- client storm $((pause * 5)) long 1 storm 0
	total=$(sums long disturbed total)
	interruptions=$(sums long disturbed interruptions)
	echo "$total instructions, $interruptions interruptions" | tee /tmp/long
	between "$hits" 1000 "$interruptions"
	between 10000000 $((10000000 + interruptions * residue)) "$total"
}

inner_regions_cost_the_outer_nothing() {
	survey -e instructions -- client storm "$pause" nest 500 storm 0
	always 10 inner
	always 20 middle
	always 40 outer
}

# A few may be left to ksoftirqd.  Only PREEMPT_RT leaves the tasklet's 10,000 in.
a_softirq_disturbs() {
	survey -e instructions -- client softirq 100
	cat csv
	between 90 100 "$(sums softirq disturbed executions)"
	[ "$PMUCTR_KERNEL" = rt ] ||
		between 1 "$residue" "$(sums softirq disturbed least)"
}

each_cpu_is_shown_apart() {
	work='taskset 1 client ten 30; taskset 2 client ten 50'
	survey -A -e instructions -- sh -c "$work"
	same "0 1" "$(sums thread undisturbed cpu | xargs)"
	between 28 30 "$(sums thread undisturbed executions | head -n 1)"
	survey -C 1 -e instructions -- sh -c "$work"
	between 48 50 "$(sums thread undisturbed executions)"
}

derived_events_and_user_space_count_at_once() {
	echo 'EVENT,PLAIN,DERIVED_SUB,PAPI_TOT_INS,PAPI_BR_INS' >events
	PAPI_USER_EVENTS_FILE=events survey -e PLAIN -- \
		pmuctr stat --csv -o inner -e branches -- client ten 100
	always 7 thread PLAIN
	matches inner '"branches",,exact,[1-9]'
}

regions_outlive_their_modules() {
	survey -- sh -c "insmod $modules/walk.ko; rmmod walk
		insmod $modules/walk.ko; rmmod walk"
	between 1990 2000 "$(sums walk undisturbed executions)"
	between 50 100000 "$(sums walk undisturbed least)"
}

the_example_counts_with_a_set() {
	insmod "$modules/walk.ko" own_set=1
	rmmod walk
	dmesg >log
	matches log 'processes: [1-9][0-9]+ instructions, [1-9][0-9]+ cycles'
}

a_cpu_may_come_during_a_survey() {
	online=/sys/devices/system/cpu/cpu1/online
	echo 0 >"$online"
	survey -A -e instructions -- sh -c "echo 1 >$online; taskset 2 client ten 50
		echo 0 >$online; echo 1 >$online; taskset 2 client ten 50"
	same 1 "$(sums thread undisturbed cpu)"
	between 96 100 "$(sums thread undisturbed executions)"
	always 10 thread
}

what_never_ends_is_unmeasured() {
	survey -e instructions -- sh -c \
		'client unended 3 ten 5; client sleep 500 & sleep 0.2'
	same 1 "$(sums sleep unmeasured executions)"
	contains csv ',region,"un,""ended""\x0a",unmeasured,3,'
	always 10 thread
	# Its end comes in the next survey, which must not take it for its own.
	survey -- sleep 0.5
	lacks csv sleep
}

what_does_not_nest_is_unmeasured() {
	survey -e instructions -- client unpaired 7 nest 50
	for name in overlapped overlapping round-begin never-ended round-end; do
		same 7 "$(sums "$name" unmeasured executions)"
	done
	always 40 outer
}

too_many_names_are_reported() {
	pmuctr stat --kernel-regions -o table -- client names 300
	same 256 "$(grep -c '^name' table)"
	contains table 'more than 256 names'
}

each_format_has_the_counts() {
	exits 3 pmuctr stat --kernel-regions -- sh -c 'client ten-masked 200; exit 3'
	contains err 'masked: 200 undisturbed'
	matches err '^ +[1-9],[0-9]00 +([0-9]+)\.0 +\1 +\1  instructions$'
	contains err 'The command exited with status 3'
	pmuctr stat --kernel-regions --json -o json -e instructions -- \
		client ten-masked 200
	each=$(sed -n 's/.* \([0-9]*\)  instructions$/\1/p' err)
	contains json '"undisturbed":{"executions":200,"interruptions":0,"events":[{"name":"instructions",'
	contains json "\"total\":$((200 * each)),\"least\":$each,\"most\":$each}"
	# No processor of the tests has the first event.
	survey -e PAPI_FXU_IDL,instructions -- client ten-masked 1
	same 'not supported' "$(sums masked undisturbed quality PAPI_FXU_IDL)"
	exits 0 pmuctr stat --kernel-regions --timeout 10
	contains err 'No region ran'
}

mistakes_are_refused() {
	regions='pmuctr stat --kernel-regions'
	nine='{cycles,cycles,cycles},{cycles,cycles,cycles},{cycles,cycles,cycles}'
	# shellcheck disable=SC2086
	{
		refuses 125 CAP_PERFMON as-user member $regions -- true
		refuses 125 'count cycles' $regions -e task-clock -- true
		refuses 125 'only user mode' $regions -e cycles:u -- true
		refuses 125 'CPU 99 is not online' $regions -C 99 -- true
		refuses 125 'use --csv' $regions -x, -- true
		refuses 125 'choose fewer' $regions -e $nine -- true
		refuses 125 'another' $regions -q -- $regions -- true
	}
}

check_each ten_reads_ten_under_a_storm ten_million_stay_within_a_bound
sed 's/^/# /' /tmp/long
check_each inner_regions_cost_the_outer_nothing a_softirq_disturbs \
	each_cpu_is_shown_apart derived_events_and_user_space_count_at_once \
	regions_outlive_their_modules the_example_counts_with_a_set \
	a_cpu_may_come_during_a_survey what_never_ends_is_unmeasured \
	too_many_names_are_reported each_format_has_the_counts mistakes_are_refused
check_each what_does_not_nest_is_unmeasured
finish
