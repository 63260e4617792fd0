#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Debian's own papi_* binaries, on our library.

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

# debian TEXT COMMAND...: Debian's binary, on our library, prints TEXT.
debian() {
	text=$1
	command=$2
	shift 2
	"$PMUCTR_PEER/bin/$command" "$@" >output
	contains output "$text"
}

debian_counts() {
	debian 'Successfully added: PAPI_TOT_INS' papi_command_line PAPI_TOT_INS
	grep -E '^PAPI_TOT_INS :[[:space:]]+[1-9][0-9]{5}' output
}

debian_times_multiplexing() {
	debian 'overhead of PAPI multiplexing' papi_multiplex_cost -t 10 -x 2
	awk '$1 == 1 && $8 > 0 { found = 1 } END { exit !found }' papi_read.dat
}

if [ -z "${PMUCTR_PEER:-}" ]; then
	skip "Debian's commands" "Debian's papi-tools in \$PMUCTR_PEER"
	finish
fi
check papi_component_avail debian pmuctr papi_component_avail -d
check papi_avail debian 'PAPI_TOT_INS 0x80000032' papi_avail -a
check papi_clockres debian PAPI_get_virt_usec papi_clockres
check papi_command_line debian_counts
check papi_cost debian 'PAPI_reset' papi_cost -t 100
check papi_decode debian PAPI_TOT_CYC,NOT_DERIVED papi_decode -a
check papi_error_codes debian 'Invalid argument' papi_error_codes
check papi_event_chooser debian 'PAPI_TOT_CYC' \
	papi_event_chooser PRESET PAPI_TOT_INS
check papi_hardware_avail debian 'Numa Node 0 Threads' papi_hardware_avail
check papi_mem_info debian 'Cache Information' papi_mem_info
check papi_multiplex_cost debian_times_multiplexing
check papi_native_avail debian 'perf::TASK-CLOCK' papi_native_avail -i TASK
check papi_xml_event_info debian 'name="PAPI_TOT_INS"' papi_xml_event_info -p
finish
