#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr stat where the CPUs are of two kinds.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

the_default_events_count_on_both_kinds() {
	counted --pin 0 sh -c 'work spin 2000000; taskset 2 work spin 3000000'
	same exact "$(cell quality PAPI_TOT_INS)"
	between 10000000 $((10000000 + 4 * STARTUP)) "$(total PAPI_TOT_INS)"
}

an_event_of_one_kind_is_incomplete_on_the_other() {
	event=adl_glc::r00c0
	counted --pin 0 -e "$event" work spin 1000000
	same exact "$(cell quality "$event")"
	pmuctr stat --pin 1 -o table -e "$event" work spin 1000000
	matches table "!0  $event  incomplete"
	contains table "Counts are incomplete: "
}

check_each the_default_events_count_on_both_kinds
if [ "$PMUCTR_MACHINE" = intel-hybrid ]; then
	check_each an_event_of_one_kind_is_incomplete_on_the_other
fi
finish
