# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# Unpacks the packed lab, and checks it on one stock QEMU.

# shellcheck source=tests/support/tap.sh
. ../support/tap.sh

converse=$PWD/data/converse
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
lab="$scratch/a folder, unpacked/pmuctr-lab"
# The whole PATH of these tests.  Each puts its QEMU there.
bare=$scratch/bin
mkdir "$bare" "${lab%/*}"

packs() {
	make -s -C "$PMUCTR_TOP" lab >said
	archive=$PMUCTR_TOP/$(grep -o 'build/pmuctr-lab-[^ ]*' said)
	[ "$(stat -c %s "$archive")" -le 150000000 ]
	tar -xf "$archive" -C "${lab%/*}"
	same "" "$(find "$lab" -type l -o -name work -o -name work.qcow2)"
}

run() {
	env -i PATH="$bare" "$lab/run" "$@"
}

# The loop of "pmuctr doctor" has 600,000 instructions.
# shellcheck disable=SC2016 # the guest expands these
counts_and_keeps_the_streams_apart() {
	text='it'\''s "$HOME" `id` * ; é, \n
'
	head -c 100000 /dev/urandom >input
	status=0
	run --stock -- sh -c 'pmuctr doctor >doctor; printf "[%s]" "$@" >arguments
		cat; echo complaint >&2; exit 42' sh "$text" '' -- \
		<input >output 2>errors || status=$?
	contains errors complaint
	same 42 $status
	cmp input output
	contains errors "counts only instructions and cycles"
	grep 'counted 600[01].. instructions' "$lab/work/doctor"
	same "[$text][][--]" "$(cat "$lab/work/arguments")"
}

a_lesson_is_edited_and_checked() {
	# In nano: go to line 7, cut it, type another, save and leave.
	"$converse" "env -i PATH='$bare' '$lab/run' --stock" \
		'lab:~' 'stty size; lesson 1; nano +7 course/1-page/exercise.c\r' \
		'Write Out' '\x0breturn origin.offset + (hardware ^ origin.flip);\r\x13\x18' \
		'lab:~' 'lesson 1; exit\r' >screen
	contains screen "30 100"
	grep Restarting screen && return 1
	same "not solved yet. solved." \
		"$(tr -d '\r' <screen | sed -n 's/^Exercise: //p' | xargs)"
}

# This follows the check above.
files_survive_and_come_in() {
	cat >"$lab/work/my count.c" <<-END
		#include <papi.h>
		int main(void) { return PAPI_hl_region_begin("a") || PAPI_hl_region_end("a"); }
	END
	run --stock -- sh -ec '
		grep origin.flip course/1-page/exercise.c
		cc "my count.c" -lpapi
		./a.out
		papi_hl_output_writer --source papi_hl_output
		man PAPI_read | cat
		lesson 4 --solved || echo status $?' </dev/null >output
	for text in origin.flip PAPI_TOT_CYC "pmuctr Manual" "not checked" \
		"status 2"; do
		contains output "$text"
	done
}

# What run.cmd does, with its own line for QEMU.
the_line_for_windows_keeps_files() {
	line=$(sed -n 's/^\(qemu-system.*\)\r$/\1/p' "$lab/run.cmd")
	contains "$lab/README.txt" "$line"
	mkdir "$lab/in"
	cp "$lab/system/empty.qcow2" "$lab/work.qcow2"
	echo brought >"$lab/in/Ein längerer Name.txt"
	start="cd '$lab' && exec env -i PATH='$bare' $line"
	# The first run ends as by a closed window, with nothing unmounted.
	"$converse" "$start" 'lab:~' 'cp /in/* . && reboot -nf\r'
	"$converse" "$start" 'lab:~' 'exit\r'
	tar -xf "$lab/out.tar"
	same brought "$(cat 'Ein längerer Name.txt')"
	cmp course/1-page/exercise.c "$PMUCTR_TOP/examples/course/1-page/exercise.c"
}

check_on_stock_qemu() {
	check_each counts_and_keeps_the_streams_apart \
		a_lesson_is_edited_and_checked files_survive_and_come_in \
		the_line_for_windows_keeps_files
}
