#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Files of metrics, as "pmuctr list" reads and checks them.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
PATH=$PMUCTR_BUILD/bin:$PATH

listed() {
	pmuctr list --cpu "${1:-skx}" ./group.txt
}

the_built_in_groups_are_sound_on_every_processor() {
	for cpu in $(pmuctr list cpus | cut -d ' ' -f 1); do
		pmuctr list --cpu "$cpu" groups >all
		contains all "ipc = PAPI_TOT_INS / PAPI_TOT_CYC"
	done
	for file in "$PMUCTR_TOP"/presets/metrics/*.txt; do
		pmuctr list "$file" >out
	done
}

a_group_may_be_saved_by_any_editor() {
	printf 'description  A b\nevent e = cycles\nmetric m [u] = e / 2\n' >group.txt
	listed >clean
	contains clean 'm = e / 2'
	printf '\357\273\277Description\tA  b\r\n\r\nEVENT e=cycles\r METRIC m\302\240[ u ]=e / 2 # c' \
		>group.txt
	listed | cmp - clean
	printf '\357\273\277%s\n' 'description A b' 'event e = cycles' 'metric m = e / 2' \
		>group.txt
	listed | cmp - clean
	printf '\377\376m\0e\0' >group.txt
	refuses 1 "UTF-16" listed
}

# is_refused LINE TEXT
is_refused() {
	printf 'version 1\nmetric first [u] = PAPI_TOT_INS\n%s\n' "$1" >group.txt
	refuses 1 "./group.txt:3: " listed
	contains err "$2"
}

a_mistake_is_named_by_file_and_line() {
	is_refused 'metric m [u] = PAPI_TOT_INZ' "'PAPI_TOT_INZ' is not a preset"
	is_refused 'metric m [u] = r1:u / 2' "as in 'event x = r1:u'"
	is_refused 'metric m [u] = PAPI_TOT_INS +' "a name or '(' at its end"
	is_refused 'metric m [u] = PAPI_TOT_INS ** 2' 'at "* 2"'
	is_refused 'metric m [u] = 1,5 * PAPI_TOT_INS' 'one of + - * / at ",5'
	is_refused 'metric m [u] = 0x10 * PAPI_TOT_INS' "a decimal number"
	is_refused 'metric m [u] = min(PAPI_TOT_INS)' "needs ','"
	is_refused 'metric m [u] = SECONDS' "from 1 to 24 events"
	is_refused 'metric m [u = PAPI_TOT_INS' "expected 'metric NAME [UNIT]"
	is_refused 'metric m [# of x] = PAPI_TOT_INS' 'begins a comment'
	is_refused 'metric m PAPI_TOT_INS' "expected 'metric NAME [UNIT]"
	is_refused 'metric m = 2 * first' "define it with 'let' too"
	is_refused 'metric m n [u] = PAPI_TOT_INS' "letters, digits"
	is_refused 'let x = x + 1' "no line above defines it"
	is_refused 'let seconds = 1' "has a meaning already"
	is_refused 'event a-b = cycles' "letters, digits and _"
	is_refused 'event a = cycles / 2' "'let' takes a formula"
	is_refused 'events cycles' "no 'event' line above"
	is_refused 'for skx skylake' "no core 'skylake'"
	is_refused 'within first' "no other metric above"
	is_refused 'note' "only under an event"
	is_refused 'metrik m [u] = 1' 'not with "metrik"'
	is_refused 'version 2' "its format has version 2"
	is_refused "let x = $(printf '(%.0s' $(seq 1000))1" "fewer brackets"
	: >group.txt
	refuses 1 "it has no line 'metric" listed
	refuses 1 "No such file" pmuctr list ./absent.txt
}

names_that_double_are_refused_at_once() {
	{
		echo "let n0 = PAPI_TOT_INS"
		for n in $(seq 200); do
			echo "let n$n = n$((n - 1)) + n$((n - 1))"
		done
		echo "metric m [u] = n200"
	} >group.txt
	refuses 1 "group.txt:202: with its names written out" listed
}

lines_hold_for_their_cores() {
	cat >group.txt <<-'END'
		for zen4 n1
		let some = PAPI_BR_INS
		metric here [u] = some
		for all
		metric also-here [u] = 2 * some
		event typo = instructons
		metric lost [u] = typo
	END
	listed zen4 >out
	contains out "here = some"
	contains out "also-here = 2 * some"
	contains out "instructons"
	listed skx >out
	lacks out here
}

a_line_that_cannot_override_is_refused() {
	printf 'let width = 4\nfor skx\nlet width = 8\nmetric m = width * PAPI_TOT_CYC\n' >group.txt
	refuses 1 "group.txt:3: this line is never used, as line 1 gives 'width'" listed
	printf 'let n = PAPI_TOT_INS\nlet N = 2 * n\nmetric m = n\n' >group.txt
	refuses 1 "group.txt:2: this line is never used, as 'N' keeps" listed
	printf 'for skx\nlet width = 8\nfor all\nlet width = 4\nmetric m = width * PAPI_TOT_CYC\n' \
		>group.txt
	listed >out
	contains out 'm = width * PAPI_TOT_CYC'
}

a_metric_is_one_in_any_case() {
	printf 'event x = none\nmetric Rate = x\nmetric rate = PAPI_TOT_INS\n' >group.txt
	listed >out
	contains out 'Rate = PAPI_TOT_INS'
}

check_each the_built_in_groups_are_sound_on_every_processor \
	a_group_may_be_saved_by_any_editor a_mistake_is_named_by_file_and_line \
	names_that_double_are_refused_at_once lines_hold_for_their_cores \
	a_line_that_cannot_override_is_refused a_metric_is_one_in_any_case
finish
