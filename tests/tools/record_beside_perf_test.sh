#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Debian's perf reads pmuctr record's files, and pmuctr report reads perf's.

# shellcheck source=tests/tools/profile.sh
. "$(dirname "$0")/profile.sh"
require_guest

# perf's report goes into the file table, with no complaint.
perf_table() {
	perf report -i perf.data --stdio --no-children -g none --sort sym >table 2>err
	grep -v 'tips.txt' err >&2 && return 1
	return 0
}

# The two agree to the last digit, and on the truth.
shares_agree() {
	three_to_one
	ours="$(share 1 ' three$') $(share 1 ' one$')"
	perf_table
	same "$ours" "$(share 1 ' three *$') $(share 1 ' one *$')"
}

# The frames of the last sample in one(), as perf script has them.
perf_stack() {
	perf script -i perf.data -F ip,sym --no-inline | awk -v RS= '$2 == "one" {
		stack = ""; for (i = 2; i <= NF; i += 2) stack = stack " " $i }
		END { print stack }'
}

perf_report_gives_our_shares() {
	for options in "-c $PERIOD" '-e cycles -g' '-e task-clock'; do
		# shellcheck disable=SC2086 # a list of options
		taskset 1 pmuctr record $options shares-fp library $((4 * PASSES)) \
			"$here/programs/libsplit-fp.so"
		shares_agree
	done
	perf report -i perf.data --header-only >header
	contains header 'format 1'
	contains header 'name = task-clock'
}

# Only on arm64 does perf find the caller of a leaf that has no frame.
perf_script_shows_each_caller_once() {
	pmuctr record -g shares-fp child "$PASSES"
	perf_stack >stack
	matches stack '^ one (calls_one )?split main [^ ]+( [^ ]+ _start)?$'
	pmuctr record --call-graph dwarf shares-nofp plain "$PASSES"
	perf_stack >stack
	matches stack '^ one calls_one split main .*_start$'
}

perf_annotate_finds_the_loop() {
	pmuctr record shares-fp plain "$PASSES"
	perf annotate -i perf.data --stdio -s three >listing
	matches listing '^ +[1-9][0-9]+\.[0-9]+ +: +[0-9a-f]+: +(sub|j|b\.|cbnz)'
}

perf_names_the_kernel_and_each_event() {
	pmuctr record -k -e cycles,branches shares-fp kernel 50000
	perf_table
	contains table "of event 'cycles'"
	contains table "of event 'branches'"
	contains table '[k] __task_pid_nr_ns'
}

perf_reads_an_unfinished_file() {
	pmuctr record -e cycles sh -c "shares-fp plain $((8 * PASSES)); sleep 1; kill -9 \$PPID" || true
	shares_agree
	contains table "of event 'cycles'"
}

we_read_perfs_files() {
	# With a shorter period the kernel throttles perf, whose shares are then off.
	perf record -N -m 8M -e instructions:u -c 200003 \
		--call-graph dwarf shares-nofp threads $((6 * PASSES))
	under in_thread
	perf record -N -e instructions:u,branches:u -g -c 100003 \
		shares-fp child $((4 * PASSES))
	shares_agree
	three_to_one -e branches
	perf record -N -o - -e instructions:u true >piped
	refuses 1 'written to a pipe' pmuctr report -i piped
}

check_each perf_report_gives_our_shares perf_script_shows_each_caller_once \
	perf_annotate_finds_the_loop perf_names_the_kernel_and_each_event \
	perf_reads_an_unfinished_file we_read_perfs_files
finish
