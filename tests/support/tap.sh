# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# TAP for tests in shell.  Source it, make checks, and end with "finish".

tap_count=0
tap_failed=0

# check NAME COMMAND...: runs it in a subshell with "set -e", in an empty
# folder.  Its output is shown only if it fails.
check() {
	tap_name=$1
	shift
	tap_count=$((tap_count + 1))
	tap_folder=$(mktemp -d)
	mkdir "$tap_folder/work"
	# Not as a condition, where the shell would ignore "set -e".
	(
		set -e
		cd "$tap_folder/work"
		"$@"
	) >"$tap_folder/output" 2>&1
	tap_status=$?
	if [ $tap_status -eq 0 ]; then
		echo "ok $tap_count $tap_name"
	else
		awk '{ print "# " $0 }' "$tap_folder/output"
		echo "not ok $tap_count $tap_name"
		tap_failed=1
	fi
	rm -rf "$tap_folder"
}

# check_each FUNCTION...: each is a check of its own name.
check_each() {
	for tap_function; do
		check "$tap_function" "$tap_function"
	done
}

# skip NAME MISSING
skip() {
	tap_count=$((tap_count + 1))
	echo "ok $tap_count $1 # SKIP needs $2"
}

# same EXPECTED SEEN
same() {
	[ "$1" = "$2" ] && return
	printf 'expected: %s\n    seen: %s\n' "$1" "$2"
	return 1
}

# contains FILE TEXT
contains() {
	grep -qF -- "$2" "$1" && return
	echo "'$2' is missing from $1:"
	cat "$1"
	return 1
}

finish() {
	echo "1..$tap_count"
	exit $tap_failed
}

echo 'TAP version 13'
