#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What regions count, and the events that PAPI_EVENTS selects.

here=$(cd "$(dirname "$0")" && pwd)
programs=$here/programs
regions=$programs/regions
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"
# shellcheck source=tests/papi/report.sh
. "$here/report.sh"

export PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC

nested_regions_count_their_own_work() {
	same '' "$("$regions" 900000 +a 100000 +b 200000 -b +b 300000 -b -a 2>&1)"
	same 'a b b' "$(field name)"
	same '-1 0 0' "$(field parent_region_id)"
	counts 600000 0/PAPI_TOT_INS
	counts 200000 1/PAPI_TOT_INS
	counts 300000 2/PAPI_TOT_INS
	[ "$(field 0/real_time_nsec)" -gt "$(field 2/real_time_nsec)" ]
	[ "$(field 0/cycles)" -gt "$(field 2/cycles)" ]
}

readings_count_from_the_beginning() {
	"$regions" +a 100000 '?a' +b 200000 '?a' -b 400000 -a
	counts 100000 0/PAPI_TOT_INS/read_1
	counts 300000 0/PAPI_TOT_INS/read_2
	counts 700000 0/PAPI_TOT_INS/region_value
	counts 200000 1/PAPI_TOT_INS
}

regions_nest_deeply() {
	# shellcheck disable=SC2046 # one step each
	same '' "$("$regions" $(seq 200 | sed 's/^/+/') \
		$(seq 200 | tac | sed 's/^/-/') 2>&1)"
	same 198 "$(field 199/parent_region_id)"
}

an_instant_event_is_not_a_difference() {
	PAPI_EVENTS='PAPI_TOT_INS=instant' "$regions" +a 100000 -a +b 200000 -b
	same instant "$(field PAPI_TOT_INS/type)"
	counts 300000 1/PAPI_TOT_INS
}

threads_count_apart() {
	"$regions" +main 100000 -main thread +one 200000 -one exit \
		thread +two 300000 -two exit
	counts 100000 0/regions/0/PAPI_TOT_INS
	counts 200000 1/regions/0/PAPI_TOT_INS
	counts 300000 2/regions/0/PAPI_TOT_INS
}

a_child_reports_only_its_own_regions() {
	PMI_RANK=3 "$regions" +before -before +parent \
		fork +child 5000000 -child exit -parent
	parent=papi_hl_output/rank_000003.json
	same 'before parent' "$(field name "$parent")"
	[ "$(field 1/PAPI_TOT_INS "$parent")" -lt 5000000 ]
	same child "$(field name papi_hl_output/rank_000003_*.json)"
	counts 5000000 PAPI_TOT_INS papi_hl_output/rank_000003_*.json
}

misuse_is_refused_and_loses_nothing() {
	same '-a=-14 -a=-1 ?c=-1 stop=-10 ipc=-10 -b=-1 ' \
		"$("$regions" -a +a +b -a '?c' stop ipc -b -a -b +open +in -in 2>errors)"
	contains errors 'the innermost open region is "b"'
	contains errors 'never ended: 1, the first "open"'
	same 'a b in' "$(field name)"
	same -1 "$(field 3/parent_region_id)"
}

regions_resume_after_losing_the_counters() {
	same 'stop=-7 -lost=-9 ' "$("$regions" +a -a stop stop ipc +b 100000 -b \
		+lost shutdown -lost +c 200000 -c shutdown 2>errors)"
	same 'a b c' "$(field name)"
	counts 100000 1/PAPI_TOT_INS
	counts 200000 3/PAPI_TOT_INS
}

lists_are_read_as_people_type_them() {
	for list in ' PAPI_TOT_INS , PAPI_TOT_CYC = instant ,' \
		'"PAPI_TOT_INS=delta;PAPI_TOT_CYC=INSTANT"' \
		"$(printf 'PAPI_TOT_INS\r\nPAPI_TOT_CYC=instant\r')"; do
		same '' "$(PAPI_EVENTS=$list "$regions" +a -a 2>&1)"
		same 'delta instant' "$(field 'PAPI_TOT_[A-Z]*/type')"
	done
}

a_dropped_event_is_named() {
	PAPI_EVENTS=PAPI_TOT_INZ,PAPI_TOT_INS,PAPI_TOT_INS \
		"$regions" +a 100000 -a 2>errors
	contains errors 'not counting PAPI_TOT_INZ'
	contains errors 'PAPI_TOT_INS is named twice'
	counts 100000 PAPI_TOT_INS
}

cycles_are_the_default() {
	env -u PAPI_EVENTS "$regions" +a -a
	same delta "$(field PAPI_TOT_CYC/type)"
	PAPI_EVENTS=wrong "$regions" +a -a 2>errors
	contains errors 'no usable event'
	same delta "$(field PAPI_TOT_CYC/type)"
}

none_turns_recording_off() {
	same '' "$(PAPI_EVENTS=NONE "$regions" +a '?a' -a stop +b -b 2>&1; ls)"
}

# Any PMU here has at most 12 counters, and these are 15 events.
multiplexed_regions_are_scaled_one_by_one() {
	PAPI_EVENTS=$(seq 0 13 | awk -v x86="$(uname -m | grep -c x86)" '{
		printf x86 ? "r%x28000c0," : "r3e%x,", $1 }')PAPI_TOT_INS
	"$regions" +a -a 2>errors
	contains errors PAPI_MULTIPLEX=1
	PAPI_MULTIPLEX=1 "$regions" +a 100000000 -a +b 200000000 -b +c -c 2>errors
	# In a steady loop an estimate is far nearer than this 1%.
	same 200 "$(field 1/PAPI_TOT_INS |
		awk '{ print ($1 > 198e6 && $1 < 202e6) ? 200 : $1 }')"
	same '' "$(cat errors)"
	same '' "$(field '2/r[0-9a-f]*' | grep -e -)"
	grep -q '"pmuctr_multiplexed":"1"' papi_hl_output/*.json
}

# The loop has a branch in two instructions, and the library far fewer.
a_ratio_comes_from_the_regions_own_terms() {
	echo 'EVENT,SHARE,DERIVED_INFIX,100*N0/N1,PAPI_BR_INS,PAPI_TOT_INS' >events
	export PAPI_USER_EVENTS_FILE=events PAPI_EVENTS=SHARE
	"$regions" +a 4000000 -a +b 4000000 '?b' -b
	for path in 0/SHARE 1/SHARE/read_1 1/SHARE/region_value; do
		field "$path" | grep -xE '49|50'
	done
}

sums_are_those_of_the_executions() {
	PAPI_HL_RECORDS=0 PAPI_EVENTS=PAPI_TOT_INS,PAPI_BR_INS=instant "$regions" \
		+a +b 100000 -b +b 500000 -b +b 200000 '?b' -b -a 2>errors
	same '' "$(cat errors)"
	same 'a b / -1 0 / 1 3' \
		"$(field name) / $(field parent_region_id) / $(field executions)"
	counts 800000 regions/1/PAPI_TOT_INS
	counts 100000 sums/1/PAPI_TOT_INS/min
	counts 500000 sums/1/PAPI_TOT_INS/max
	same "$(field sums/1/PAPI_BR_INS/max)" "$(field regions/1/PAPI_BR_INS)"
}

# Software events are read through the descriptor.
closed_descriptors_lose_only_the_open_regions() {
	same '-open=-5 ' "$(PAPI_EVENTS=PAPI_TOT_INS,perf::CONTEXT-SWITCHES \
		"$regions" +before -before +open closefrom +in 100000 -in -open \
		+after 200000 -after 2>errors)"
	contains errors 'their counts were short: 1, the first "open"'
	same 'before in after / -1 -1 -1' "$(field name) / $(field parent_region_id)"
	counts 100000 2/PAPI_TOT_INS
	counts 200000 3/PAPI_TOT_INS
}

check_each nested_regions_count_their_own_work \
	readings_count_from_the_beginning regions_nest_deeply \
	an_instant_event_is_not_a_difference threads_count_apart \
	a_child_reports_only_its_own_regions \
	misuse_is_refused_and_loses_nothing \
	regions_resume_after_losing_the_counters \
	lists_are_read_as_people_type_them a_dropped_event_is_named \
	cycles_are_the_default none_turns_recording_off \
	multiplexed_regions_are_scaled_one_by_one \
	a_ratio_comes_from_the_regions_own_terms sums_are_those_of_the_executions \
	closed_descriptors_lose_only_the_open_regions
finish
