#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What pmuctr stat counts.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# More than any emulated PMU has counters for.
MANY=instructions,PAPI_TOT_CYC,PAPI_BR_INS,PAPI_LD_INS,PAPI_SR_INS
MANY=$MANY,instructions:u,branches:u,cycles:u,instructions:k,branches:k,cycles:k

a_loop_is_counted_from_exec() {
	counted -e instructions,PAPI_BR_INS work spin 1000000
	instructions=$(total instructions) branches=$(total PAPI_BR_INS)
	between 2000000 $((2000000 + STARTUP)) "$instructions"
	counted -e instructions,PAPI_BR_INS work spin 3000000
	near 4000000 $(($(total instructions) - instructions))
	near 2000000 $(($(total PAPI_BR_INS) - branches))
	same exact "$(cell quality instructions)"
}

threads_and_children_are_counted() {
	counted -e instructions work family 1000000
	between 12000000 $((12000000 + STARTUP)) "$(total instructions)"
}

each_thread_is_counted_apart() {
	counted --per-thread -e instructions work family 1000000
	same 3 "$(cell tid instructions | sort -u | wc -l)"
	between 2000000 $((2000000 + STARTUP)) "$(total instructions work)"
	# Neither loads the program: they only start and end.
	between 4000000 4020000 "$(total instructions worker)"
	between 6000000 6020000 "$(total instructions child)"
}

a_program_that_counts_itself_gets_its_count_and_so_do_we() {
	between 2000000 2000500 "$(counted work self 1000000)"
	first=$(total PAPI_TOT_INS)
	between 6000000 6000500 "$(counted work self 3000000)"
	near 4000000 $(($(total PAPI_TOT_INS) - first))
}

we_give_way_to_a_program_that_wants_every_counter() {
	alone=$(work greedy 20000000 2>ready)
	between 40000000 $((40000000 + STARTUP)) "$alone"
	near "$alone" "$(counted work greedy 20000000 2>ready)"
	same estimated "$(cell quality PAPI_BR_INS)"
	near "$alone" "$(counted -a work greedy 20000000 2>ready)"
	same estimated "$(cell quality PAPI_BR_INS)"
}

a_running_process_is_counted_with_its_threads() {
	mkfifo go
	work waiting-family 1000000 <go >ready &
	target=$!
	exec 3>go
	await grep ready ready
	pmuctr stat --csv -o csv -e instructions -p "$target" 3>&- &
	await is_polling $!
	echo >&3
	wait $!
	between 12000000 12050000 "$(total instructions)"
}

a_cpu_counts_what_is_pinned_to_it() {
	for cpu in 0 1; do
		counted -a --per-cpu --pin "$cpu" -e instructions work spin 5000000
		same "0 1" "$(cell cpu instructions | xargs)"
		cell value instructions >values
		# Our own process runs somewhere too.
		between 10000000 $((10000000 + STARTUP)) "$(sed -n $((cpu + 1))p values)"
		between 0 "$STARTUP" "$(sed -n $((2 - cpu))p values)"
	done
	counted -a work spin 5000000
	between 10000000 $((10000000 + STARTUP)) "$(total PAPI_TOT_INS)"
}

kernel_mode_is_counted_on_request() {
	counted -e instructions work syscall 100000
	user=$(total instructions)
	counted -k -e instructions,instructions:u work syscall 100000
	near "$user" "$(total instructions:u)"
	# No kernel enters and leaves a system call in 50 instructions.
	between $((user + 5000000)) $((user + 500000000)) "$(total instructions)"
}

intervals_add_up_to_the_whole() {
	counted -e instructions work family 5000000
	whole=$(total instructions)
	for breakdown in "" --per-thread; do
		counted -I 10 ${breakdown:+"$breakdown"} -e instructions work family 5000000
		between 4 100 "$(cell time elapsed | sort -u | wc -l)"
		near "$whole" "$(total instructions)"
	done
}

repeats_give_the_mean_and_the_spread() {
	# Three runs, of 2, 4 and 6 million instructions and the same overhead.
	# shellcheck disable=SC2016
	script='echo >>runs; exec work spin $(wc -l <runs)000000'
	counted -e instructions sh -c "$script"
	first=$(total instructions)
	rm runs
	counted -r 3 -e instructions sh -c "$script"
	near $((first + 2000000)) "$(total instructions)"
	near 2000000 "$(cell deviation instructions | cut -d. -f1)"
}

too_many_events_are_estimated_and_marked() {
	counted -e "$MANY" work mixed 5000000
	same estimated "$(cell quality PAPI_LD_INS)"
	cell share PAPI_LD_INS | grep '^0\.[1-9]'
	# The loop is steady: only the turn with the start-up is unlike the rest.
	between 19000000 21000000 "$(total PAPI_LD_INS)"
	between 14250000 15750000 "$(total PAPI_SR_INS)"
	same estimated "$(cell quality load-share)"
	pmuctr stat -e "$MANY" -o table work spin 20000000
	matches table '~[0-9,]+ +PAPI_LD_INS +estimated from [0-9.]+% of the time'
}

an_event_that_had_no_turn_has_no_value() {
	work greedy 100000000000 2>ready &
	await grep ready ready
	counted -e PAPI_BR_INS -p $! sleep 0.01
	kill $!
	matches csv ',not counted,,0\.0+,$'
}

too_many_events_are_exact_in_several_runs() {
	counted --exact -e "$MANY" work mixed 1000000
	loads=$(total PAPI_LD_INS) branches=$(total branches:u)
	counted --exact -e "$MANY" work mixed 2000000
	lacks csv estimated
	near 4000000 $(($(total PAPI_LD_INS) - loads))
	near 2000000 $(($(total branches:u) - branches))
}

metrics_follow_from_the_counts() {
	counted -g memory,branch --exact work mixed 5000000
	# The start-up is at most 2% of the instructions.
	cell value load-share | grep -E '^(39|40)\.'
	cell value store-share | grep -E '^(29|30)\.'
	cell value branch-share | grep -E '^(19|20)\.'
}

metrics_need_their_events_in_one_mode() {
	counted -e cycles:u,instructions:u true
	matches csv '"ipc"'
	counted -e cycles:k,instructions:u true
	lacks csv '"ipc"'
}

every_group_counts_or_says_why_not() {
	for group in $(pmuctr list groups | grep -o '^[a-z]*'); do
		counted -g "$group" true 2>err || contains err "no metric of group"
	done
	counted -g branch true
	matches csv '"branch-share"'
}

a_code_counts_only_on_its_own_architecture() {
	set -- cpu/event=0xc0/ armv8_pmuv3/event=0x8/
	[ "$PMUCTR_MACHINE" != riscv64 ] || set -- cpu/event=0x265/ "$2"
	[ "$PMUCTR_MACHINE" != arm64 ] || set -- "$2" "$1"
	counted -e "$1,$2" work spin 1000000
	between 2000000 $((2000000 + STARTUP)) "$(total "$1")"
	same "not supported" "$(cell quality "$2")"
}

check_each a_code_counts_only_on_its_own_architecture \
	a_loop_is_counted_from_exec threads_and_children_are_counted \
	each_thread_is_counted_apart \
	a_program_that_counts_itself_gets_its_count_and_so_do_we \
	we_give_way_to_a_program_that_wants_every_counter \
	a_running_process_is_counted_with_its_threads \
	a_cpu_counts_what_is_pinned_to_it kernel_mode_is_counted_on_request \
	intervals_add_up_to_the_whole repeats_give_the_mean_and_the_spread \
	too_many_events_are_estimated_and_marked \
	an_event_that_had_no_turn_has_no_value \
	too_many_events_are_exact_in_several_runs metrics_follow_from_the_counts \
	metrics_need_their_events_in_one_mode every_group_counts_or_says_why_not
finish
