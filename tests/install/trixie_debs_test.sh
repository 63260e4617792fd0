#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "make deb" on Debian 13, and what that release's apt would do with the result.

. ../support/tap.sh
. ./systems.sh

system=$(mktemp -d)
trap 'rm -rf "$system"' EXIT
debs=$system/src/build/deb
unpack_system debian_13_for_developers "$system"

would_install() {
	"$PMUCTR_TOP/scripts/debian" --release trixie closure "$arch" "$@"
}

# StarPU is the one program there that needs PAPI.
they_serve_a_package_that_needs_papi() {
	would_install libstarpu-dev >theirs
	grep -x libpapi7.1t64 theirs
	would_install "$debs"/*.deb libstarpu-dev >ours
	grep -x libstarpu-dev ours
	same "libpapi-pmuctr libpapi-pmuctr-dev" \
		"$(grep ^libpapi ours | sort | xargs)"
}

they_exclude_debians_papi() {
	for package in libpapi7.1t64 libpapi-dev papi-tools; do
		would_install "$debs"/*.deb "$package" >said 2>&1 && return 1
		contains said "broken packages"
	done
}

check "make deb" enter "$system" make deb
check_each they_serve_a_package_that_needs_papi they_exclude_debians_papi
finish
