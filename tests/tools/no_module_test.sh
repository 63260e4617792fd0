#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands where the module is not loaded.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

each_command_gives_the_cure() {
	refuses 125 "modprobe pmuctr" pmuctr stat true
	refuses 1 "modprobe pmuctr" papi_command_line PAPI_TOT_INS
	exits 0 papi_avail -a
	contains out "Of 0 available events"
	contains err "modprobe pmuctr"
	exits 0 papi_component_avail
	matches out '\\-> Disabled: .*modprobe pmuctr'
}

a_named_processor_is_still_explained() {
	refuses 1 "--cpu" pmuctr explain PAPI_BR_INS
	exits 0 pmuctr explain --cpu v2 PAPI_BR_INS
	matches out '^ +EVENT += 0x'
}

doctors_cure_works() {
	exits 1 pmuctr doctor
	matches out "^cure .*sudo modprobe pmuctr"
	matches out "^first .*dkms-install"
	insmod "$PMUCTR_MODULE"
	trap 'rmmod pmuctr' EXIT
	exits 0 pmuctr doctor
}

check_each each_command_gives_the_cure a_named_processor_is_still_explained 	doctors_cure_works
finish
