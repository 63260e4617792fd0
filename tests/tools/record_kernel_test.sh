#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The kernel's and a module's names.  Their list takes the emulator a while.

# shellcheck source=tests/tools/profile.sh
. "$(dirname "$0")/profile.sh"
require_guest

the_kernel_is_above_its_callers_and_modules_have_names() {
	pmuctr record -k -g -c "$PERIOD" sh -c \
		'shares-fp kernel 50000; pmuctr stat -r 30 -o /dev/null true'
	pmuctr report --folded >stacks
	# Arm's kernel passes over the caller of a leaf.
	caller=sys_getppid
	[ "$(uname -m)" != aarch64 ] || caller='(sys_getppid|invoke_syscall)'
	matches stacks ";main;enter_kernel;getppid;.*$caller;__task_pid_nr_ns "
	matches stacks ';ioctl;.*sys_ioctl;[a-z_]*ioctl;'
	lacks stacks '[pmuctr]'
}

check_each the_kernel_is_above_its_callers_and_modules_have_names
finish
