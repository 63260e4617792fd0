#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "pmuctr stat --function".
# shellcheck disable=SC2317 # check_each calls the functions

# shellcheck source=tests/kmod/survey.sh
. "$(dirname "$0")/survey.sh"

# Under lockdep and KASAN, a probe costs a tenth less here than where it is measured.
slack=0
[ "$PMUCTR_KERNEL" != debug ] || slack=400

a_function_is_counted_from_entry_to_return() {
	counted --function client:client_function,hrtimer_nanosleep \
		-e instructions -- sh -c 'client function 20 ten 5; usleep 1000'
	cat csv
	lacks csv thread
	cost=$(sums client:client_function undisturbed probe_cost)
	between 20 100000 "$cost"
	between 5 20 "$(sums client:client_function undisturbed executions)"
	# A probe's cost varies with the first instruction, which it emulates or steps.
	between 9800 10200 $(($(sums client:client_function undisturbed least) - cost))
	same 1 "$(sums hrtimer_nanosleep disturbed executions)"
}

# The outermost of five levels keeps its own probes alone, and 100 for each frame.
inner_probes_cost_the_outer_nothing() {
	counted --function 'client_recurse()' -e instructions -- client recurse 10
	cat csv
	cost=$(sums client_recurse undisturbed probe_cost)
	between $((49500 - 5 * slack)) 50500 \
		$(($(sums client_recurse undisturbed most) - cost))
}

# The outer has a jump of its own, or a call and a frame.
a_function_that_jumps_to_another_includes_it() {
	counted --function client_jump,client_function -e instructions -- \
		client jump 20 function 20
	cat csv
	inner=$(sums client_function undisturbed least)
	between $((1 - slack)) 15 $(($(sums client_jump undisturbed least) - inner))
	between $((1 - slack)) 15 $(($(sums client_jump undisturbed most) - inner))
}

the_making_of_probes_is_not_counted() {
	counted --function register_kretprobe,unregister_kretprobe,client_function \
		-e instructions -- true
	same 3 "$(grep -c ',undisturbed,0,' csv)"
}

functions_that_cannot_be_probed_are_refused() {
	refuses 125 'enters at __' pmuctr stat --function sys_read -- true
	# Whether or not the kernel has an unrelated function of that name.
	pmuctr stat --function read -- true 2>err || true
	matches err 'enters at __[a-z0-9]+_sys_read'
	refuses 125 "use 'pmuctr record'" pmuctr stat --function main -- true
	refuses 125 'no pattern' pmuctr stat --function 'vfs_*' -- true
	refuses 125 'another name' pmuctr stat \
		--function client_function,client:client_function -- true
	refuses 125 'no function no_such' pmuctr stat --function no_such -- true
	refuses 125 'does not let' pmuctr stat --function after_step -- true
	refuses 125 'functions called' pmuctr stat --function on_switch -- true
}

a_kernel_without_probes_says_so() {
	refuses 125 CONFIG_KPROBES pmuctr stat --function schedule -- true
}

# Linux 6.12 on RISC-V does, even through its own interface.
kernel_refuses_probes() {
	events=/sys/kernel/tracing/kprobe_events
	[ -e "$events" ] || mount -t tracefs tracefs "${events%/*}"
	[ -e "$events" ] || return 1
	echo 'r:trial hrtimer_nanosleep' >>"$events" || return 0
	echo '-:trial' >>"$events"
	return 1
}

if [ "$PMUCTR_KERNEL" = no-perf ] ||
	{ [ "$(uname -m)" = riscv64 ] && kernel_refuses_probes; }; then
	check_each a_kernel_without_probes_says_so
else
	check_each a_function_is_counted_from_entry_to_return \
		inner_probes_cost_the_outer_nothing the_making_of_probes_is_not_counted \
		a_function_that_jumps_to_another_includes_it \
		functions_that_cannot_be_probed_are_refused
fi
finish
