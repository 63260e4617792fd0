#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds the packages, then has data/in-debian.sh install them in a guest with
# a real Debian root file system.  The guest has the host's architecture.

. ./systems.sh

cd "$PMUCTR_TOP" || exit
make -s deb || bail_out "make deb"
tarball=$(make -s dist) || bail_out "make dist"
root=$(scripts/debian root $arch dkms gcc libc6-dev libpfm4-dev libdw-dev \
	python3 udev "$(headers_of 6.1)") || bail_out "the root"
boot_system "$root" 6.1 in-debian.sh --copy build/deb:/in/deb \
	--copy examples/kernel:/in/kernel --copy "$tarball:/in/source.tar.gz"
