#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands that need no module, with --cpu.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"

presets_of() {
	papi_avail -a --cpu "$1" | awk '/^PAPI_/ { print $1 }'
}

all_formats_list_the_same_presets_for_every_processor() {
	for cpu in $(pmuctr list cpus | cut -d' ' -f1); do
		presets_of "$cpu" >>text
		papi_decode -a --cpu "$cpu" >"$cpu.csv"
		papi_xml_event_info --cpu "$cpu" >"$cpu.xml"
		echo "$cpu" >>cpus
	done
	python3 - <<-'END' >parsed
		import csv, xml.etree.ElementTree as xml
		for cpu in open("cpus").read().split():
		    rows = list(csv.reader(open(cpu + ".csv")))[2:]
		    assert all(len(row) > 6 for row in rows), cpu
		    found = xml.parse(cpu + ".xml").findall("*/*[@type='PRESET']/event")
		    assert [e.get("name") for e in found] == [row[0] for row in rows], cpu
		    print(*(row[0] for row in rows), sep="\n")
	END
	cmp text parsed
	between 10 100 "$(grep -c PAPI_TOT_INS text)"
}

every_preset_of_every_processor_is_drawn_within_80_columns() {
	for cpu in $(pmuctr list cpus | cut -d' ' -f1); do
		presets_of "$cpu" | xargs pmuctr explain --cpu "$cpu" >>drawn
	done
	same "" "$(grep -v '^Native event' drawn | awk 'length > 80')"
}

# The values are put together by hand, from the vendors' manuals.
explain_draws_each_vendors_register() {
	pmuctr explain --cpu skx PAPI_BR_MSP PAPI_TOT_INS >out
	matches out 'IA32_PERFEVTSEL<n> = 0x410.c5$'
	contains out '|00000000| 0 | 1 | 0 | 0 | 0 | 0 | 0 | 1 |00000000|11000000|'
	contains out 'On fixed 0: IA32_FIXED_CTR_CTRL = 0x2'
	pmuctr explain --cpu zen2 branches:k >out
	contains out 'On counter 0-5: PERF_CTL<n> = 0x4200c2'
	pmuctr explain --cpu n1 PAPI_TOT_INS PAPI_TOT_CYC >out
	contains out 'PMEVTYPER<n>_EL0 = 0x80000008'
	contains out 'On the cycle counter: PMCCFILTR_EL0 = 0x80000000'
}

explain_prints_initialisers() {
	pmuctr explain --cpu zen2 --initialiser branches PAPI_FP_OPS cycles:u:k >out
	contains out '{ .vendor = PMUCTR_VENDOR_AMD, .code = 0xc2, .counters = 0x3f },'
	contains out '.flags = PMUCTR_EVENT_PAIR },'
	contains out '.flags = PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL },'
	pmuctr explain --cpu skx --initialiser PAPI_DP_OPS >out
	contains out '/* PAPI_DP_OPS adds 8 times '
	refuses 1 'no sum' pmuctr explain --cpu skx --initialiser task-clock
}

filters_are_joined_by_or() {
	papi_avail --cpu skx --tlb --br | awk '/^PAPI_/ { print $1 }' >out
	contains out PAPI_TLB_DM
	contains out PAPI_BR_MSP
	lacks out PAPI_L1_DCM
}

native_events_stand_in_boxes() {
	papi_native_avail --cpu skx -i br_ -x misp >out
	matches out '^\| BR_INST_RETIRED +\|$'
	matches out '^\|     :NEAR_CALL +\|$'
	lacks out '| BR_MISP'
	same 80 "$(awk '/^\|/ { print length }' out | sort -u)"
	contains out "Total events reported: $(grep -c '^| [^ ]' out)"
}

# The Cortex-A57 has six general counters, and one for cycles.
the_chooser_offers_only_what_fits() {
	set -- PAPI_TOT_INS PAPI_L1_DCM PAPI_L1_ICM PAPI_TLB_DM PAPI_TLB_IM
	papi_event_chooser --cpu a57 PRESET "$@" >out
	contains out PAPI_BR_MSP
	papi_event_chooser --cpu a57 PRESET "$@" PAPI_L1_DCA >out
	contains out PAPI_TOT_CYC
	lacks out PAPI_BR_MSP
	complains "Event PAPI_BR_MSP can't be counted with others -8" 'no counter' \
		papi_event_chooser --cpu a57 PRESET "$@" PAPI_L1_DCA PAPI_BR_MSP
}

# complains LINE CAUSE COMMAND...: PAPI's whole line, and last on stderr our cause.
complains() {
	line=$1 cause=$2
	shift 2
	exits 1 "$@"
	cat out err | grep -qxF -- "$line"
	tail -n 1 err >last
	contains last "$cause"
}

error_lines_are_those_that_scripts_parse() {
	set -- --cpu n1
	complains "Event PAPI_BR_CN can't be counted with others -7" 'not available' \
		papi_event_chooser "$@" PRESET PAPI_BR_CN
	complains "Event PAPI_TOT_INS can't be counted with others -8" twice \
		papi_event_chooser "$@" NATIVE PAPI_TOT_INS PAPI_TOT_INS
	complains "Error: event PAPI_BR_CN cannot be counted with others" \
		'not available' papi_xml_event_info "$@" PAPI_BR_CN
	complains " Is it typed correctly?" NOPE papi_avail "$@" -e NOPE
	complains "Is it typed correctly?" NOPE papi_native_avail "$@" -e NOPE
	complains "Event a\\x1bb can't be found" 'a\x1bb' \
		papi_event_chooser "$@" PRESET "$(printf 'a\033b')"
}

native_avail_takes_all_of_papis_options() {
	for option in darr dear iarr iear opcm; do
		papi_native_avail --cpu skx "--$option" --nogroups >out
		contains out 'Total events reported: 0'
	done
	refuses 2 'a shared library' papi_native_avail -sde
	papi_native_avail --cpu skx -e PAPI_TOT_INS >out
	contains out 'Event name:     PAPI_TOT_INS'
}

mistyped_names_get_the_nearest_right_ones() {
	complains "Sorry, an event by the name 'PAPI_L1_DMC' could not be found." \
		PAPI_L1_DCM papi_avail --cpu skx -e PAPI_L1_DMC
	complains "Sorry, an event by the name 'BR_INS_RETIRED' could not be found." \
		BR_INST_RETIRED papi_native_avail --cpu skx -e BR_INS_RETIRED
	complains "Event PAPI_TOT_CYCLES can't be found" 'mean PAPI_TOT_CYC' \
		papi_event_chooser --cpu n1 PRESET PAPI_TOT_CYCLES
	complains "Error: unknown event: TOT_CYC" PAPI_TOT_CYC \
		papi_xml_event_info --cpu n1 TOT_CYC
	refuses 1 cycles pmuctr explain --cpu zen2 cylces
	refuses 1 zen2 papi_decode --cpu zen22
	refuses 1 stat pmuctr stats
	refuses 1 'a\x0ab' pmuctr "$(printf 'a\nb')"
}

a_users_text_stays_text() {
	printf '%s\n' 'CPU,skx' \
		'PRESET,PAPI_TOT_INS,NOT_DERIVED,INSTRUCTIONS,LDESC,"=1<2 & 3, too"' \
		>events
	export PAPI_CSV_EVENT_FILE=events
	papi_decode -a --cpu skx >out
	contains out "\"'=1<2 & 3, too\""
	papi_xml_event_info -p --cpu skx >out
	contains out 'desc="=1&lt;2 &amp; 3, too"'
}

the_fixed_texts_are_papis() {
	for utility in papi_version papi_error_codes; do
		LD_LIBRARY_PATH=$(echo "$PMUCTR_PEER_PREFIX"/lib/*-linux-gnu) \
			"$PMUCTR_PEER_PREFIX/bin/$utility" | cut -d: -f1 >theirs
		# The peer is 7.0, which lacks the last error.
		$utility | sed '/^Error code  -28:/d; s/ 29 error/ 28 error/' |
			cut -d: -f1 | cmp - theirs
	done
	same "PAPI Version: 7.2.0.0" "$(papi_version)"
}

lost_output_is_an_error() {
	exits 1 sh -c 'papi_avail --cpu skx >/dev/full'
	contains err "cannot write"
}

every_option_is_in_its_manual() {
	for command in "$PMUCTR_BUILD"/bin/p* "pmuctr stat" "pmuctr list" \
		"pmuctr diff" "pmuctr explain" "pmuctr regs" "pmuctr doctor" \
		"pmuctr record"; do
		page=$PMUCTR_TOP/man/man1/$(basename "$command" .py | tr ' ' -).1
		sed 's/\\-/-/g; s/\\f./ /g' "$page" >manual
		${command##*/} --help >help
		options=$(grep -E '^ +-' help | grep -oE -- ' --?[a-zA-Z][a-z0-9-]*') || :
		for option in $options; do
			case $option in
			-h | --help) ;;
			*) contains manual " $option " ;;
			esac
		done
	done
}

# completions WORD...: what bash offers for the last of them.
completions() {
	# shellcheck disable=SC2016
	bash -c '. /usr/share/bash-completion/bash_completion
		. "$PMUCTR_TOP/tools/completion/pmuctr.bash"
		COMP_WORDS=(pmuctr "$@") COMP_CWORD=$#
		COMP_LINE=${COMP_WORDS[*]}
		COMP_POINT=${#COMP_LINE}
		_pmuctr 2>/dev/null
		printf "%s\n" "${COMPREPLY[@]}" | uniq | xargs' bash "$@"
}

bash_completes_names_and_options() {
	same "diff doctor" "$(completions d)"
	same "--per-core --per-cpu" "$(completions stat -x , -r 3 --per-c)"
	same --fail-above "$(completions diff --f)"
	same tlb,branch "$(completions stat -g tlb,br)"
	same PAPI_TOT_CYC "$(completions explain --cpu n1 PAPI_TOT_C)"
	same papi_version "$(completions record -F 99 -g papi_v)"
	same dwarf "$(completions record --call-graph d)"
	same line "$(completions report --sort l)"
	same papi_version "$(completions stat -e cycles -- papi_v)"
}

check_each all_formats_list_the_same_presets_for_every_processor \
	every_preset_of_every_processor_is_drawn_within_80_columns \
	explain_draws_each_vendors_register filters_are_joined_by_or \
	native_events_stand_in_boxes the_chooser_offers_only_what_fits \
	error_lines_are_those_that_scripts_parse \
	native_avail_takes_all_of_papis_options \
	mistyped_names_get_the_nearest_right_ones a_users_text_stays_text \
	the_fixed_texts_are_papis lost_output_is_an_error \
	every_option_is_in_its_manual bash_completes_names_and_options
check_each explain_prints_initialisers
finish
