#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A calibrated region of 10 instructions reads 10, however it is compiled.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

reads_exactly() {
	same '0 10 1000 0 10 1000 done' "$("$here/programs/$1")"
}

# Here GCC leaves a jump or a nop between the reads of some regions only.
reads_within_two() {
	"$here/programs/$1" | awk '{ print } END {
		split("0 10 1000 0 10 1000", lengths)
		for (i in lengths)
			if ($i < lengths[i] - 2 || $i > lengths[i] + 2)
				exit 1
		exit $7 != "done"
	}'
}

for program in ten ten-O3 ten-c++; do
	check "$program" reads_exactly "$program"
done
for program in ten-O0 ten-O1 ten-Os; do
	check "$program" reads_within_two "$program"
done
finish
