# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0
# For tests that run on the host and boot arm64 guests of their own.

top=${PMUCTR_TOP:?run this with make test}
# shellcheck source=tests/support/tap.sh
. "$top/tests/support/tap.sh"

# Builds a file under build/arm64/tests, and copies it to the current folder.
fetch() {
	make -s -C "$top" ARCH=arm64 "build/arm64/tests/$1"
	cp "$top/build/arm64/tests/$1" .
}

guest() {
	"$top/scripts/vm" --machine arm64 --share . --timeout 300 "$@" </dev/null
}
