#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "make install" and "make uninstall", on the host.

. ../support/tap.sh
. ./users.sh

run_make() {
	make -s -C "$PMUCTR_TOP" "$@"
}

uninstall_leaves_only_what_was_there() {
	mkdir -p root/usr/local/lib root/usr/local/bin
	echo other >root/usr/local/lib/libother.so
	before=$(find root | sort)
	run_make install DESTDIR="$PWD/root"
	contains root/usr/local/lib/pkgconfig/papi.pc prefix=/usr/local
	run_make install DESTDIR="$PWD/root"
	run_make uninstall DESTDIR="$PWD/root"
	same "$before" "$(find root | sort)"
}

another_papi_is_not_overwritten() {
	mkdir -p usr/include
	echo theirs >usr/include/papi.h
	run_make install DESTDIR="$PWD" PREFIX=/usr 2>error && return 1
	contains error "usr/include/papi.h would be overwritten"
	same usr/include/papi.h "$(find usr ! -type d -o -empty)"
	run_make install DESTDIR="$PWD" PREFIX=/usr OVERWRITE=1
	contains usr/include/papi.h PAPI_library_init
}

uninstall_spares_a_later_papi() {
	run_make install DESTDIR="$PWD" PREFIX=/usr
	echo theirs >usr/include/papi.h
	run_make uninstall DESTDIR="$PWD" PREFIX=/usr
	same usr/include/papi.h "$(find usr ! -type d -o -empty)"
}

every_user_can_read_it() {
	run_make all
	umask 077
	run_make install DESTDIR="$PWD" PREFIX=/usr
	same "" "$(find usr ! -perm -o=r)"
}

each_function_has_its_page() {
	run_make install DESTDIR="$PWD" PREFIX=/usr
	for name in PAPI_start PAPI_stop PAPI_get_real_nsec; do
		contains "usr/share/man/man3/$name.3" "$name"
	done
	contains usr/share/man/man1/pmuctr.1 stat
	contains usr/share/bash-completion/completions/pmuctr complete
}

another_libdir() {
	run_make install PREFIX="$PWD/p" LIBDIR=lib/x/y
	cmake -DPAPI_DIR="$PWD/p/lib/x/y/cmake/PAPI" "$data"
	cmake --build .
	same pmuctr "$(./prog)"
}

dkms_files_come_and_go() {
	mkdir root
	run_make dkms-install DESTDIR="$PWD/root"
	source=$(echo root/usr/src/pmuctr-*)
	contains "$source/dkms.conf" "PACKAGE_VERSION=\"${source##*-}\""
	contains root/etc/udev/rules.d/60-pmuctr.rules 'GROUP="pmuctr"'
	contains "$source/include/linux/pmuctr_kernel.h" pmuctr_kernel_read
	[ -x "$source/kmod/keep-for-clients.sh" ]
	run_make dkms-uninstall DESTDIR="$PWD/root"
	same root "$(find root)"
}

dkms_install_replaces_an_older_version() {
	mkdir -p root/usr/src/pmuctr-0.0.2
	run_make dkms-install DESTDIR="$PWD/root" VERSION=0.0.1
	run_make dkms-install DESTDIR="$PWD/root"
	[ ! -e root/usr/src/pmuctr-0.0.1 ]
	contains root/etc/udev/rules.d/60-pmuctr.rules 'GROUP="pmuctr"'
	run_make dkms-uninstall DESTDIR="$PWD/root"
	same root/usr/src/pmuctr-0.0.2 "$(find root ! -type d -o -empty)"
}

both_at_once() {
	mkdir -p root/usr
	run_make -j4 dkms-install install DESTDIR="$PWD/root"
	[ -x root/usr/local/bin/pmuctr ]
	[ -e root/etc/modules-load.d/pmuctr.conf ]
	run_make -j4 uninstall dkms-uninstall DESTDIR="$PWD/root"
	same root/usr "$(find root -mindepth 1)"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
check install run_make install PREFIX="$scratch/with space"
check_users prefix "$scratch/with space"
check_each uninstall_leaves_only_what_was_there \
	another_papi_is_not_overwritten uninstall_spares_a_later_papi \
	every_user_can_read_it each_function_has_its_page another_libdir \
	dkms_files_come_and_go dkms_install_replaces_an_older_version both_at_once
finish
