#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# No emulator shows a missing fence, so look for each in the disassembly.
# shellcheck source=tests/support/tap.sh
. "$PMUCTR_TOP/tests/support/tap.sh"

# Prints how many functions read a counter.  Fails if one does so before its
# first fence.
count_fenced() {
	"$1-linux-gnu-objdump" -d --no-show-raw-insn "$2" | awk '
		/^[0-9a-f]+ <.*>:$/ { name = $2; fenced = 0; seen = 0 }
		$2 == "isb" || $2 == "lfence" { fenced = 1 }
		$2 == "rdpmc" || $2 == "rdtsc" || /mrs.*(pmevcntr|pmccntr|cntvct)/ {
			if (!fenced) { print "no fence in " name; bad = 1 }
			if (!seen++) readers++
		}
		END { print readers + 0; exit bad }'
}

# fenced MACHINE SOURCE READERS
fenced() {
	arch=$(echo "$1" | sed 's/aarch64/arm64/; s/_64//')
	top=$PMUCTR_TOP
	"$1-linux-gnu-gcc" -O2 -D_GNU_SOURCE -c -o code.o "$top/$2" \
		-I"$top/include" -I"$top/include/uapi" -I"$top/lib" \
		-I"$top/arch/$arch/lib" -I"$top/tests/workloads"
	count_fenced "$1" code.o | tee readers
	[ "$(cat readers)" -ge "$3" ]
}

for machine in x86_64 aarch64; do
	# Five calls, each for 1 to 8 events.
	check "$machine: fast calls" fenced $machine lib/cpu/fast.c 40
	check "$machine: other sets" fenced $machine lib/cpu/direct.c 1
	check "$machine: timers" fenced $machine lib/cpu/clock.c 2
	check "$machine: pmuctr.h" fenced $machine tests/papi/programs/ten.c 1
done
finish
