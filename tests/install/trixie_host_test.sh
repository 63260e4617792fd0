#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The README's two commands on a clean Debian 13, from an empty cache.

. ../support/tap.sh
. ./systems.sh

system=$(mktemp -d)
trap 'rm -rf "$system"' EXIT
unpack_system clean_debian_13 "$system"
connect "$system"

make_demo() {
	enter "$system" make demo >output
	# Each element takes a few instructions, and a cycle for each.
	grep -E '^ +1000000 +[3-9]000[01].. +[3-9]000[01]..$' output
}

other_systems_are_sent_to_the_container() {
	mv "$system/etc/debian_version" release
	enter "$system" make demo >said 2>&1 || true
	mv release "$system/etc/debian_version"
	contains said Containerfile
}

# The host's own rows need /proc, which "enter" does not mount.
make_test_in_guests() {
	enter "$system" scripts/need build test
	enter "$system" make -s tests
	enter "$system" make test MACHINE='arm64 intel intel-hybrid amd amd-v2'
}

# This has those rows too.  The copy keeps its build apart from the checkout's.
make_test_in_a_container() {
	cd "$PMUCTR_TOP"
	image=$($engine build -q -f Containerfile --build-arg RELEASE=13 .)
	$engine run --rm -i --cap-drop=ALL --workdir /home/developer "$image" \
		sh -c 'tar -xz --strip-components=1 && make test' <"$(make -s dist)"
}

check_each make_demo other_systems_are_sent_to_the_container make_test_in_guests
for engine in podman docker ''; do
	[ -z "$engine" ] || ! $engine info >/dev/null 2>&1 || break
done
if [ "$engine" ]; then
	check_each make_test_in_a_container
else
	skip make_test_in_a_container "podman or docker, running"
fi
finish
