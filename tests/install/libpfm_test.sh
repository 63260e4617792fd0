#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The unit tests of events and presets, on the libpfm4 of other releases.
# Debian 11's is also Ubuntu 22.04's.

. ../support/tap.sh
. ./systems.sh

unit=$PMUCTR_BUILD/tests/unit

# passes RELEASE TEST
passes() {
	tree=$("$PMUCTR_TOP/scripts/debian" --release "$1" unpack "$arch" libpfm4)
	LD_LIBRARY_PATH=$tree/usr/lib/$(uname -m)-linux-gnu
	export LD_LIBRARY_PATH
	ldd "$unit/programs/event_terms" >libraries
	contains libraries "$LD_LIBRARY_PATH/libpfm.so.4"
	cd "$unit"
	"./$2"
}

# The runner has built only this suite.
tests=$(make -s -C "$PMUCTR_TOP" list-tests | grep -E '^unit/(event_|presets)')
make -s -C "$PMUCTR_TOP" -j"$(nproc)" BUILD="${PMUCTR_BUILD#"$PMUCTR_TOP"/}" \
	TESTS="$(echo "$tests" | xargs)" test-path >/dev/null ||
	bail_out "the unit tests"
for release in bullseye trixie; do
	for test in $tests; do
		check "$release: $test" passes $release "${test#unit/}"
	done
done
finish
