#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The data in presets/: against other tables, the manual, and its own rules.

programs=$PMUCTR_BUILD/tests/unit/programs
export PYTHONDONTWRITEBYTECODE=1
# shellcheck source=../support/tap.sh
. "$PMUCTR_TOP/tests/support/tap.sh"

# compare FOLDER: checks those presets, and what the library was built with.
compare() {
	tools=$("$PMUCTR_TOP/scripts/kernel" tools)
	# shellcheck disable=SC2016 # for bash to expand
	libpfm=$(bash -c '. "$0/common.sh"
		cached libpfm4-source "$0/debian" source libpfm4' \
		"$PMUCTR_TOP/scripts")
	"$PMUCTR_TOP/scripts/check-presets" "$1" "$programs/event_terms" \
		"$tools/tools/perf/pmu-events/arch" "$libpfm"/libpfm4-*/
}

# Copies the presets here, with a sed command applied to one file.
presets_with() {
	cp -r "$PMUCTR_TOP/presets" .
	sed -i "$2" "presets/$1"
}

agrees_with_both_tables() {
	compare "$PMUCTR_TOP/presets" >"$report"
}

# topdown_beside FOLDER: with the metrics of those lists.
topdown_beside() {
	"$PMUCTR_TOP/scripts/check-topdown" "$PMUCTR_TOP/presets" \
		"$programs/metric_values" "$1"
}

topdown_agrees_with_linux() {
	lists=$("$PMUCTR_TOP/scripts/kernel" tools)/tools/perf/pmu-events/arch
	topdown_beside "$lists" >>"$report"
	mkdir other
	cp -r "$lists/arm64" other
	sed -i 's/BR_MIS_PRED \* 3/BR_MIS_PRED * 2/' other/arm64/arm/*/metrics.json
	topdown_beside other >report && return 1
	contains report 'WRONG v2: backend-bound is'
}

a_wrong_encoding_is_caught() {
	presets_with x86/intel-core.txt 's/0x51:0x01/0x51:0x02/'
	sed -i 's/LD_SPEC 0x70/LD_SPEC 0x72/' presets/arm64/recommended.txt
	compare presets >report && return 1
	contains report 'WRONG skx L1D:REPLACEMENT: libpfm4 has 0x151'
	contains report 'WRONG n1 LD_SPEC: libpfm4 has 0x70'
}

# build_stops FILE SED-COMMAND MESSAGE
build_stops() {
	presets_with "$1" "$2"
	"$PMUCTR_TOP/scripts/gen-presets" presets tables.c 2>errors && return 1
	line=$(diff "$PMUCTR_TOP/presets/$1" "presets/$1" | sed 's/[^0-9].*//;q')
	contains errors "presets/$1:$line: $3"
}

# The page must hold the lines of the table, in one run.
has_table() {
	page=$PMUCTR_TOP/docs/$1
	shift
	"$programs/preset_table" "$@" >table
	grep -xF -A "$(wc -l <table)" -- "$(head -n 1 table)" "$page" |
		sed '/^$/d' | diff - table
}

the_manual_has_the_differences_from_papi() {
	"$PMUCTR_TOP/scripts/gen-preset-differences" "$PMUCTR_TOP/presets" >page
	diff "$PMUCTR_TOP/docs/preset-differences.md" page
}

# difference_is_refused SED-COMMAND MESSAGE
difference_is_refused() {
	presets_with beside-papi.txt "$1"
	"$PMUCTR_TOP/scripts/gen-preset-differences" presets >page 2>errors &&
		return 1
	contains errors presets/beside-papi.txt:
	contains errors "$2"
}

# at_least COUNT CPU...
at_least() {
	least=$1
	shift
	"$programs/preset_table" counts >table
	for cpu; do
		count=$(sed -n "s/^| .$cpu. | .* | \([0-9]*\) |\$/\1/p" table)
		echo "$cpu has $count"
		[ "$count" -ge "$least" ]
	done
}

report=$(mktemp)
check_each agrees_with_both_tables topdown_agrees_with_linux \
	a_wrong_encoding_is_caught
sed 's/^/# /' "$report"
rm "$report"

check "an unknown event stops the build" build_stops x86/zen.txt \
	's/HW_INT = interrupts/HW_INT = interupts/' "'interupts' is not an event"
check "an unknown preset stops the build" build_stops x86/zen.txt \
	's/PAPI_HW_INT/PAPI_HW_IRQ/' "PAPI_HW_IRQ is not in standard.txt"
check "a ratio stops the build" build_stops x86/zen.txt \
	's|BR_CN = conditional|& / 2|' "'conditional / 2' is not an event"
check "a bad code stops the build" build_stops x86/zen.txt \
	's/0x29:0x05/0x29:0x105/' "the unit mask 0x105 is too large"
check "an unknown core stops the build" build_stops cpus.txt \
	's/amd zen5 /amd zen9 /' "there is no core zen9"

check "a difference on an unknown core is refused" difference_is_refused \
	's/ on core2$/ on core3/' "there is no core core3"
check "a difference in a missing preset is refused" difference_is_refused \
	's/PAPI_BR_PRC on core2/PAPI_FP_OPS on core2/' "core2 has no PAPI_FP_OPS"
check "a difference given twice is refused" difference_is_refused \
	's/PAPI_BR_PRC on core2/PAPI_BR_INS on core2/' "on core2 is also at"
check "a difference must say what PAPI counts" difference_is_refused \
	'/papi: Scalar instructions too/d' "a 'papi:' line must say"

check "Intel's large cores have 40 presets" at_least 40 \
	snb jkt ivb ivt hsw hsx bdw bdx skl skx clx icl icx spr emr gnr
check "Intel's servers of small cores have 40 presets" at_least 40 srf cwf
check "Intel's other small cores and hybrids have 25 presets" at_least 25 \
	adl adln mtl lnl arlh ptl
check "AMD's Zen cores have 40 presets" at_least 40 \
	zen1 zen2 zen3 zen4 zen5 zen6
check "Arm's cores but the Cortex-A53 have 40 presets" at_least 40 \
	a55 a510 a57 a72 a76 a78 a710 n1 n2 n3 v1 v2 v3 a64fx ampere1 ampere1a
check "the Cortex-A53 has 25 presets" at_least 25 a53

check_each the_manual_has_the_differences_from_papi
check "the manual has the counts" has_table events.md counts
check "the manual has Intel's presets" has_table presets.md matrix \
	snb ivb hsw bdw skl skx icx spr adl adln mtl srf cwf lnl ptl intel
check "the manual has AMD's presets" has_table presets.md matrix \
	zen1 zen2 zen3 zen4 zen5 zen6 amd
check "the manual has Arm's presets" has_table presets.md matrix \
	a53 a55 a510 a57 a76 a78 n1 v1 n2 n3 v3 a64fx ampere1
check "the manual has RISC-V's presets" has_table presets.md matrix \
	u74 p550 p650 c900 riscv
finish
