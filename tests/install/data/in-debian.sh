# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Runs as root in the Debian system of ../debian_test.sh.

# shellcheck source=tests/support/tap.sh
. /in/tap.sh

# Every name in the system but logs and caches, and the groups.
inventory() {
	find / -xdev \( -path /tmp -o -path /run -o -path /var/log \
		-o -path /var/cache -o -path /var/lib/dpkg -o -path /home \
		-o -path '*/lib/modules/*/modules.*' -o -name 'mok.*' \) \
		-prune -o -print | sort
	cat /etc/group
}

module_is_ready() {
	dkms status | grep 'pmuctr.*installed'
	udevadm settle
	same "660 root:pmuctr" "$(stat -c '%a %U:%G' /dev/pmuctr)"
}

install_packages() {
	dpkg -i /in/deb/*.deb
	module_is_ready
}

outsider_is_refused() {
	su user -c 'cd && gcc /in/prog.c -lpapi'
	su user -c 'cd && ./a.out' && return 1
	su user -c 'pmuctr doctor' >advice 2>&1 || true
	contains advice group
}

# Each element takes a handful of instructions, however it is compiled.
member_counts() {
	usermod -aG pmuctr user
	su user -c 'cd && ./a.out' | tee counts
	instructions=$(sed -n 's/^ *1000000 *\([0-9]*\) .*/\1/p' counts)
	[ "$instructions" -ge 2000000 ]
	[ "$instructions" -le 30000000 ]
}

nothing_is_left() {
	[ ! -e /sys/module/pmuctr ]
	inventory | diff /tmp/before -
}

purge_packages() {
	dpkg --purge pmuctr-dkms pmuctr-tools libpapi-pmuctr libpapi-pmuctr-dev
	nothing_is_left
}

make_dkms_install() {
	tar -xf /in/source.tar.gz --strip-components=1
	make dkms-install
	module_is_ready
	make dkms-uninstall
	nothing_is_left
}

export SYSTEMD_IGNORE_CHROOT=1
useradd --create-home user
/lib/systemd/systemd-udevd --daemon
inventory >/tmp/before
check_each install_packages outsider_is_refused member_counts purge_packages \
	make_dkms_install
finish
