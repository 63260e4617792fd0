#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/add-to-kernel, and an arm64 kernel that has the driver built in, a
# region in its scheduler, and neither modules nor perf_event.  The kernel stays
# in build/built-in, so only the first run takes long.
# shellcheck disable=SC2317 # check_each calls the functions

# shellcheck source=tests/support/tap.sh
. ../support/tap.sh

data=$PWD/data
add=$PMUCTR_TOP/scripts/add-to-kernel
source=$("$PMUCTR_TOP/scripts/kernel" source 6.12)
linux=$PMUCTR_TOP/build/built-in/linux
build=$PMUCTR_TOP/build/built-in/build

kbuild() {
	MAKEFLAGS='' make -s -C "$linux" O="$build" ARCH=arm64 \
		CROSS_COMPILE=aarch64-linux-gnu- "$@"
}

# Each file with its time and checksum.
state_of() {
	find "$1" -type f -printf '%p %T@ ' -exec cksum {} \; | sort
}

it_can_be_repeated_and_undone() {
	mkdir -p tree/drivers tree/include/linux tree/include/uapi/linux
	cp "$source/drivers/Kconfig" "$source/drivers/Makefile" tree/drivers
	cp -al tree original
	"$add" tree
	state_of tree >first
	touch tree/drivers/pmuctr/kmod/former.c tree/include/linux/pmuctr_former.h
	"$add" tree
	state_of tree | diff first -
	"$add" --remove tree
	diff -r original tree
	cmp "$source/drivers/Kconfig" original/drivers/Kconfig
	"$add" . 2>error && return 1
	contains error "not a kernel's source"
}

# The copy's files are links into the cache, and "sed -i" replaces one.
it_builds() {
	if [ ! -d "$linux" ]; then
		mkdir -p "$build"
		cp -al "$source" "$linux.new" || cp -aT "$source" "$linux.new"
		mv "$linux.new" "$linux"
	fi
	"$add" "$linux"
	grep -q pmuctr "$linux/kernel/sched/fair.c" ||
		sed -i -f "$data/scheduler.sed" "$linux/kernel/sched/fair.c"
	# Without CONFIG_INET, which is long to build, 6.12 lacks a function of TCP's.
	grep -q __weak "$linux/net/core/request_sock.c" ||
		sed -i '$a void __weak __reqsk_free(struct request_sock *r) {}' \
			"$linux/net/core/request_sock.c"
	kbuild tinyconfig
	cat "$data/smallest.config" >>"$build/.config"
	kbuild olddefconfig
	contains "$build/.config" CONFIG_PMUCTR=y
	contains "$build/.config" '# CONFIG_MODULES is not set'
	kbuild -j"${JOBS:-$(nproc)}" Image 2>warnings || echo failed >>warnings
	cat warnings
	[ ! -s warnings ]
}

it_counts_for_the_scheduler_and_for_users() {
	"$PMUCTR_TOP/scripts/vm" --kernel "$build" --cpus 2 --timeout 300 -- sh -ec '
		pmuctr stat --kernel-regions --csv -o - -e instructions -- sleep 0.1
		as-user member pmuctr stat --csv -o - -e instructions -- true
		dmesg' >output
	cat output
	grep -E '^,region,"update_curr",undisturbed,[1-9][0-9]*,0,"instructions",exact,[1-9]' output
	grep -E 'event,"instructions",,exact,[1-9]' output
	contains output 'early set: -19'
	contains output 'late set: 0'
}

check_each it_can_be_repeated_and_undone it_builds \
	it_counts_for_the_scheduler_and_for_users
finish
