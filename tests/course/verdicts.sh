# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# Checks of a lesson's verdict on its solution, its exercise as shipped, and the
# answers in programs/.

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

# ends_with PROGRAM STATUS VERDICT [REASON]
ends_with() {
	status=0
	"$here/$1" >output || status=$?
	contains output "Exercise: $3"
	contains output "${4-}"
	same "$2" "$status"
}

# lesson NAME: the calls below are then about that one.
lesson() {
	lesson=$1
	check "$lesson solution" ends_with "$lesson.solution" 0 solved
	check "$lesson exercise" ends_with "$lesson.exercise" 1 "not solved"
}

# accepts ANSWER...
accepts() {
	for ANSWER; do
		export ANSWER
		check "$lesson $ANSWER" ends_with "programs/$lesson" 0 solved
	done
}

# rejects REASON ANSWER...: REASON is a part of the output.
rejects() {
	reason=$1
	shift
	for ANSWER; do
		export ANSWER
		check "$lesson $ANSWER" \
			ends_with "programs/$lesson" 1 "not solved" "$reason"
	done
}
