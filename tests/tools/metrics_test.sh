#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Users' files of metrics in "pmuctr stat", and groups that the processor lacks.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# thousandths NAME
thousandths() {
	cell value "$1" | awk '{ printf "%.0f\n", 1000 * $1 }'
}

a_file_gives_its_metrics() {
	cat >'my, metrics.txt' <<-'END'
		note Ten instructions make a pass.
		event absent = PAPI_L3_ICW
		event all = instructions
		event kernel = instructions:k
		let stores = absent
		let stores = PAPI_SR_INS
		metric stores [a pass] = 10 * stores / all
		metric ipc [my own] = min(7, max(all, 0))
		metric kernel-share [%] = 100 * kernel / (kernel + all)
		metric never [-] = all / (all - all)
		metric lost [-] = absent
	END
	counted -g './my, metrics.txt' work mixed 2000000 2>err
	between 2900 3000 "$(thousandths stores)"
	same 7000 "$(thousandths ipc)"
	between 1 50000 "$(thousandths kernel-share)"
	same '' "$(cell value never)"
	contains err "leaving out lost: "
	contains err "Ten instructions make a pass."
	pmuctr stat --json -o json -M './my, metrics.txt' true 2>err
	contains json '"notes":["Ten instructions make a pass."]'
}

a_bad_file_stops_the_run() {
	printf 'metric m [u] = PAPI_TOT_INS +\n' >bad.txt
	refuses 125 "bad.txt:1: the formula needs" pmuctr stat -g bad.txt touch ran
	printf 'event e = instructons\nmetric m [u] = e\n' >bad.txt
	refuses 125 "instructons" pmuctr stat -g bad.txt touch ran
	refuses 125 "as in ./mine" pmuctr stat -g mine touch ran
	[ ! -e ran ]
}

# Zen 2 lacks the events.
topdown_is_refused_without_its_events() {
	for option in '-g topdown' --topdown --td-level=2 '-M TopdownL1'; do
		# shellcheck disable=SC2086 # an option and its value
		refuses 125 "no metric of group 'topdown'" pmuctr stat $option touch ran
	done
	[ ! -e ran ]
}

check_each a_file_gives_its_metrics a_bad_file_stops_the_run \
	topdown_is_refused_without_its_events
finish
