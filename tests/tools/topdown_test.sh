#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Top-down and bandwidth on loops of known make-up, against the emulator's account.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

FIRST_LEVEL="retiring bad-speculation frontend-bound backend-bound"
cpu=1

# measured WORKLOAD OPTION...: leaves our report in csv, and the model's in truth.
# Nothing else runs on that CPU, so its account grows by this run alone.
measured() {
	workload=$1
	shift
	taskset -p $((1 << (1 - cpu))) $$ >/dev/null
	taskset -c "$cpu" shares none >before
	taskset -c $((1 - cpu)) pmuctr stat --csv -o csv --pin "$cpu" "$@" \
		shares "$workload" >after 2>notes
	paste before after | awk '
		{ name[NR] = $1; grown[NR] = $4 - $2; all += NR <= 8 ? grown[NR] : 0 }
		END {
			split("'"$FIRST_LEVEL"'", whole)
			for (i = 1; i <= 8; i++)
				print name[i], 100 * grown[i] / all
			for (i = 1; i <= 4; i++)
				print whole[i], 100 * (grown[2 * i - 1] + grown[2 * i]) / all
			print "memory-volume", 64 * grown[9] / 1e6
		}' >truth
}

# close_to EXPECTED SEEN MARGIN
close_to() {
	awk -v a="$1" -v b="$2" -v margin="$3" \
		'BEGIN { exit !(a != "" && b != "" && a - b <= margin && b - a <= margin) }' && return
	echo "expected $1 within $3, but saw '$2'"
	cat truth csv
	return 1
}

truth_of() {
	sed -n "s/^$1 //p" truth
}

sum_of() {
	for name; do cell value "$name"; done | awk '{ sum += $1 } END { print sum }'
}

# first_level_is_true MARGIN
first_level_is_true() {
	# shellcheck disable=SC2086 # a list
	close_to 100 "$(sum_of $FIRST_LEVEL)" 0.01
	for name in $FIRST_LEVEL; do
		close_to "$(truth_of "$name")" "$(cell value "$name")" "$1"
	done
}

# The account also has the end of the run before, some 1% of these.
the_first_level_is_the_models() {
	for workload in mixed memory code branches; do
		measured "$workload" --topdown
		first_level_is_true 1
		same exact "$(cell quality retiring)"
		same '' "$(cell value core-bound)"
	done
}

# Where the events take turns, the program's start is seen by only some groups.
the_second_level_is_the_models() {
	for pair in code:fetch-latency branches:branch-mispredicts memory:core-bound; do
		measured "${pair%:*}" -g topdown
		first_level_is_true 4
		part=$(cell value "${pair#*:}")
		# Neoverse has no second level before N3.
		[ "$PMUCTR_MACHINE" != arm64 ] || continue
		[ "$PMUCTR_MACHINE" != intel-hybrid ] ||
			part=$(sum_of "adl_glc::${pair#*:}" "adl_grt::${pair#*:}")
		close_to "$(truth_of "${pair#*:}")" "$part" 4
		close_to "$(cell value frontend-bound)" \
			"$(sum_of fetch-latency fetch-bandwidth)" 0.01
	done
}

each_kind_of_core_has_its_shares() {
	for kind in 0:adl_glc:adl_grt 1:adl_grt:adl_glc; do
		cpu=${kind%%:*} cores=${kind#*:}
		measured memory -g topdown
		first_level_is_true 1
		close_to "$(truth_of backend-bound)" \
			"$(cell value "${cores%:*}::backend-bound")" 1
		same '' "$(cell value "${cores#*:}::backend-bound")"
	done
}

the_table_has_a_bar_and_a_meaning() {
	pmuctr stat -o table -g topdown shares memory >/dev/null
	matches table '^  \[#*x*\.*={35,}\]$'
	same 74 "$(grep -m 1 '^  \[' table | tr -d '\n' | wc -c)"
	contains table '= backend-bound'
	contains table 'The largest is backend-bound: instructions wait'
}

programs_can_add_perfs_names() {
	measured memory -e perf::slots,TOPDOWN:SLOTS,topdown-be-bound
	same "$(total perf::slots)" "$(total TOPDOWN:SLOTS)"
	close_to "$(truth_of backend-bound)" \
		"$((100 * $(total topdown-be-bound) / $(total perf::slots)))" 2
}

# The loop alone reads 12.8 MB; the margin is for the end of the run before.
bandwidth_is_what_the_loop_reads() {
	measured memory -g bandwidth -e duration_time
	volume=$(cell value memory-volume)
	close_to "$(truth_of memory-volume)" "$volume" 0.3
	close_to 12.8 "$volume" 5
	close_to "$(awk "BEGIN { print $volume * 1e9 / $(total duration_time) }")" \
		"$(cell value memory-bandwidth)" 0.1
	contains notes "Lines written back"
}

check_each bandwidth_is_what_the_loop_reads
case $PMUCTR_MACHINE:$PMUCTR_CPU in
amd:* | arm64:cortex-a57*) ;;
*)
	check_each the_first_level_is_the_models the_second_level_is_the_models \
		the_table_has_a_bar_and_a_meaning programs_can_add_perfs_names
	;;
esac
[ "$PMUCTR_MACHINE" != intel-hybrid ] || check_each each_kind_of_core_has_its_shares
finish
