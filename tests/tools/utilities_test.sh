#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# PAPI's utilities on a machine that can count.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

avail_has_the_columns_that_scripts_read() {
	papi_avail >all
	matches all '^Number Hardware Counters : [1-9]'
	matches all '^PAPI_TOT_CYC 0x8000003b  Yes   No   [A-Z]'
	available=$(awk '/^PAPI_/ && $3 == "Yes"' all | wc -l)
	contains all "Of 108 possible events, $available are available, of which"
	papi_avail -c >checked
	contains checked "Of $available available events"
}

but_for_the_release() {
	sed '/^PAPI version /d; /^--*$/d'
}

# Debian's own binaries, run on our library, are the reference for the layout.
# Those of 7.0 have a rule at the end of papi_avail's list, and another version.
listings_are_byte_for_byte_those_of_papi() {
	for command in papi_avail "papi_avail --br --tlb" "papi_component_avail -d" \
		papi_decode "papi_xml_event_info -p"; do
		# shellcheck disable=SC2086
		"$PMUCTR_PEER"/bin/$command | but_for_the_release >theirs
		$command | but_for_the_release | diff theirs -
	done
}

component_avail_lists_the_cpu() {
	papi_component_avail -d >out
	same 2 "$(grep -c '^Name:   perf_event ' out)"
	matches out 'Native: [1-9][0-9]*, Preset: [1-9][0-9]*, Counters: [1-9]'
	grep -A1 '^Name:   perf_event ' out >cpu
	lacks cpu Disabled
}

native_avail_tries_each_event() {
	papi_native_avail -c -i perf::instructions >out
	matches out '^\| perf::INSTRUCTIONS +\|$'
}

command_line_counts_what_it_can() {
	exits 1 papi_command_line PAPI_TOT_INZ PAPI_BR_INS
	contains out "Failed adding: PAPI_TOT_INZ"
	matches out '^because: .*PAPI_TOT_INS'
	contains out "Successfully added: PAPI_BR_INS"
	# Its loop has 2^20 - 1 passes, and a compiler may halve their branches.
	between 524000 1050000 "$(sed -n 's/^PAPI_BR_INS : \t//p' out | xargs)"
	exits 1 papi_command_line NOPE
	contains out 'No events specified!'
	exits 0 papi_command_line -x PAPI_TOT_INS
	matches out '0X[0-9A-F]+$'
}

cost_times_each_call() {
	papi_cost -t 200 -p -s -d -b 5 >out
	contains out "Total cost for PAPI_read (2 counters) over 200 iterations"
	for label in 'min cycles   ' 'mean cycles  ' '99% cycles   '; do
		between 6 8 "$(grep -c "^$label: [0-9]" out)"
	done
	# Each call stands in one bar of its distribution.
	same $((200 * $(grep -c '^Total cost' out))) 		"$(awk '/\*$/ { sum += $2 } END { print sum }' out)"
}

multiplex_cost_writes_its_tables() {
	papi_multiplex_cost -m 9 -x 10 -t 5 -s >out
	for call in startstop read read_ts accum reset; do
		same "9 10" "$(grep -v '^#' papi_"$call".dat | cut -f1 | xargs)"
	done
	matches papi_read.dat '^ +10. *[0-9]+. *[1-9][0-9]*.*nan$'
}

the_machine_is_described() {
	papi_hardware_avail >out
	matches out '^Numa Node 0 Threads +: 0 1 $'
	papi_mem_info >out
	contains out "Cache Information."
	papi_clockres >out
	same 4 "$(grep -c '^PAPI_get_[a-z_]* : ' out)"
}

check_each avail_has_the_columns_that_scripts_read component_avail_lists_the_cpu 	listings_are_byte_for_byte_those_of_papi \
	native_avail_tries_each_event command_line_counts_what_it_can 	cost_times_each_call multiplex_cost_writes_its_tables 	the_machine_is_described
finish
