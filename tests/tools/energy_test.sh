#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands on energy, in a guest with two packages of two CPUs.

# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# While they idle, the model's packages take 22 W and 27 W. Starting a program
# adds less than a joule.
idle() {
	between $(($1 * 1000000000 - 1000000)) $((($1 + 1) * 1000000000)) "$2"
}

stat_counts_energy_beside_the_processor() {
	counted -e PAPI_TOT_INS,rapl:::PACKAGE_ENERGY,power/energy-pkg/ \
		-e rapl:::PACKAGE_ENERGY:PACKAGE1 sleep 10
	idle 490 "$(total rapl:::PACKAGE_ENERGY)"
	idle 490 "$(total power/energy-pkg/)"
	idle 270 "$(total rapl:::PACKAGE_ENERGY:PACKAGE1)"
	between 1 "$STARTUP" "$(total PAPI_TOT_INS)"
	same '"nJ" exact' "$(cell unit power/energy-pkg/) $(cell quality power/energy-pkg/)"
}

the_group_gives_joules_and_watts() {
	counted -g energy sleep 10
	same '490 49' "$(total package-energy) $(total package-power)"
	same '40 4' "$(total cores-energy) $(total cores-power)"
	same '"J" "W"' "$(cell unit package-energy) $(cell unit package-power)"
}

each_package_counts_once_in_its_own_row() {
	counted -a --per-socket -e power/energy-pkg/ sleep 10
	idle 220 "$(total power/energy-pkg/ S0)"
	idle 270 "$(total power/energy-pkg/ S1)"
	counted -C 2,3 -e power/energy-pkg/ sleep 10
	idle 270 "$(total power/energy-pkg/)"
	counted -a --per-cpu -e power/energy-pkg/ sleep 1
	same 'exact not counted exact not counted' \
		"$(cell quality power/energy-pkg/ | xargs)"
	refuses 125 'no thread' pmuctr stat --per-thread -e power/energy-pkg/ true
}

intervals_add_up_and_a_fixed_value_does_not() {
	counted -I 1000 -e rapl:::PACKAGE_ENERGY,rapl:::THERMAL_SPEC:PACKAGE0 sleep 3
	idle 147 "$(total rapl:::PACKAGE_ENERGY)"
	[ "$PMUCTR_MACHINE" = intel ] || return 0
	same 150 "$(cell value rapl:::THERMAL_SPEC:PACKAGE0 | sort -u)"
	printf 'event e = rapl:::THERMAL_SPEC:PACKAGE0\nmetric tdp [W] = e' >tdp.txt
	counted -g tdp.txt true
	same 150 "$(total tdp)"
}

# Both count the same run, and perf's is longer by our start.
perf_agrees_while_it_counts_too() {
	perf stat -x, -o theirs -a -e power/energy-pkg/ -- \
		pmuctr stat -x, -o ours -e power/energy-pkg/ sleep 100
	cat theirs ours
	theirs=$(awk -F'[.,]' '/,Joules,power/ { print $1 }' theirs)
	between $((theirs - 5)) "$theirs" \
		"$(awk -F'[.,]' '/,Joules,power/ { print $1 }' ours)"
}

the_utilities_know_it() {
	papi_native_avail -i rapl -c >out
	contains out 'rapl:::PP0_ENERGY:PACKAGE1'
	lacks out '<NA>'
	papi_xml_event_info -n -c 2 >out
	contains out 'name="rapl:::PACKAGE_ENERGY_CNT:PACKAGE0"'
	papi_command_line PAPI_TOT_INS rapl:::PACKAGE_ENERGY:PACKAGE0 >out
	matches out 'PACKAGE0 :[[:space:]]+[1-9][0-9]* nJ'
	pmuctr explain rapl:::PACKAGE_ENERGY >out
	contains out 'for all packages'
	"$PMUCTR_PEER/bin/papi_command_line" rapl:::PACKAGE_ENERGY:PACKAGE1 >out
	matches out 'PACKAGE1 :[[:space:]]+[1-9][0-9]* nJ'
}

without_the_privilege_it_is_disabled_with_the_reason() {
	as-user member papi_component_avail >out
	matches out 'Disabled: .*CAP_PERFMON'
	as-user member pmuctr stat -e power/energy-pkg/ true 2>out
	matches out '<not supported>.*CAP_PERFMON'
	refuses 125 CAP_PERFMON as-user member pmuctr stat -g energy true
}

check_each stat_counts_energy_beside_the_processor \
	the_group_gives_joules_and_watts each_package_counts_once_in_its_own_row \
	intervals_add_up_and_a_fixed_value_does_not perf_agrees_while_it_counts_too \
	the_utilities_know_it without_the_privilege_it_is_disabled_with_the_reason
finish
