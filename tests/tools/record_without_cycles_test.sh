#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr record under a hypervisor that filters cycles.

# shellcheck source=tests/tools/profile.sh
. "$(dirname "$0")/profile.sh"
require_guest

the_default_falls_to_the_clock_but_a_named_event_does_not() {
	exits 0 pmuctr record -c "$PERIOD" shares-fp plain $((2 * PASSES))
	contains err 'sampling on task-clock'
	three_to_one --sort function
	contains table 'samples of task-clock'
	refuses 125 'the hypervisor filters' pmuctr record -e cycles true
}

check_each the_default_falls_to_the_clock_but_a_named_event_does_not
finish
