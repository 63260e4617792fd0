# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# What the tests of pmuctr record share.

# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"

# 20 M instructions, beside which a program's start is about one percent.
# shellcheck disable=SC2034
PASSES=2500000
# A prime, for 1,000 samples of those.
# shellcheck disable=SC2034
PERIOD=20011

# within_2 PERCENT SEEN: that start, and a sample more or less for each task.
within_2() {
	awk -v want="$1" -v seen="$2" \
		'BEGIN { exit !(seen != "" && seen >= want - 2 && seen <= want + 2) }' &&
		return
	echo "expected $1% within 2, but saw '$2' in:"
	cat table stacks 2>/dev/null
	return 1
}

# share COLUMN PATTERN: of the matching row of the file table; 1 is self, 2 total.
share() {
	awk -v column="$1" -v pattern="$2" \
		'$0 ~ pattern { print $column + 0; exit }' table
}

# stack_share PATTERN: of the matching lines of the file stacks.
stack_share() {
	awk -v pattern="$1" '{ all += $NF } $0 ~ pattern { some += $NF }
		END { print 100 * some / all }' stacks
}

# three_to_one ARGUMENT...: the two functions have their shares in this report.
three_to_one() {
	pmuctr report "$@" >table
	within_2 75 "$(share 1 ' three$')"
	within_2 25 "$(share 1 ' one$')"
}

line_of() {
	grep -nF "$1" "$here/data/profiled/split.c" | cut -d: -f1
}

# under CALLERS: they have those on their own lines, and below these callers.
under() {
	pmuctr report --sort line >table
	within_2 75 "$(share 1 "split.c:$(line_of 'SPIN(3') +three\$")"
	within_2 25 "$(share 1 "split.c:$(line_of 'SPIN(passes') +one\$")"
	within_2 75 "$(share 2 "split.c:$(line_of '	three(') +calls_three\$")"
	pmuctr report --folded >stacks
	within_2 75 "$(stack_share ";$1;split;calls_three;three ")"
	within_2 25 "$(stack_share ";$1;split;calls_one;one ")"
}

# The count that the first table of the file stands for.
recorded_count() {
	sed -n '1s/.* count of //p' table
}

# samples_in FUNCTION: by the file table.
samples_in() {
	awk -v name="$1" '$NF == name { print $3 }' table
}
