# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# What the tests of surveys share.  It loads client.ko until the test's end.

# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/../tools/common.sh"

modules=/usr/lib/modules
if [ ! -e $modules/client.ko ]; then
	skip surveys "client.ko, in a guest"
	finish
fi

insmod $modules/client.ko
trap 'rmmod client' EXIT

# sums NAME STATE COLUMN [EVENT]: that column of csv's matching lines.
sums() {
	awk -F, -v name="\"$1\"" -v state="$2" -v column="$3" \
		-v event="\"${4:-instructions}\"" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		$3 == name && $4 == state && ($7 == event || !$7) {
			print $at[column]
		}' csv
}
