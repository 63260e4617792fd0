#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What takes Python to check: stat's JSON and CSV, the metric compiler, and
# papi_hl_output_writer.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"

names_stay_text_in_every_output() {
	cat >script <<-'END'
		name=$(printf '=1,"\\\n\033\303\251\377')
		for format in json csv; do
			pmuctr stat --$format -o $format --per-thread \
				./work family 1000 "$name"
		done
		pmuctr stat -o table --per-thread ./work family 1000 "$name"
		cp work ./-w
		PATH=$PATH:. pmuctr stat --csv -o command.csv -- -w spin 1
		pmuctr stat --json -o lines -I 1 -a --per-cpu ./work spin 3000000
	END
	make -s -C "$PMUCTR_TOP" ARCH=arm64 build/arm64/tests/tools/programs/work
	cp "$PMUCTR_TOP/build/arm64/tests/tools/programs/work" .
	"$PMUCTR_TOP/scripts/vm" --timeout 200 --share . -- sh -e script
	python3 - <<-'END'
		import csv, json
		name = '=1,"\\\n\033\xe9\\xff'
		spelt = '=1,"\\\\x0a\\x1b\xe9\\xff'
		def rows(path):
		    return list(csv.DictReader(open(path, encoding="utf-8"), strict=True))
		report = json.load(open("json", encoding="utf-8"))
		assert report["command"][-1] == name, report
		assert [r["thread"] for r in report["results"]] == ["work", name, "child"]
		assert "'" + spelt in [row["target"] for row in rows("csv")]
		assert all(None not in (*row, *row.values()) for row in rows("csv"))
		assert rows("command.csv")[0]["target"] == "'-w spin 1"
		assert f"\n{spelt}-" in open("table", encoding="utf-8").read()
		lines = [json.loads(line) for line in open("lines")]
		assert ["status" in line for line in lines[-2:]] == [False, True]
		assert lines[0]["results"][0]["cpu"] == 0
	END
}

compile_group() {
	"$PMUCTR_TOP/scripts/gen-metrics" "$PMUCTR_TOP/include/papiStdEventDefs.h" group.txt
}

a_group_may_be_saved_by_any_editor() {
	printf 'description  A b\nmetric m [u] = PAPI_TOT_INS / 2\n' >group.txt
	compile_group >clean
	contains clean '(operands[0] / 2.0)'
	printf '\357\273\277Description\tA  b\r\n\r\n METRIC m [ u ]=PAPI_TOT_INS / 2 # c\r\n' \
		>group.txt
	compile_group | cmp - clean
}

a_bad_group_is_named_by_file_and_line() {
	for mistake in "PAPI_TOT_INZ:not a preset" "PAPI_TOT_INS +:bad formula" \
		"PAPI_TOT_INS ** 2:more than" "SECONDS:from 1 to"; do
		printf 'description d\nmetric m [u] = %s\n' "${mistake%:*}" >group.txt
		refuses 1 "group.txt:2: " compile_group
		contains err "${mistake#*:}"
	done
}

# figure EXPRESSION ARGUMENT...: a part of what the writer makes of two ranks.
figure() {
	path=$1
	shift
	papi_hl_output_writer "$@" |
		python3 -c "import json, sys; print(json.load(sys.stdin)$path)"
}

two_ranks() {
	mkdir papi_hl_output
	cp "$here/data/rank.json" papi_hl_output/rank_000000.json
	cp "$here/data/rank.json" papi_hl_output/rank_000007.json
}

the_writer_sums_ranks_and_derives_rates() {
	two_ranks
	same 6 "$(figure '["solve"]["Region count"]')"
	same 3.0 "$(figure '["solve"]["Real time in s"]')"
	same 2.0 "$(figure '["solve"]["IPC"]')"
	same 25.0 "$(figure '["solve"]["MFLOPS/s"]')"
	same 2 "$(figure '["solve"]["Number of threads per rank"]')"
	same 1.5 "$(figure '["ranks"]["7"]["threads"]["1"]["regions"]["0"]["IPC"]["read_1"]' \
		--type detail)"
}

the_writers_raw_output_is_papis() {
	two_ranks
	for type in summary detail; do
		set -- --notation raw --type "$type"
		python3 "$PMUCTR_PEER_PREFIX/bin/papi_hl_output_writer" "$@" |
			python3 -m json.tool --sort-keys >theirs
		papi_hl_output_writer "$@" | python3 -m json.tool --sort-keys | diff - theirs
	done
}

the_writer_names_a_broken_report() {
	refuses 1 papi_hl_output papi_hl_output_writer
	two_ranks
	head -c 200 "$here/data/rank.json" >papi_hl_output/rank_000003.json
	refuses 1 rank_000003.json papi_hl_output_writer
	[ ! -e papi_sum.json ]
}

check_each names_stay_text_in_every_output a_group_may_be_saved_by_any_editor \
	a_bad_group_is_named_by_file_and_line \
	the_writer_sums_ranks_and_derives_rates the_writers_raw_output_is_papis \
	the_writer_names_a_broken_report
finish
