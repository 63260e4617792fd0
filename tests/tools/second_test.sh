#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Offcore events in the commands. Without its caches, the emulator takes each load
# or store for a request.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# counts EXPECTED NAME
counts() {
	between "$1" $(($1 + STARTUP)) "$(total "$2")"
}

each_spelling_counts() {
	echo 'CPU,skx
EVENT,BOTH,DERIVED_ADD,r1b7:offcore_rsp=0x10001,r1b7:offcore_rsp=0x10002' >events
	PAPI_USER_EVENTS_FILE=events counted -e BOTH \
		-e cpu/event=0xb7,umask=1,offcore_rsp=0x10001,name=perf/ \
		-e OFFCORE_RESPONSE_0:DMND_RFO:ANY_RESPONSE \
		-e offcore_response.demand_rfo.any_response work mixed 2000000
	counts 8000000 perf
	counts 6000000 OFFCORE_RESPONSE_0:DMND_RFO:ANY_RESPONSE
	counts 6000000 offcore_response.demand_rfo.any_response
	counts 14000000 BOTH
	same exact "$(cell quality BOTH | tr -d '"')"
}

a_third_value_takes_turns() {
	counted -e r1b7:offcore_rsp=0x10001,r1b7:offcore_rsp=0x10002 \
		-e r1b7:offcore_rsp=0x10003 work mixed 2000000
	same estimated "$(cell quality r1b7:offcore_rsp=0x10003 | tr -d '"')"
	# The loop is even, so only the start of the program blurs the estimate.
	between 13300000 14700000 "$(total r1b7:offcore_rsp=0x10003)"
}

the_registers_are_drawn() {
	pmuctr explain PAPI_L3_STM >out
	contains out "MSR_OFFCORE_RSP_0 = 0x3fbc000002"
	matches out 'RFO .* requests for a line to write to'
	pmuctr stat -o report -a -e r1b7:offcore_rsp=0x10002 -- \
		pmuctr regs -C 0 --draw >out
	matches out 'MSR_OFFCORE_RSP_0 +0x1a6 +0+10002 .*RFO'
	contains out "qualifies an event for process"
}

check_each each_spelling_counts a_third_value_takes_turns the_registers_are_drawn
finish
