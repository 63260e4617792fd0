#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: probe.sh TESTS.c MODULE.SYMVERS CC [FLAG...]
# Prints a HAVE_ macro for each part of TESTS.c that this kernel compiles, and
# for each symbol named there that it exports to us. Built-in code, which can
# reach them all, gives "-" for MODULE.SYMVERS.
# Version numbers would not do: stable kernels take changes from later ones.
set -eu
tests=$1
symbols=$2
shift 2

# Only these two warnings are answers, whatever CONFIG_WERROR says.
compiles() {
	"$@" -DMODULE -DKBUILD_MODNAME='"probe"' -fsyntax-only -Wno-error \
		-Werror=implicit-function-declaration \
		-Werror=incompatible-pointer-types "$tests"
}

# With no part chosen it must compile, or every answer would be a false "no".
compiles "$@"

# shellcheck disable=SC2013 # each is one word
for name in $(sed -n 's/^#ifdef TEST_//p' "$tests"); do
	if errors=$(compiles "$@" "-DTEST_$name" 2>&1); then
		echo "#define HAVE_$name"
	elif [ $? -ne 1 ]; then
		# The compiler itself failed, which is no answer either.
		echo "$errors" >&2
		exit 1
	fi
done

# An export to "module:kvm" is one that no other module may import.
# shellcheck disable=SC2013
for name in $(sed -n 's|^/\* EXPORT \([a-z0-9_]*\) .*|\1|p' "$tests"); do
	if [ "$symbols" = - ] || grep -w "$name" "$symbols" | grep -qv module:; then
		echo "#define HAVE_EXPORT_$name"
	fi
done
