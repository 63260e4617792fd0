#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The options and event names of perf stat, on the emulated Skylake.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# fields ARGUMENT...: "pmuctr stat" with -x, into the file lines.
fields() {
	pmuctr stat -x ';' --log-fd 3 "$@" 3>lines
}

# count NAME: the first field of its lines.
count() {
	awk -F';' -v name="$1" '$3 == name { print $1 }' lines
}

names() {
	cut -d';' -f3 lines | xargs
}

every_spelling_gives_the_same_count() {
	set -- instructions:ppu inst_retired.any_p cpu/instructions/u \
		cpu/event=0xc0,umask=0x0/ cpu/event=192,period=1000/ cpu/config=0xc0/ \
		cpu/r0c0/uD instructions/period=9/
	fields -e "$(echo "$@" | tr ' ' ,)" \
		-e "cpu/event=0xc0,name='a,b/c'/,{branch-loads,l1d-read-access}" \
		-e branches,L1-dcache-loads work mixed 100000
	expected=$(count "$1")
	between 1000000 $((1000000 + STARTUP)) "$expected"
	for name in "$@" a,b/c; do
		same "$expected" "$(count "$name")"
	done
	same "$(count branches)" "$(count branch-loads)"
	same "$(count L1-dcache-loads)" "$(count l1d-read-access)"
}

a_term_reaches_its_field() {
	fields -e cpu/event=0xc0,cmask=2/,cpu/instructions,cmask=2/,r020000c0 \
		-e cpu/event=0xd0,umask=0x81/,PAPI_LD_INS work mixed 1000
	same "$(count r020000c0)" "$(count cpu/event=0xc0,cmask=2/)"
	same "$(count r020000c0)" "$(count cpu/instructions,cmask=2/)"
	same "$(count PAPI_LD_INS)" "$(count cpu/event=0xd0,umask=0x81/)"
}

modes_are_chosen_as_in_perf() {
	fields -e '{instructions}:u,{instructions}:k,instructions:uk,task-clock:u' \
		work syscall 1000
	# shellcheck disable=SC2046
	set -- $(count instructions)
	near $(($1 + $2)) "$(count instructions:uk)"
	fields --all-kernel -e instructions,instructions:k,instructions:u work syscall 1000
	near "$(count instructions:k)" "$(count instructions)"
	near "$1" "$(count instructions:u)"
	pmuctr stat --all-user -e task-clock:u -o table true
	matches table 'task-clock:u +ns +both modes'
}

a_group_stays_in_one_pass() {
	# The second run does twice the work of the first.
	# shellcheck disable=SC2016
	fields --exact -e r1c4,r2c4,r8c4,'{PAPI_LD_INS,PAPI_SR_INS}' \
		sh -c 'echo >>runs; exec work mixed $(wc -l <runs)000000'
	between 8000000 $((8000000 + STARTUP)) "$(count PAPI_LD_INS)"
	between 6000000 $((6000000 + STARTUP)) "$(count PAPI_SR_INS)"
}

a_lacking_event_costs_only_itself() {
	set -- stalled-cycles-frontend node-loads LLC-prefetch-misses dummy \
		ex_ret_brn power/energy-gpu/ cpu_atom/cycles/ armv8_pmuv3/event=8/ \
		cpu/event=0xcd,umask=1,ldlat=3/ PAPI_FMA_INS
	fields -e "$(echo "$@" | tr ' ' ,),instructions" work spin 1000000
	for name; do
		same "<not supported>" "$(count "$name")"
	done
	between 2000000 $((2000000 + STARTUP)) "$(count instructions)"
	pmuctr stat --json -o json -e dummy true
	contains json '"quality":"not supported","value":null,"share":0,"reason":"'
}

a_mistake_stops_the_run_and_names_the_cure() {
	for mistake in '{cycles|closing }' 'cpu/event=1|closing /' \
		'cpu/evnt=1/|no term' 'cpu/event=1,umask=256/|up to 0xff' \
		'cpux/event=1/|no PMU' 'cycles:G|guests' 'r1c4:c=256|0 to 255' \
		'{cycles}:q|not modifiers' 'sched:sched_switch|tracepoint'; do
		refuses 125 "${mistake#*|}" pmuctr stat -e "${mistake%|*}" touch ran
	done
	refuses 125 cgroup.procs pmuctr stat -G web touch ran
	refuses 125 "use --exact" pmuctr stat --no-scale touch ran
	refuses 125 "list groups" pmuctr stat -M IPS touch ran
	refuses 125 "0 to 2" pmuctr stat --td-level 3 touch ran
	refuses 125 "9>FILE" pmuctr stat --log-fd 9 touch ran
	[ ! -e ran ]
}

details_and_metrics_are_added() {
	fields -B -d -e instructions true
	same "instructions L1-dcache-loads L1-dcache-load-misses LLC-loads LLC-load-misses" \
		"$(names)"
	fields -M IpBranch,branch-share work spin 5000000
	matches lines '^;;;;;2\.[01][0-9]+;IpBranch$'
	matches lines '^;;;;;4[6-9]\.[0-9]+;branch-share$'
}

a_delay_and_a_timeout_choose_the_stretch() {
	fields -D 500 -e instructions,duration_time work phases 1000000
	between 4000000 4010000 "$(count instructions)"
	between 500000000 600000000 "$(count duration_time)"
	fields --timeout 500 -e instructions,duration_time work phases 1000000
	between 2000000 $((2000000 + STARTUP)) "$(count instructions)"
	between 500000000 510000000 "$(count duration_time)"
	fields -D 500 -e instructions true
	same "<not counted>" "$(count instructions)"
	fields -a -I 10 --interval-count 3 -e instructions
	same 3 "$(wc -l <lines)"
}

a_thread_can_be_counted_alone() {
	fields -i -e instructions work family 1000000
	between 2000000 $((2000000 + STARTUP)) "$(count instructions)"

	mkfifo go
	work waiting-family 1000000 <go >ready &
	exec 4>go
	await grep ready ready
	for task in "/proc/$!/task/"*; do thread=${task##*/}; [ "$thread" = $! ] || break; done
	refuses 125 "with -t" pmuctr stat -p "$thread" true
	pmuctr stat -x ';' -o lines -e instructions -t "$thread" 4>&- &
	await is_polling $!
	echo >&4
	wait $!
	between 4000000 4020000 "$(count instructions)"
}

cpus_are_added_up_by_place() {
	counted -a --per-core --pin 1 -e instructions work spin 2000000
	between 0 "$STARTUP" "$(total instructions S0-D0-C0)"
	between 4000000 $((4000000 + STARTUP)) "$(total instructions S0-D0-C1)"
	counted -a --per-socket -e instructions work family 1000000
	between 12000000 $((12000000 + 2 * STARTUP)) "$(total instructions S0)"
}

elapsed_time_covers_the_counts_of_many_threads() {
	taskset 1 work busy-idlers 100 >ready &
	await grep ready ready
	taskset 1 pmuctr stat -x ';' -o lines -e task-clock,duration_time -p $! sleep 0.02
	kill $!
	between 10000000 "$(count duration_time)" \
		"$(awk -F';' '$3 == "task-clock" { print $4 }' lines)"
}

threads_are_counted_without_room_for_their_children() {
	limit=/sys/module/pmuctr/parameters/max_tasks_per_user
	usual=$(cat "$limit")
	work busy-idlers 20 >ready &
	await grep ready ready
	# Each of the 21 threads takes one for itself, and one for its rota.
	echo 42 >"$limit"
	counted -e instructions -p $! sleep 0.01 2>err || true
	echo "$usual" >"$limit"
	kill $!
	same incomplete "$(cell quality instructions)"
	between 1000000 100000000 "$(total instructions)"
	contains err max_tasks_per_user
}

hooks_run_uncounted_and_reports_add_up() {
	for _ in 1 2; do
		pmuctr stat -x ';' -o lines --append -S -r 2 -e instructions \
			--pre 'printf a >>order' --post 'printf c >>order; work spin 1000000' \
			sh -c 'printf b >>order'
	done
	same abcabcabcabc "$(cat order)"
	same 2 "$(count instructions | wc -l)"
	between 1 "$STARTUP" "$(count instructions | head -n 1)"
}

a_name_stays_in_its_field() {
	fields --per-thread -e 'cpu/event=0xc0,name=@a;b/' work family 1 '=x;"y'
	matches lines '^\\x3dx\\x3b\\x22y-[0-9]+;[0-9]+;;\\x40a\\x3bb;'
}

check_each every_spelling_gives_the_same_count a_term_reaches_its_field \
	modes_are_chosen_as_in_perf a_group_stays_in_one_pass \
	a_lacking_event_costs_only_itself \
	a_mistake_stops_the_run_and_names_the_cure details_and_metrics_are_added \
	a_delay_and_a_timeout_choose_the_stretch a_thread_can_be_counted_alone \
	cpus_are_added_up_by_place elapsed_time_covers_the_counts_of_many_threads \
	threads_are_counted_without_room_for_their_children \
	hooks_run_uncounted_and_reports_add_up a_name_stays_in_its_field
finish
