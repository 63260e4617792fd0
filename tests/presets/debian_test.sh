#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The data in presets/ against Debian's PAPI 7.0 and 7.2, and against the event
# lists of the newest kernel, which has the processors that 6.12 lacks.

terms=$PMUCTR_BUILD/tests/unit/programs/event_terms
scripts=$PMUCTR_TOP/scripts
export PYTHONDONTWRITEBYTECODE=1
# shellcheck source=../support/tap.sh
. "$PMUCTR_TOP/tests/support/tap.sh"

libpfm_source() {
	# shellcheck disable=SC2016 # for bash to expand
	folder=$(bash -c '. "$0/common.sh"
		cached libpfm4-source "$0/debian" source libpfm4' "$scripts")
	echo "$folder"/libpfm4-*/
}

papi_7_0() {
	"$scripts/debian" unpack "$1" papi-tools libpapi7.0 libpfm4 libc6
}

papi_7_2() {
	"$scripts/debian" --release sid unpack "$1" \
		papi-tools libpapi7.2 libpfm4 libc6
}

# beside_papi FOLDER
beside_papi() {
	qemu=$("$scripts/debian" unpack x86_64 qemu-user-static)
	"$scripts/check-preset-differences" "$1" "$terms" "$(libpfm_source)" \
		"$qemu/usr/bin/qemu-aarch64-static" \
		--x86_64 "$(papi_7_0 x86_64)" "$(papi_7_2 x86_64)" \
		--aarch64 "$(papi_7_0 arm64)" "$(papi_7_2 arm64)"
}

# beside_newest_lists FOLDER
beside_newest_lists() {
	"$scripts/check-presets" --complete "$1" "$terms" \
		"$("$scripts/kernel" events)/tools/perf/pmu-events/arch" \
		"$(libpfm_source)"
}

topdown_agrees_with_the_newest_metrics() {
	"$scripts/check-topdown" "$PMUCTR_TOP/presets" \
		"${terms%/*}/metric_values" \
		"$("$scripts/kernel" events)/tools/perf/pmu-events/arch" >>"$report"
}

each_difference_from_papi_is_explained() {
	beside_papi "$PMUCTR_TOP/presets" >>"$report"
}

a_missing_or_stale_explanation_is_caught() {
	cp -r "$PMUCTR_TOP/presets" .
	sed -i 's/^\(differs PAPI_VEC_DP\) PAPI_VEC_SP on bdw/\1 PAPI_TOT_CYC on bdw/' \
		presets/beside-papi.txt
	beside_papi presets >report 2>&1 && return 1
	contains report 'UNEXPLAINED PAPI_VEC_SP on skx'
	contains report 'STALE PAPI_TOT_CYC on skx'
}

agrees_with_the_newest_lists() {
	beside_newest_lists "$PMUCTR_TOP/presets" >>"$report"
}

an_unlisted_event_or_a_lost_second_mask_is_caught() {
	cp -r "$PMUCTR_TOP/presets" .
	sed -i '/^listed-as/d; s/^drop conditional taken/drop taken/' \
		presets/x86/lioncove.txt
	beside_newest_lists presets >report && return 1
	contains report 'WRONG ptl_cgc FP_ARITH_INST_RETIRED:SCALAR: no table'
	contains report 'lnl_lnc BR_INST_RETIRED:COND: pmu-events has 0x100000011c4'
}

report=$(mktemp)
if [ "$(uname -m)" = x86_64 ]; then
	check_each each_difference_from_papi_is_explained \
		a_missing_or_stale_explanation_is_caught
else
	skip "the differences from PAPI" "libpfm4 for x86"
fi
check_each agrees_with_the_newest_lists topdown_agrees_with_the_newest_metrics \
	an_unlisted_event_or_a_lost_second_mask_is_caught
sed 's/^/# /' "$report"
rm "$report"
finish
