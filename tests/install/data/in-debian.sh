# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Runs as root in the Debian system of ../debian_test.sh.

# shellcheck source=tests/install/data/system.sh
. /in/system.sh

install_packages() {
	dpkg -i /in/deb/*.deb
	module_is_ready
}

outsider_is_refused() {
	su user -c 'cd && gcc /in/count.c -lpapi'
	su user -c 'cd && ./a.out' && return 1
	su user -c 'pmuctr doctor' >advice 2>&1 || true
	contains advice group
}

member_counts() {
	usermod -aG pmuctr user
	su user -c 'cd && ./a.out' | counts_are_plausible
	su user -c 'python3 -c "import pmuctr; pmuctr.event(\"PAPI_TOT_INS\")"'
}

# Its symbols have versions, so it loads only if it was built with the right ones.
another_module_counts() {
	cp -R /in/kernel/. .
	make -C "/lib/modules/$(uname -r)/build" M="$PWD"
	pmuctr stat --kernel-regions -o counts -- insmod walk.ko
	rmmod walk
	contains counts 'walk: '
}

purge_packages() {
	dpkg --purge pmuctr-dkms pmuctr-tools libpapi-pmuctr libpapi-pmuctr-dev \
		python3-pmuctr
	nothing_is_left
}

make_dkms_install() {
	tar -xf /in/source.tar.gz --strip-components=1
	make dkms-install
	module_is_ready
	make dkms-uninstall
	nothing_is_left
}

inventory >/tmp/before
check_each install_packages outsider_is_refused member_counts \
	another_module_counts purge_packages make_dkms_install
finish
