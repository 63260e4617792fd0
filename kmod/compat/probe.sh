#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: probe.sh TESTS.c MODULE.SYMVERS CC [FLAG...]
# Prints a HAVE_ macro for each part of TESTS.c that this kernel compiles.
# Version numbers would not do: stable kernels take changes from later ones.
set -eu
tests=$1
symbols=$2
shift 2

compiles() {
	"$@" -DMODULE -DKBUILD_MODNAME='"probe"' -fsyntax-only \
		-Werror=implicit-function-declaration \
		-Werror=incompatible-pointer-types "$tests"
}

# With no part chosen it must compile, or every answer would be a false "no".
compiles "$@"

sed -n 's/^#ifdef TEST_//p' "$tests" | while read -r name; do
	if compiles "$@" "-DTEST_$name" 2>/dev/null; then
		echo "#define HAVE_$name"
	fi
done

# From 6.19 the export is "module:kvm...", which no other module may import.
if grep -w cr4_update_irqsoff "$symbols" | grep -qv module:; then
	echo "#define HAVE_CR4_UPDATE"
fi
