#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The checks of the lessons that need no model of caches, on right and wrong
# answers.  The other lessons must say that they cannot check here.

# shellcheck source=tests/course/verdicts.sh
. "$(dirname "$0")/verdicts.sh"

lesson 1-page
rejects "Made up" no-flip no-offset subtracts flips-the-sum fixed-flip 32-bits

if [ "$(id -u)" = 0 ]; then
	lesson 2-registers
	rejects wrong swapped inverted one-or-the-other kernel-by-default \
		event-width
else
	skip 2-registers root
fi

lesson 3-switches
accepts three-attempts fifty-attempts
rejects wrong looks-late checks-early trusts-retry keeps-last-try
rejects "too soon" always-asks no-retry retries-once
rejects "never end" never-asks

lesson 4-overflow
rejects wrong all-lost-so-far only-the-lost forgets-itself adds 32-bits

lesson 5-multiplexing
accepts coin any-length
rejects fitted in-pairs mirrored in-sevens odd-length three-lengths \
	mostly-branches

for lesson in 6-caches 7-branches 8-hot-spot; do
	if [ "${PMUCTR_MACHINE-}" ]; then
		check "$lesson without the model" \
			ends_with "$lesson.solution" 2 "not checked" "does not count"
	else
		skip "$lesson without the model" "a guest"
	fi
done
finish
