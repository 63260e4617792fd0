#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A library that was built with Debian's sde_lib.h, through each way to read it.

here=$(cd "$(dirname "$0")" && pwd)
build=${PMUCTR_BUILD:?run this with make test}
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

PATH=$build/bin:$PATH
demo=$here/instrumented/libdemo.so
debian=$here/instrumented/debian:$(echo "$PMUCTR_PEER_PREFIX"/lib/*-linux-gnu)
export LD_LIBRARY_PATH="$build/lib"

the_values_are_debians() {
	LD_LIBRARY_PATH=$debian "$here/instrumented/reader" >output
	sort output >theirs
	"$here/instrumented/reader" >output
	sort output >ours
	diff theirs ours
	# Steps 9 to 12 followed the reset, and two of them the library's own.
	contains ours 'stop: created=42 steps=42 low=4 narrow=-8 seconds=1 load=6 limit=42 twice=84 sum=46 most=46 level=2 series:CNT=2 series=0,7, '
	contains ours 'written: 42 42'
	same '15 48 55' "$(awk '/^overflow/ { print $2 }' ours | xargs)"
}

debians_libsde_is_refused_with_the_cure() {
	LD_PRELOAD=$here/instrumented/debian/libsde.so.1 \
		papi_component_avail >output
	contains output "put pmuctr's first in LD_LIBRARY_PATH"
}

both_utilities_list_its_events() {
	for tool in papi_native_avail "$PMUCTR_PEER_PREFIX/bin/papi_native_avail"; do
		"$tool" -sde "$demo" >output
		contains output 'Steps that were taken'
		same 19 "$(grep -c '^| sde:::Demo::' output)"
	done
}

a_file_with_no_events_is_refused() {
	if papi_native_avail -sde libm.so.6 2>errors; then false; fi
	contains errors 'has no papi_sde_hook_list_events()'
	if papi_native_avail -sde ./absent 2>errors; then false; fi
	contains errors 'No such file'
}

fortran_instruments_and_reads() {
	same '7 14 21 3 1 0' "$("$here/instrumented/fortran")"
}

the_classes_work_with_the_static_library() {
	same '7 14 3 1 0' "$("$here/instrumented/classes")"
}

# summary [die]: the writer's figures for the program's two regions.
summary() {
	rm -rf papi_hl_output
	PAPI_EVENTS=$(printf 'sde:::Demo::%s,' seconds load steps narrow level series) \
		"$here/programs/regions" "$demo" "$@" 2>errors || true
	contains errors 'series: its value is an address'
	papi_hl_output_writer --type summary | tr -d ' \n' >output
	contains output 'seconds":{"total":0.5,"min":0.25,'
	contains output 'load":{"min":0.5,'
	contains output '"max":1.5}'
	contains output 'steps":{"total":4,"min":1,'
	contains output 'narrow":{"total":-4,'
	contains output 'level":{"min":2,'
}

regions_hold_doubles_and_instants() {
	summary
	cat papi_hl_output/*.json | tr -d ' \n' >report
	contains report '"component":"sde","data_type":"double","type":"instant"'
	pmuctr diff papi_hl_output papi_hl_output >/dev/null
	summary die
	export PAPI_HL_RECORDS=0
	summary
	summary die
}

python_takes_doubles_and_instants() {
	PYTHONPATH=$build/python python3 - "$demo" <<'END'
import ctypes, sys
import pmuctr

names = [f"sde:::Demo::{n}" for n in ("steps", "seconds", "load", "never")]
with pmuctr.count(*names) as outer:
    demo = ctypes.CDLL(sys.argv[1])
    demo.demo_register()
    demo.demo_step(3)
    with pmuctr.count(names[0]) as inner:
        demo.demo_step(5)
assert outer.read() == dict(zip(names, (8, 0.5, 2.5))), outer
assert inner.read() == {names[0]: 5}, inner
assert pmuctr.event(names[0]).description == "Steps that were taken"
END
}

check_each the_values_are_debians debians_libsde_is_refused_with_the_cure \
	both_utilities_list_its_events a_file_with_no_events_is_refused \
	fortran_instruments_and_reads the_classes_work_with_the_static_library \
	regions_hold_doubles_and_instants python_takes_doubles_and_instants
finish
