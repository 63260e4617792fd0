#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr record and report find the right shares, lines and callers.

# shellcheck source=tests/tools/profile.sh
. "$(dirname "$0")/profile.sh"
require_guest

# in_each_way MODE CALLERS: with frame pointers, and without them.
in_each_way() {
	pmuctr record -e instructions -c "$PERIOD" -g \
		shares-fp "$1" "$PASSES" "$here/programs/libsplit-fp.so"
	under "$2"
	pmuctr record -e instructions -c $((2 * PERIOD + 1)) --call-graph dwarf \
		shares-nofp "$1" "$PASSES" "$here/programs/libsplit-nofp.so"
	under "$2"
}

in_a_pie() {
	in_each_way plain main
}

in_a_loaded_library() {
	in_each_way library 'main;in_library'
	pmuctr report --sort module >table
	within_2 100 "$(share 1 ' libsplit-nofp.so ')"
}

in_four_threads() {
	in_each_way threads in_thread
	pmuctr report --sort thread >table
	same 4 "$(grep -cE '^ 2[3-6]\...% .* shares-nofp$' table)"
}

in_a_short_lived_child() {
	in_each_way child main
}

# 40 ms are 160 samples, and a few more while the period is being found.
by_frequency() {
	taskset 1 pmuctr record -e cycles shares-fp plain $((2 * PASSES))
	three_to_one --sort function
	matches table '^(1[3-9]|2[0-2]). samples of cycles'
}

# The emulator's clock also runs while another CPU has its turn.
on_the_clock() {
	taskset 1 pmuctr record -F 10007 -g shares-fp plain "$PASSES"
	under main
	contains table 'samples of task-clock'
}

# Their copy of the stack's top reaches these few callers.
without_frame_pointers_no_caller_is_wrong() {
	pmuctr record -c "$PERIOD" -g shares-nofp plain "$PASSES"
	under main
	pmuctr record -c "$PERIOD" -g shares-nofp recursion "$PASSES"
	under recurse
	within_2 100 "$(stack_share ';.missing callers.;recurse;')"
}

through_recursion_and_a_signal() {
	pmuctr record -c "$PERIOD" -g shares-fp recursion "$PASSES"
	under "main$(printf ';recurse%.0s' $(seq 41))"
	pmuctr report >table
	within_2 100 "$(share 2 ' recurse$')"
	pmuctr record -c $((2 * PERIOD + 1)) --call-graph dwarf \
		shares-nofp handler "$PASSES"
	under 'main;.*;in_handler'
}

in_the_vdso_and_a_stub() {
	pmuctr record -c "$PERIOD" -g shares-fp time 200000
	pmuctr report --folded >stacks
	contains stacks 'main;ask_the_time;clock_gettime@plt '
	# RISC-V's vDSO may have no unwind rules, and its C library has no frames.
	gap=
	[ "$(uname -m)" != riscv64 ] || gap='|\[missing callers\]'
	matches stacks "main;(ask_the_time$gap);clock_gettime;"
	pmuctr report --sort module --folded >stacks
	matches stacks "(shares-fp$gap);libc.so.6;\[vdso\] "
}

# Two instructions a pass, and a few hundred for each of the library's calls.
a_papi_program_counts_right() {
	alone=$(work self "$PASSES")
	between $((2 * PASSES)) $((2 * PASSES + 500)) "$alone"
	# A clock also runs in its own interrupts, which take at most a quarter.
	for event_and_most in cycles:251 task-clock:334; do
		same "$alone" "$(taskset 1 pmuctr record -e "${event_and_most%:*}" \
			-c "$PERIOD" -g work self "$PASSES")"
		pmuctr report >table
		between 240 "${event_and_most#*:}" "$(samples_in workload_spin)"
	done
}

check_each in_a_pie in_a_loaded_library in_four_threads in_a_short_lived_child \
	by_frequency on_the_clock without_frame_pointers_no_caller_is_wrong \
	through_recursion_and_a_signal in_the_vdso_and_a_stub \
	a_papi_program_counts_right
finish
