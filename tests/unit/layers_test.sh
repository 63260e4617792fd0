#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The check of the library's layers, on small trees that break each rule.
# shellcheck source=../support/tap.sh
. "$PMUCTR_TOP/tests/support/tap.sh"

# write FILE LINE
write() {
	mkdir -p "$(dirname "$1")"
	echo "$2" >>"$1"
}

# calls FILE CALLEE: FILE defines a function of its own name, which calls the
# other with no include, so that only its object file shows it.
calls() {
	write "$1.c" "void $2(void); void ${1##*/}(void) { $2(); }"
	mkdir -p "obj/${1%/*}"
	cc -c -o "obj/$1.o" "$1.c"
}

# ring FOLDER COUNT: so many files, each of which calls the next.
ring() {
	for n in $(seq "$2"); do
		calls "$1/f$n" "f$((n % $2 + 1))"
	done
}

check_layers() {
	calls lib/base/bottom elsewhere
	find obj -name '*.o' -print0 |
		xargs -0 "$PMUCTR_TOP/scripts/check-layers" obj >output 2>&1
}

fails_with() {
	check_layers && return 1
	contains output "$1"
}

downward_use_passes() {
	calls lib/set/middle bottom
	calls arch/x86/lib/driver/upper middle
	write lib/api/api.h '#include "cpu/cpu.h"'
	write lib/cpu/part.h '#include "set/set.h"'
	write tools/main.c '#include "api/commands.h"'
	check_layers
	same '' "$(cat output)"
}

an_upward_call_fails() {
	calls lib/set/middle top
	calls lib/api/top bottom
	fails_with 'set/ may not use top of lib/api/top'
}

an_upward_call_from_an_architecture_fails() {
	calls arch/arm64/lib/system/middle top
	calls lib/events/top bottom
	fails_with 'system/ may not use top'
}

a_call_within_a_layer_fails() {
	calls lib/overflow/left right
	calls lib/cpu/right bottom
	fails_with 'overflow/ may not use right'
}

an_upward_include_fails() {
	write lib/events/event.h '#include "driver/driver.h"'
	write lib/events/event.h '#include "../set/set.h"'
	fails_with 'event.h:1: events/ may not include driver/driver.h'
	contains output 'event.h:2: events/ may not include ../set/set.h'
}

reaching_into_a_component_fails() {
	write lib/api/api.h '#include "cpu/part.h"'
	write lib/highlevel/log.h '#include "cpu/cpu.h"'
	fails_with 'api/ may not include cpu/part.h'
	contains output 'highlevel/ may not include cpu/cpu.h'
}

a_second_header_in_a_command_fails() {
	write tools/pmuctr/list.c '#include "set/set.h"'
	fails_with 'list.c:1: use api/commands.h, not set/set.h'
}

a_file_in_no_layer_fails() {
	write lib/loose.h ''
	calls lib/new/file bottom
	fails_with 'lib/loose.h: is in no layer'
	contains output 'lib/new/file: is in no layer'
}

a_cycle_of_four_is_only_shown() {
	ring lib/set 4
	check_layers
	contains output 'a cycle of 4 files'
}

a_cycle_of_five_fails() {
	ring lib/set 5
	fails_with 'the most is 4'
}

a_cycle_between_folders_fails() {
	calls lib/set/middle top
	calls lib/api/top middle
	fails_with 'lib/api/top lib/set/middle; it joins folders'
}

check_each downward_use_passes an_upward_call_fails \
	an_upward_call_from_an_architecture_fails a_call_within_a_layer_fails \
	an_upward_include_fails reaching_into_a_component_fails \
	a_second_header_in_a_command_fails a_file_in_no_layer_fails \
	a_cycle_of_four_is_only_shown a_cycle_of_five_fails \
	a_cycle_between_folders_fails
finish
