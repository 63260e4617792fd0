#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# PAPI_HL_METRICS: regions count in a guest, and the writer works the metrics out.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/tools/writer.sh
. "$here/writer.sh"

the_summary_has_the_metrics() {
	cat >mine.txt <<-'END'
		note "Quoted" <text>.
		metric millions [instructions] = PAPI_TOT_INS / 1e6
		metric pace [a nanosecond] = PAPI_TOT_INS / SECONDS / 1e9
		metric never [-] = 1 / (PAPI_TOT_INS - PAPI_TOT_INS)
	END
	cat >script <<-'END'
		export PMI_RANK=0
		PAPI_HL_METRICS='branch, ./mine.txt,topdown,cash' \
			./regions +a 1000000 -a +a 3000000 -a 2>said
		PAPI_HL_METRICS=branch PAPI_OUTPUT_DIRECTORY=killed \
			./regions +a 1000000 -a kill || true
	END
	make -s -C "$PMUCTR_TOP" ARCH=x86_64 build/x86_64/tests/papi/programs/regions
	cp "$PMUCTR_TOP/build/x86_64/tests/papi/programs/regions" .
	"$PMUCTR_TOP/scripts/vm" --machine amd --cpus 1 --timeout 200 --share . -- sh -e script
	contains said "no metric of group 'topdown'"
	contains said "there is no group 'cash'"
	# The loop has two instructions, of which one is a branch.
	same 50 "$(figure '["a"]["branch-share [% of instructions]"].__round__()')"
	same 4.0 "$(figure '["a"]["millions [instructions]"].__round__(2)')"
	same 1.0 "$(figure '["a"]["pace [a nanosecond]"].__round__(1)')"
	same n/a "$(figure '["a"]["never [-]"]' 2>err)"
	contains err '"Quoted" <text>.'
	region='["ranks"]["0"]["threads"]["0"]["regions"]["1"]'
	same 3.0 "$(figure "${region}['millions [instructions]'].__round__(2)" --type detail)"
	same 50 "$(figure '["a"]["branch-share [% of instructions]"].__round__()' --source killed)"
	sed -i 's/N0 1e6 /N7 1e6 /' papi_hl_output/rank_*.json
	exits 1 papi_hl_output_writer
	contains err "the formula of millions"
}

# rank NUMBER HOST: two threads, which each see 20 J and 5 steps in a second.
rank() {
	region='{"regions":{"0":{"name":"a","parent_region_id":"-1","cycles":"1",
		"real_time_nsec":"1000000000","rapl:::E":"20000000000",
		"rapl:::TDP":"160","sde:::L::n":"5"}}}'
	mkdir -p papi_hl_output
	cat >"papi_hl_output/rank_$1.json" <<-END
		{"pmuctr_host":"$2","pmuctr_metrics":[
		{"name":"power","unit":"W","events":["rapl:::E"],"notes":["Idling too."],
		 "postfix":"N0 1e9 / SECONDS /"},
		{"name":"load","unit":"","events":["rapl:::E","rapl:::TDP"],"notes":[],
		 "postfix":"N0 1e9 / N1 /"}],
		"event_definitions":{"rapl:::E":{"component":"rapl","type":"delta"},
		 "rapl:::TDP":{"component":"rapl","type":"instant"},
		 "sde:::L::n":{"component":"sde","type":"delta"}},
		"threads":{"0":$region,"1":$region}}
	END
}

what_threads_share_counts_once() {
	rank 0 one
	rank 1 one
	rank 2 two
	same 40.0 "$(figure '["a"]["power [W]"]')"
	same 0.25 "$(figure '["a"]["load"]')"
	same 15 "$(figure '["a"]["sde:::L::n"]["total"]')"
	# A metric's note is no reason to doubt a report.
	exits 0 pmuctr diff --fail-above 1 papi_hl_output papi_hl_output
	matches out 'power \[W\] +40.000 +40.000'
}

check_each the_summary_has_the_metrics what_threads_share_counts_once
finish
