# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# Reading the report of the high-level calls.  The caller sets $programs.

# field PATH [REPORT...]: the values whose path ends so, separated by blanks.
field() {
	wanted=$1
	shift
	[ $# -gt 0 ] || set -- papi_hl_output/*.json
	awk -v wanted="/$wanted\$" '
	{ sub(/^ */, ""); sub(/,$/, ""); split($0, part, /":/) }
	{ here = path[depth] "/" substr(part[1], 2) }
	/":[{]$/ { path[++depth] = here; next }
	/^[}]/ && depth { depth--; next }
	here ~ wanted {
		value = substr($0, length(part[1]) + 4)
		printf "%s%s", found++ ? " " : "", substr(value, 1, length(value) - 1)
	}' "$@"
}

# counts INSTRUCTIONS PATH [REPORT]
counts() {
	expected=$1
	shift
	"${programs:?}/regions" "=$expected,$(field "$@")"
}
