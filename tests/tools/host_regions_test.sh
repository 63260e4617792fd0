#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# No region that has ended is lost, from its process to the writer's result.
# Regions need no counters for this: without them they have times only.
# shellcheck disable=SC2119 # tally's arguments are optional
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/tools/writer.sh
. "$here/writer.sh"

program=$PMUCTR_BUILD/tests/papi/programs/regions
make -s -C "$PMUCTR_TOP" ARCH="$(uname -m | sed s/aarch64/arm64/)" \
	BUILD="${PMUCTR_BUILD#"$PMUCTR_TOP/"}" "${program#"$PMUCTR_TOP/"}"
journal=papi_hl_output/rank_000000.journal

# A hang fails the test, and not the file.
regions() {
	timeout 60 "$program" "$@"
}

folders() {
	set -- papi_hl_output*
	echo $#
}

ended_regions_survive_any_end() {
	for end in kill abort _exit; do
		regions +a +b -b +b -b -a thread +b -b exit +open "$end" || true
		same 'a=1 b=3' "$(tally 2>err)"
		contains err 'has written no report'
	done
	regions +before -before exec +after -after
	same 'before=1 after=1' "$(tally)"
	regions +a -a fork +a -a _exit exit fork +a -a exit
	same a=3 "$(tally)"
	PMI_RANK=2 regions +a -a fork +a -a _exit exit fork +a -a exit
	same a=3 "$(tally)"
}

# The copy is taken after the last region, and the report is written next.
a_journal_gives_what_its_report_does() {
	long=$(seq -s é 60000 | head -c 100000)
	for records in all 0; do
		PMI_RANK=0 PAPI_HL_RECORDS=$records regions +a '?a' x2000 +b '?a' -b exit \
			-a thread "+$long" "-$long" exit +open '+q"' '-q"' "!cp $journal ."
		same rank_000000.json "$(ls papi_hl_output)"
		set -- --type detail --notation raw
		papi_hl_output_writer "$@" >reported
		papi_hl_output_writer "$@" --source rank_000000.journal | cmp - reported
	done
}

# Each execution takes some time, so a half-added one would show.
a_kill_at_any_moment_leaves_whole_sums() {
	for _ in 1 2 3 4 5; do
		# shellcheck disable=SC2016 # for the program's shell
		PAPI_HL_RECORDS=0 regions +a -a racer +b +c -c -b exit \
			'!until grep -q \"c\" papi_hl_output/*; do :; done; kill -9 $PPID' ||
			true
		exits 0 papi_hl_output_writer --notation raw
		python3 -c 'import json
b, c = map(json.load(open("out")).get, "bc")
assert 0 <= c["region_count"] - b["region_count"] <= 1, (b, c)
time = b["real_time_nsec"]
assert 0 < time["min"] <= time["mean"] <= time["max"], b'
	done
}

a_damaged_journal_is_named_and_loses_only_itself() {
	PMI_RANK=0 regions x1000 +a -a exit _exit
	PMI_RANK=1 regions +b -b
	mv "$journal" whole
	while IFS=: read -r damage message; do
		python3 -c "data = open('whole', 'rb').read()
open('$journal', 'wb').write($damage)"
		exits 1 papi_hl_output_writer
		contains err "$journal"
		contains err "$message"
		same b=1 "$(tally)"
	done <<-'END'
		b'':it is blank
		b'text' * 9:does not start like one
		data[slice(20000)]:it has only 20000 of its
		data.replace(b'HL\1', b'HL\2'):has version 2
		data.replace(b'\3\0\0\0', b'\11\0\0\0'):is damaged
	END
}

a_journal_stands_in_for_a_half_written_report() {
	PMI_RANK=0 regions +a -a "!cp $journal copy"
	cp copy "$journal"
	same a=1 "$(tally)"
	truncate -s 100 papi_hl_output/rank_000000.json
	exits 0 papi_hl_output_writer
	contains err 'is no whole report'
	same a=1 "$(tally)"
}

the_report_outlasts_its_journal() {
	regions +a -a '!rm -r papi_hl_output' x2000 +a -a exit 2>err
	contains err 'cannot extend'
	same a=2001 "$(tally)"
	PAPI_HL_JOURNAL=0 regions +b -b '!ls papi_hl_output >seen'
	same b=1 "$(cat seen)$(tally)"
}

records_give_way_to_sums() {
	export PAPI_HL_RECORDS=100
	regions +a x99 +b -b exit -a 2>err
	lacks err 'sums by name'
	same 100 "$(cat papi_hl_output/* | grep -c '"name"')"
	regions +a x100 +b -b exit -a thread +b -b exit 2>err
	contains err 'sums by name'
	same 3 "$(cat papi_hl_output/* | grep -c '"name"')"
	same 'a=1 b=101' "$(tally)"
	same 100 "$(figure '["ranks"].popitem()[1]["threads"]["0"]["regions"]["1"]["Region count"]' \
		--type detail)"
	PAPI_HL_RECORDS=1e6 regions +a -a 2>err
	contains err 'ignoring PAPI_HL_RECORDS=1e6'
}

# A journal holds both forms, and a flag in its byte 12 chooses the sums.
sums_of_a_recursive_region_agree_with_its_records() {
	for end in '-s -r' +open; do
		# shellcheck disable=SC2086 # these are two steps
		PMI_RANK=0 regions x2 +r +s +r +r -r +r -r -r -s +r -r -r exit \
			+r -r +r +s +r +r -r -r $end _exit
		set -- '["r"]["cycles"]["total"]' --notation raw
		recorded=$(figure "$@")
		executions=$(tally)
		printf '\1' | dd of="$journal" bs=1 seek=12 conv=notrunc
		same n/a "$(figure '["r"]["cycles"]["median"]' --notation raw)"
		same "$recorded $executions" "$(figure "$@") $(tally)"
	done
}

an_exec_is_no_other_run() {
	PMI_RANK=0 regions +a -a exec +a -a exec +a -a 2>err
	lacks err already
	same a=3 "$(tally)"
	PMI_RANK=0 regions +a -a "!$program +a -a" 2>err
	contains err 'has a rank 0 already'
}

papis_writer_reads_the_totals_of_sums() {
	PAPI_HL_RECORDS=0 PMI_RANK=0 regions x5 +a -a exit thread +a -a exit
	for notation in derived raw; do
		python3 "$PMUCTR_PEER_PREFIX/bin/papi_hl_output_writer" \
			--type summary --notation "$notation" >theirs
	done
	contains theirs "\"total\": $(figure '["a"]["cycles"]["total"]' --notation raw),"
}

# The limit is on address space, in KiB. Records would take 300 MB.
ten_million_regions_take_bounded_memory() {
	# shellcheck disable=SC3045 # dash has it
	(ulimit -v 100000 && PMI_RANK=0 regions x10000000 +a -a exit \
		"!wc -c <$journal >size")
	between 1 10000000 "$(cat size)"
	same a=10000000 "$(tally)"
}

exit_waits_for_nobody() {
	regions +a -a racer +b -b exit 1000000
	same 1 "$(figure '["a"]["Region count"]')"
	PAPI_REPORT=1 regions +c -c +open hog >printed 2>err
	cmp printed papi_hl_output/*.json
	contains err 'never ended'
	flock . flock papi_hl_output timeout 60 "$program" +d -d
	same d=1 "$(tally)"
}

late_ranks_join_their_job() {
	export SLURM_JOB_ID=7 SLURM_STEP_ID=0
	SLURM_PROCID=1 regions +a -a _exit
	SLURM_PROCID=0 regions +a -a
	touch -d yesterday papi_hl_output
	SLURM_PROCID=2 regions +a -a
	same 'a=3 1' "$(tally) $(folders)"
	SLURM_STEP_ID=1 SLURM_PROCID=3 regions +b -b
	same 'b=1 2' "$(tally) $(folders)"
}

# As a late rank finds the folder when others are held up in making their files.
files_in_the_making_do_not_split_a_job() {
	export PMI_SIZE=99
	mkdir papi_hl_output
	touch "$journal"
	sleep 0.1
	PMI_RANK=1 regions +a -a
	same 1 "$(folders)"
	rm "$journal"
	seq -f papi_hl_output/rank_%06g.json 3 90 | xargs touch
	sleep 0.1
	PMI_RANK=2 regions +a -a
	same 1 "$(folders)"
	touch -d '2 minutes ago' "$journal" papi_hl_output
	PMI_SIZE=2 PMI_RANK=0 regions +b -b
	same 'b=1 2' "$(tally) $(folders)"
}

a_folder_in_use_is_not_moved() {
	regions +a -a closefrom "!$program +b -b"
	same 'a=1 b=1 1' "$(tally | tr ' ' '\n' | sort | xargs) $(folders)"
}

ranks_that_start_together_move_the_old_folder_once() {
	for run in 1 2 3; do
		for rank in $(seq 0 15); do
			PMI_SIZE=16 PMI_RANK=$rank regions "+$run" "-$run" &
		done
		wait
		same "$run=16 $run" "$(tally) $(folders)"
	done
}

check_each ended_regions_survive_any_end a_journal_gives_what_its_report_does \
	a_kill_at_any_moment_leaves_whole_sums \
	a_damaged_journal_is_named_and_loses_only_itself \
	a_journal_stands_in_for_a_half_written_report \
	the_report_outlasts_its_journal records_give_way_to_sums \
	sums_of_a_recursive_region_agree_with_its_records an_exec_is_no_other_run \
	papis_writer_reads_the_totals_of_sums \
	ten_million_regions_take_bounded_memory exit_waits_for_nobody \
	late_ranks_join_their_job a_folder_in_use_is_not_moved \
	files_in_the_making_do_not_split_a_job \
	ranks_that_start_together_move_the_old_folder_once
finish
