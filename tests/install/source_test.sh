#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A clone and the tarball each build and install outside the checkout, with no
# download.

. ../support/tap.sh
. ./users.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build_and_install() {
	export PMUCTR_CACHE="$PWD/cache"
	make -s -C pmuctr* -j"$(nproc)"
	make -s -C pmuctr* install PREFIX="$1"
	[ ! -e "$PMUCTR_CACHE" ]
}

from_clone() {
	git clone -q "file://$PMUCTR_TOP" pmuctr
	build_and_install "$scratch/clone"
}

from_tarball() {
	tar -xf "$PMUCTR_TOP/$(make -s -C "$PMUCTR_TOP" dist)"
	same "" "$(find . -name .git)"
	build_and_install "$scratch/tarball"
}

if [ -e "$PMUCTR_TOP/.git" ]; then
	check_each from_clone
	check_users clone "$scratch/clone"
else
	skip from_clone "a git checkout"
fi
check_each from_tarball
check_users tarball "$scratch/tarball"
finish
