#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A calibrated region of 10 instructions reads 10, however it is compiled.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

reads_exactly() {
	same '0 10 1000 0 10 1000 done' "$("$here/programs/$1")"
}

for program in ten ten-O0 ten-O1 ten-Os ten-O3 ten-c++; do
	check "$program" reads_exactly "$program"
done
finish
