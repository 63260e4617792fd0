#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds with each compiler, and with the rest of Debian 11's and 13's tools.

. ../support/tap.sh
. ./systems.sh

data=$PWD/data
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
old=$scratch/11
new=$scratch/13

"$PMUCTR_TOP/scripts/need" compilers || bail_out "the compilers"
unpack_system debian_11 "$old"
unpack_system debian_13_for_developers "$new"

in_checkout() {
	(cd "$PMUCTR_TOP" && "$@")
}

# Only a native event would depend on libpfm4.
# shellcheck disable=SC2016 # for the system's own shell
describe='for cpu in skx icx spr adl zen2 zen4 n1; do
		"$0/bin/papi_decode" --cpu $cpu
	done
	cat "$0/gen/f90papi.h" "$0/gen/preset_tables.c"'

# builds CC RUNNER...: with no word from make, the compiler or the linker.
builds() {
	cc=$1
	shift
	"$@" make -s -j"$(nproc)" CC="$cc" BUILD="build/$cc" 2>&1 | tee warnings
	[ ! -s warnings ]
	"$@" sh -ec "$describe" "build/$cc" >theirs
	contains theirs PAPI_DP_OPS
	sh -ec "$describe" "$PMUCTR_BUILD" | diff - theirs
}

# The linker's path is Debian's, so nothing is added to it.
installs_on_debian_11() {
	cp "$data/prog.c" "$old/tmp"
	mkdir "$old/report"
	cp "$PMUCTR_TOP/tests/tools/data/rank.json" "$old/report/rank_000000.json"
	enter "$old" make -s install BUILD=build/gcc-10
	[ ! -e "$old/etc/ld.so.conf.d/pmuctr.conf" ]
	enter "$old" gcc /tmp/prog.c -lpapi -o /tmp/prog
	same pmuctr "$(enter "$old" /tmp/prog)"
	enter "$old" gcc -static /tmp/prog.c -o /tmp/static \
		-lpapi -lpfm -lm -lrt -pthread
	same pmuctr "$(enter "$old" /tmp/static)"
	enter "$old" papi_hl_output_writer --source /report >theirs
	papi_hl_output_writer --source "$old/report" | diff - theirs
	contains theirs solve
	enter "$old" make -s uninstall
}

# There the C library is in lib64, and /usr/local is not in the linker's path.
installs_as_on_rhel() {
	mkdir -p "$old/usr/lib64"
	cp -L "$old"/lib/*/libc.so.6 "$old/usr/lib64"
	rm "$old/etc/ld.so.conf.d/libc.conf"
	sed -i '\|/usr/local|d' "$old"/etc/ld.so.conf.d/*
	enter "$old" make -s install BUILD=build/gcc-10 PREFIX=/opt/pmuctr >advice
	contains advice LD_LIBRARY_PATH=/opt/pmuctr/lib64
	enter "$old" /tmp/prog && return 1
	enter "$old" make -s install BUILD=build/gcc-10
	same /usr/local/lib64 "$(cat "$old/etc/ld.so.conf.d/pmuctr.conf")"
	same pmuctr "$(enter "$old" /tmp/prog)"
	enter "$old" make -s uninstall PREFIX=/opt/pmuctr
	same pmuctr "$(enter "$old" /tmp/prog)"
	enter "$old" make -s uninstall
	[ ! -e "$old/etc/ld.so.conf.d/pmuctr.conf" ]
	[ ! -e "$old/usr/local/lib64" ]
}

# The library's reads are inline assembly, which clang may treat otherwise.
counts_when_built_by_clang() {
	cd "$PMUCTR_TOP"
	make -s -j"$(nproc)" CC=clang BUILD=build/clang \
		build/clang/tests/papi/count_test
	scripts/vm --machine "$machine" --cpus 2 \
		--make CC=clang --make BUILD=build/clang \
		--copy build/clang/tests/papi/count_test:/count_test -- /count_test \
		</dev/null
}

check "gcc 10, on Debian 11" builds gcc-10 enter "$old"
check_each installs_on_debian_11 installs_as_on_rhel
check "gcc 11" builds gcc-11 in_checkout
check "gcc 13, on Debian 13" builds gcc-13 enter "$new"
check "gcc 14, on Debian 13" builds gcc-14 enter "$new"
check "clang" builds clang in_checkout
check "clang, on Debian 13" builds clang enter "$new"
check_each counts_when_built_by_clang
finish
