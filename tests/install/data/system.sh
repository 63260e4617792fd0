# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Starts a system that boot_system has entered, and has its tests' helpers.

# shellcheck source=tests/support/tap.sh
. /in/tap.sh

# Every name in the system but logs and caches, and the groups.
inventory() {
	find / -xdev \( -path /tmp -o -path /run -o -path /var/log \
		-o -path /var/cache -o -path /var/lib/dpkg -o -path /home \
		-o -path '*/lib/modules/*/modules.*' -o -name 'mok.*' \
		-o -name __pycache__ \) \
		-prune -o -print | sort
	cat /etc/group
}

module_is_ready() {
	dkms status | grep 'pmuctr.*installed'
	udevadm settle
	same "660 root:pmuctr" "$(stat -c '%a %U:%G' /dev/pmuctr)"
}

nothing_is_left() {
	[ ! -e /sys/module/pmuctr ]
	inventory | diff /tmp/before -
}

# Reads the output of examples/count.c.  Each element takes a handful of
# instructions, however it is compiled.
counts_are_plausible() {
	tee counts
	instructions=$(sed -n 's/^ *1000000 *\([0-9]*\) .*/\1/p' counts)
	[ "$instructions" -ge 2000000 ]
	[ "$instructions" -le 30000000 ]
}

export SYSTEMD_IGNORE_CHROOT=1
useradd --create-home user || exit
/lib/systemd/systemd-udevd --daemon
