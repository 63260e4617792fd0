# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Runs as root in the system of ../rpm_test.sh.  RPM, DKMS 2.8, udev and the
# module are real, but the kernel's headers only copy a module that the host
# has built: emulated, each build would take many minutes.

# shellcheck source=tests/install/data/system.sh
. /in/system.sh

kernel=$(uname -r)
version=$(rpm -qp --qf '%{VERSION}' /in/first/pmuctr-dkms-*.rpm)

# add_headers KERNEL [OPTION...]: each build leaves its settings in /tmp/KERNEL.
add_headers() {
	mkdir -p "/lib/modules/$1/build/include"
	cat >"/lib/modules/$1/build/Makefile" <<-END
		modules:
		$(printf '\t')test -e \$(M)/Kbuild -a -e \$(M)/kmod/main.c
		$(printf '\t')echo \$(CC) \$(LLVM) \$(CFLAGS) >/tmp/$1
		$(printf '\t')cp /in/pmuctr.ko \$(M)
		clean:
	END
	headers=/lib/modules/$1/build
	shift
	printf 'CONFIG_%s=y\n' MODULES "$@" >"$headers/.config"
}

# has PACKAGE QUERY LINE...: the answer has each of these lines.
has() {
	rpm -qp "$2" /in/first/"$1"-[0-9]*.rpm >answer
	shift 2
	for line; do
		grep -qxF -- "$line" answer || contains answer "the line $line"
	done
}

each_holds_its_files() {
	has pmuctr-dkms --list /usr/lib/udev/rules.d/60-pmuctr.rules \
		/usr/lib/modules-load.d/pmuctr.conf "/usr/src/pmuctr-$version/dkms.conf"
	has libpapi-pmuctr --list /usr/lib64/libpapi.so.6.0 \
		/usr/lib64/libpapi.so.7.0 /usr/lib64/libpapi.so.7.1 \
		/usr/lib64/libpapi.so.7.2
	has libpapi-pmuctr-devel --list /usr/include/papi.h /usr/include/f90papi.h \
		/usr/lib64/libpapi.so /usr/lib64/libpapi.a /usr/lib64/pkgconfig/papi.pc \
		/usr/lib64/cmake/PAPI/PAPIConfig.cmake /usr/share/man/man3/PAPI_stop.3.gz
	has pmuctr-tools --list /usr/bin/pmuctr /usr/bin/pmuctr-diff \
		/usr/bin/pmuctr-report \
		/usr/bin/papi_avail \
		/usr/bin/papi_hl_output_writer /usr/share/man/man1/pmuctr.1.gz \
		/usr/share/bash-completion/completions/pmuctr
	has python3-pmuctr --list /usr/lib/python3/dist-packages/pmuctr/py.typed
	rpm -qp --list /in/first/*.rpm | sort >all
	same "" "$(uniq -d all; grep -v ^/usr/ all; grep installed-files all)"
}

each_names_its_needs() {
	has pmuctr-dkms --requires 'dkms >= 2.8' kmod shadow-utils
	has libpapi-pmuctr --requires 'libpfm.so.4()(64bit)'
	has libpapi-pmuctr --provides 'libpapi.so.7.0()(64bit)' \
		'libpapi.so.6.0()(64bit)' 'libpapi.so.7.1()(64bit)' \
		'libpapi.so.7.2()(64bit)'
	has pmuctr-tools --requires 'python3 >= 3.9' 'libpfm.so.4()(64bit)'
	rpm -i --test /in/first/libpapi-pmuctr-devel-*.rpm 2>said && return 1
	contains said ") = $version-1 is needed by libpapi-pmuctr-devel"
}

# They must neither join the distribution's PAPI nor replace it unasked.
they_conflict_with_papi() {
	rpm -i /in/others/papi*.rpm
	rpm -U /in/first/*.rpm 2>said && return 1
	rpm -e papi papi-libs papi-devel
	contains said "papi conflicts with pmuctr-tools"
	contains said "papi-libs conflicts with libpapi-pmuctr-$version"
	contains said "papi-devel conflicts with libpapi-pmuctr-devel"
}

# only_installed VERSION
only_installed() {
	same "pmuctr, $1, $kernel, $(uname -m): installed" \
		"$(dkms status -k "$kernel" | grep -v ': added$')"
	same "/usr/src/pmuctr-$1" "$(echo /usr/src/pmuctr-*)"
	module_is_ready
}

install_packages() {
	rpm -i /in/first/*.rpm
	only_installed "$version"
}

they_serve_only_clients_of_their_sonames() {
	rpm -i --test /in/others/client.rpm
	rpm -i --test /in/others/old-client.rpm 2>said && return 1
	contains said "libpapi.so.5()(64bit) is needed"
}

a_member_counts() {
	usermod -aG pmuctr user
	su user -c 'cd && gcc /in/count.c -L/usr/lib64 -lpapi &&
		LD_LIBRARY_PATH=/usr/lib64 ./a.out' | counts_are_plausible
	readelf -d /usr/bin/pmuctr | grep -E 'RPATH|RUNPATH' && return 1
	rpm --verify pmuctr-dkms pmuctr-tools libpapi-pmuctr libpapi-pmuctr-devel \
		python3-pmuctr
}

# upgrade VERSION FILE...
upgrade() {
	wanted=$1
	shift
	rm "/tmp/$kernel"
	rpm -U "$@"
	[ -e "/tmp/$kernel" ]
	only_installed "$wanted"
	id -nG user | grep -w pmuctr
}

erase_packages() {
	rpm -e pmuctr-dkms pmuctr-tools libpapi-pmuctr libpapi-pmuctr-devel \
		python3-pmuctr
	id -nG user | grep -w pmuctr
	groupdel pmuctr
	nothing_is_left
}

# The caller's compiler is not the kernel's.  Clang built the newest kernel.
make_dkms_install() {
	add_headers 99.0 CC_IS_CLANG LD_IS_LLD
	tar -xf /in/source.tar.gz --strip-components=1
	CFLAGS=-bad make -j4 dkms-install CC=tcc
	only_installed "$version"
	same cc "$(cat "/tmp/$kernel")"
	same "clang 1" "$(cat /tmp/99.0)"
	dkms status -k 99.0 | grep installed
	make dkms-uninstall
	rm -r /lib/modules/99.0
	nothing_is_left
}

missing_headers_are_named() {
	rm -r "/lib/modules/$kernel/build"
	rpm -i /in/first/pmuctr-dkms-*.rpm 2>advice
	contains advice "kernel-devel-$kernel"
	same "pmuctr, $version: added" "$(dkms status)"
	rpm -e pmuctr-dkms
	same "" "$(dkms status)"
}

add_headers "$kernel"
# Debian's RPM has its database in the home folder, and advises against itself.
rpm() {
	command rpm --dbpath /tmp/rpm --force-debian "$@"
}
rpm -i /in/others/base.rpm
# On RHEL and Fedora, the base system owns these.
mkdir -p /usr/lib/modules-load.d /usr/lib64/pkgconfig /usr/share/licenses \
	/usr/share/man/man4
inventory >/tmp/before
check_each each_holds_its_files each_names_its_needs they_conflict_with_papi \
	install_packages they_serve_only_clients_of_their_sonames a_member_counts
check "upgrade to a later release" upgrade "$version" /in/rebuilt/*/*.rpm
check "upgrade to a later version" upgrade 99 /in/later/*.rpm
check_each erase_packages make_dkms_install missing_headers_are_named
finish
