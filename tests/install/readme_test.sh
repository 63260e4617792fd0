#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Has data/in-trixie.sh follow the README, on Debian 13 and its own kernel.

. ./systems.sh

system=$(mktemp -d)
trap 'rm -rf "$system"' EXIT
unpack_system debian_13 "$system"

# Emulated, this would take many minutes.  So the same system compiles the
# library here, and leaves the module to the guest.
enter "$system" make -s -j"$(nproc)" || bail_out make
tar -cf "$system/source.tar" -C "$system/src" .
boot_system "$(debian_13)" trixie in-trixie.sh \
	--copy "$system/source.tar:/in/source.tar"
