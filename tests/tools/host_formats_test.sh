#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What takes Python to check: stat's JSON and CSV.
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

check_each names_stay_text_in_every_output
finish
