#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Software-defined events in pmuctr stat. tests/sde/instrumented/library.c says
# what a step of n adds to each.

# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# values NAMES ARGUMENT...: each event's value, with ! if it is incomplete, or -.
values() {
	# shellcheck disable=SC2086
	events=$(printf 'sde:::Demo::%s,' $1 | sed 's/Demo::Own/Own/g')
	shift
	counted -e "$events" "$@" 2>err || true
	awk -F, '$5 == "event" {
		print $8 == "exact" ? $9 : $8 == "incomplete" ? "!" $9 : "-"
	}' csv | xargs
}

ALL='steps narrow seconds load twice sum most created level series:CNT'

each_sort_comes_however_the_library_ends() {
	for end in '' unload demo_shutdown 'demo_shutdown die'; do
		# shellcheck disable=SC2086
		same '8 -4 0.5 2.5 16 10 10 8 2 2' \
			"$(values "$ALL" instrumented load 3 5 $end)"
	done
	same 7 "$(values Own::k instrumented late)"
	same 9 "$(values Own::heap instrumented tidy-heap)"
}

a_name_may_have_slashes() {
	same '7 7' "$(values 'Own::bytes/s Own::io/disk/reads' \
		instrumented bytes/s io/disk/reads)"
}

a_count_goes_on_over_several_lives() {
	same '8 16 8' "$(values 'steps twice created' \
		instrumented load 3 unload load 5)"
	same '8 16 8 2' "$(values 'steps twice created series:CNT' \
		instrumented load 3 demo_shutdown demo_register 5)"
}

a_reset_loses_no_count() {
	for how in '' fork; do
		# shellcheck disable=SC2086
		same '15 3 1' "$(values 'created series:CNT level' instrumented \
			load 3 demo_reset $how 5 demo_reset demo_reset_count 7)"
	done
}

processes_are_combined_as_suits_the_mode() {
	same '9 0.75 2.5 3' "$(values 'steps seconds load series:CNT' \
		sh -c 'instrumented load 3 5 & instrumented load 1; wait')"
	contains err 'load: the greatest of several processes'
	same '18 18 21' "$(values 'steps created sum' instrumented load 3 child 5)"
	same '!16 3' "$(values 'twice series:CNT' instrumented load 3 child 5)"
	same '!8' "$(values steps instrumented load 3 _child 5)"
	contains err 'a child of fork() did not give its part'
}

what_is_not_known_is_not_counted() {
	same '- - - 0' "$(values 'Steps series Own::heap steps' instrumented load heap)"
	contains err 'Steps: no process registered it'
	contains err 'series: its value is an address'
	contains err 'heap: its memory may have been freed'
	same - "$(values steps sh -c 'instrumented load 3; instrumented load 3 die')"
	contains err 'was killed'
	same '!3' "$(values steps -r 2 sh -c 'mkdir once && instrumented load 3; true')"
}

the_descriptor_may_be_lost_or_the_user_another() {
	# shellcheck disable=SC2016
	same 3 "$(values steps sh -c 'n=$(echo $PMUCTR_SDE_HANDOVER_1 | cut -d: -f2)
		eval "instrumented load 3 $n<>own"')"
	same 0 "$(wc -c <own)"
	same 3 "$(values steps as-user member "$here/programs/instrumented" load 3)"
	same 3 "$(values steps --post 'instrumented load 5' -r 2 instrumented load 3)"
	PMUCTR_SDE_HANDOVER_1=1:1:1:1 instrumented load 3 2>err
	contains err 'cannot reach pmuctr stat'
}

they_mix_with_the_processors_in_each_format() {
	cat >mine.txt <<-END
		event steps = sde:::Demo::steps
		event time = sde:::Demo::seconds
		event other = sde:::Demo::STEPS
		metric pace = steps / time
		metric tiny = steps / 1e9
		metric unknown = steps + other
	END
	counted -g mine.txt -e instructions instrumented load 3 5
	same 16 "$(total pace)"
	same 'not counted' "$(cell quality unknown)"
	between 1 "$STARTUP" "$(total instructions)"
	pmuctr stat -g mine.txt -o out instrumented load 3 5
	matches out ' 0.00000000800  tiny$'
	matches out '<not counted>  unknown +it divides by zero, or an event'
	set -- -e sde:::Demo::seconds,sde:::Demo::none -o - instrumented load 3
	pmuctr stat "$@" >out
	matches out '^ +0.25  sde:::Demo::seconds$'
	matches out '<not counted>  sde:::Demo::none +no process'
	pmuctr stat --json -r 2 "$@" | tr -d ' ' >out
	contains out '"value":0.25,"share":1,"deviation":0,"min":0.25,'
	contains out '"value":null,"share":0,"remark":"noprocess'
	pmuctr stat -x, "$@" >out
	matches out '^0.25,,sde:::Demo::seconds,[0-9]+,100.00,'
}

other_modes_say_why_not() {
	for mode in '-p 1' -a '-I 100' '-D 1' --per-thread -i; do
		# shellcheck disable=SC2086
		refuses 125 'only as they end' pmuctr stat $mode -e sde:::L::x true
	done
	refuses 125 'look like sde:::LIBRARY::NAME' pmuctr stat -e sde:::L true
}

check_each each_sort_comes_however_the_library_ends a_name_may_have_slashes \
	a_count_goes_on_over_several_lives a_reset_loses_no_count \
	processes_are_combined_as_suits_the_mode \
	what_is_not_known_is_not_counted \
	the_descriptor_may_be_lost_or_the_user_another \
	they_mix_with_the_processors_in_each_format other_modes_say_why_not
finish
