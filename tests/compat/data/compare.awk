# SPDX-License-Identifier: GPL-2.0
# Compares two outputs of random_calls, Debian's and then ours.  A sequence is
# followed until the states differ, since later calls then prove nothing.

function is_deliberate(call, state, theirs, ours,    i, rule) {
	for (i = 1; i <= rule_count; i++) {
		split(rules[i], rule, " ")
		if (call ~ "^(" rule[1] ")(\\(|$)" && state ~ "^(" rule[2] ")$" &&
		    theirs ~ "^(" rule[3] ")$" && ours ~ "^(" rule[4] ")$")
			return 1
	}
	return 0
}

BEGIN {
	FS = "\t"
	while ((getline line < deliberate) > 0)
		if (line !~ /^(#|$)/)
			rules[++rule_count] = line
}

NR == FNR {
	debian[$1, ++debian_calls[$1]] = $0
	next
}

!($1 in parted) {
	split(debian[$1, ++calls[$1]], their)
	compared++
	if (their[4] == "crash" && $4 != "crash") {
		crashes++
		parted[$1]
		next
	}
	if (their[5] != $5)
		parted[$1]
	else if (their[4] == $4)
		next
	if (is_deliberate($2, $3, their[4], $4)) {
		meant++
		next
	}
	printf "%s on %s: Debian %s, ours %s (seed %d, call %d)\n",
	       $2, $3, their[4], $4, $1, calls[$1]
	if (their[5] != $5)
		printf "  states: Debian %s, ours %s\n", their[5], $5
	unexplained++
}

END {
	printf "%d calls compared: %d differ on purpose, %d crash Debian's, " \
	       "%d differ otherwise\n", compared, meant, crashes, unexplained
	exit unexplained > 0
}
