# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0

# load_fails ERROR CURE: with that error, one line in the log, and no trace.
load_fails() {
	before=$(dmesg | wc -l)
	"$kmod/programs/load" >error
	contains error "$1"
	# The kernel itself remarks on a module from outside its tree.
	dmesg | tail -n "+$((before + 1))" | grep -v taint >log
	same 1 "$(wc -l <log)"
	contains log 'pmuctr: '
	contains log "$2"
	[ ! -e /dev/pmuctr ]
	[ ! -e /sys/module/pmuctr ]
}

kmod=$(cd "$(dirname "$0")" && pwd)
