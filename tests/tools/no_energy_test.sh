#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A hypervisor whose registers of energy all read 0.

# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

the_component_is_disabled_with_the_reason() {
	papi_component_avail >out
	matches out 'Disabled: .*no RAPL registers'
	pmuctr stat -e instructions,power/energy-pkg/ true 2>out
	matches out '<not supported>.*no RAPL registers'
	refuses 125 'look like rapl:::' pmuctr stat -e rapl:::ENERGY true
}

check_each the_component_is_disabled_with_the_reason
finish
