# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# What the tests of the commands share.

here=$(cd "$(dirname "$0")" && pwd)
PATH=$here/programs:$PATH
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

# The most that loading and ending "work" adds to its loops.
# shellcheck disable=SC2034
STARTUP=1000000
# How much that varies: string functions take other paths on a shifted stack.
JITTER=2000

# between LOW HIGH SEEN
between() {
	[ "$3" -ge "$1" ] && [ "$3" -le "$2" ] && return
	echo "expected $1 to $2, but saw '$3'"
	return 1
}

# near EXPECTED SEEN: for the difference between two runs of "work".
near() {
	between $(($1 - JITTER)) $(($1 + JITTER)) "$2"
}

# matches FILE PATTERN
matches() {
	grep -qE -- "$2" "$1" && return
	echo "nothing in $1 matches '$2':"
	cat "$1"
	return 1
}

# lacks FILE TEXT
lacks() {
	! grep -F -- "$2" "$1"
}

# exits STATUS COMMAND...: leaves its output in the files out and err.
exits() {
	expected=$1
	shift
	seen=0
	"$@" >out 2>err || seen=$?
	[ $seen -eq "$expected" ] && return
	echo "status $seen, not $expected, from $*:"
	cat out err
	return 1
}

# refuses STATUS TEXT COMMAND...: it prints only one line, which holds TEXT.
refuses() {
	status=$1 text=$2
	shift 2
	exits "$status" "$@"
	contains err "$text"
	same 1 "$(cat out err | wc -l)"
}

# counted ARGUMENT...: "pmuctr stat" into the file csv.
counted() {
	pmuctr stat --csv -o csv "$@"
}

# cell COLUMN NAME [TARGET]: that column of each matching line of csv.
cell() {
	awk -F, -v column="$1" -v name="\"$2\"" -v target="${3:+\"$3\"}" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		$at["name"] == name && (!target || $at["target"] == target) {
			print $at[column]
		}' csv
}

# total NAME [TARGET]: the sum of its values in csv.
total() {
	cell value "$@" | awk '{ sum += $1 } END { if (NR) printf "%.0f\n", sum }'
}

# await COMMAND...: tries it for up to five seconds.
await() {
	for _ in $(seq 500); do
		"$@" >/dev/null 2>&1 && return
		sleep 0.01
	done
	echo "gave up waiting for: $*"
	return 1
}

# Whether the process sleeps in poll(), which stat does only once it counts.
is_polling() {
	grep -q poll "/proc/$1/wchan"
}

# The counts that these tests expect are exact, as only the emulator's are.
require_guest() {
	[ -z "${PMUCTR_MACHINE:-}" ] || return 0
	skip "$(basename "$0")" "a guest of scripts/vm"
	finish
}
