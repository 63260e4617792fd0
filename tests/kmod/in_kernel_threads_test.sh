#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "pmuctr stat" and "pmuctr record" on a kernel thread.
# shellcheck disable=SC2317 # check_each calls the functions

# shellcheck source=tests/kmod/survey.sh
. "$(dirname "$0")/survey.sh"

thread=$(grep -lx migration/0 /proc/[0-9]*/comm | cut -d/ -f3)
moves='for i in 1 2 3 4 5; do taskset 1 taskset 2 true; done'

kernel_mode_is_the_default() {
	counted -e instructions -p "$thread" -- sh -c "$moves"
	[ "$(total instructions)" -gt 0 ]
	exits 0 pmuctr record -e instructions -c 2000 -t "$thread" -- sh -c "$moves"
	matches err ' [1-9][0-9]* samples in'
	refuses 125 'thread needs CAP_PERFMON' \
		as-user member pmuctr record -t "$thread" true
}

# Reading /proc/kallsyms takes over 100 such periods, and is no part of the command.
sampling_starts_after_the_symbols_are_read() {
	exits 0 pmuctr record -a -k -e instructions -c 1000000 -- true
	between 0 50 "$(sed -n 's/.* \([0-9]*\) samples in.*/\1/p' err)"
}

check_each kernel_mode_is_the_default
# Their kernels have far fewer symbols, or far longer paths.
case $PMUCTR_KERNEL in
debug | no-perf) ;;
*) check_each sampling_starts_after_the_symbols_are_read ;;
esac
finish
