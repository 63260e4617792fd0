#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The same random calls on our library and on Debian's PAPI must give the same
# results and states, but for the lines of data/deliberate.txt.

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/compat/host.sh
. "$here/host.sh"

sequences=${SEQUENCES:-40}
calls=400

compare() {
	awk -v deliberate="$here/data/deliberate.txt" -f "$here/data/compare.awk" "$@"
}

same_results_and_states() {
	fetch compat/programs/random_calls
	# To files, as each write to the host's port is slow.
	guest --peer -- sh -c "./random_calls 1 $sequences $calls >debian"
	guest -- sh -c "./random_calls 1 $sequences $calls >ours"
	same $((sequences * calls)) "$(wc -l <ours)"
	compare debian ours >"$summary" || ! cat "$summary"
	# Many sequences end early, at a deliberate difference.
	[ "$(sed -n 's/ calls compared.*//p' "$summary")" -gt $((sequences * 40)) ]
}

a_difference_is_noticed() {
	printf '1\tstart(a)\t1/1/cpu\t%s\t1 2/1/cpu\n' 0 >debian
	printf '1\tstart(a)\t1/1/cpu\t%s\t1 2/1/cpu\n' -1 >ours
	compare debian debian
	if compare debian ours; then false; fi
}

summary=$(mktemp)
check_each a_difference_is_noticed same_results_and_states
tail -n 1 "$summary" | sed 's/^/# /'
rm -f "$summary"
finish
