#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each lesson's check passes its solution, and fails the exercise as shipped.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

# ends_with PROGRAM STATUS VERDICT
# shellcheck disable=SC2317 # called through "check"
ends_with() {
	status=0
	"$here/$1" >output || status=$?
	contains output "Exercise: $3"
	same "$2" "$status"
}

for lesson in 1-page 2-registers 3-switches 4-overflow 5-multiplexing; do
	if [ "$lesson" = 2-registers ] && [ "$(id -u)" != 0 ]; then
		skip "$lesson" root
		continue
	fi
	check "$lesson solution" ends_with "$lesson.solution" 0 solved
	check "$lesson exercise" ends_with "$lesson.exercise" 1 "not solved"
done
finish
