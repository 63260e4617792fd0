#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Top-down's first level against that of Debian's perf, on the same loops.
# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
require_guest

# On 8 counters and ungrouped, perf takes no turns. It prints one decimal, and two
# runs differ by where the kernel's ticks disturb the caches.
perf_gives_the_same_shares() {
	for workload in memory code branches; do
		perf stat --all-user -M TopdownL1 --metric-no-group -o theirs shares "$workload" >/dev/null
		counted --topdown shares "$workload" >/dev/null
		for name in retiring bad-speculation frontend-bound backend-bound; do
			theirs=$(sed -n "s/.*# *\([0-9.]*\) % *tma_$(echo "$name" | tr - _) .*/\1/p" theirs)
			echo "$workload $name: perf $theirs, ours $(cell value "$name")" | tee -a "$figures"
			awk -v a="$theirs" -v b="$(cell value "$name")" \
				'BEGIN { exit !(a != "" && a - b <= 1 && b - a <= 1) }' ||
				{ cat theirs && return 1; }
		done
	done
}

figures=$(mktemp)
check_each perf_gives_the_same_shares
sed 's/^/# /' "$figures"
finish
