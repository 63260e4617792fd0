#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Has data/in-trixie.sh follow the README, on Debian 13 and its own kernel.

. ./systems.sh

system=$(mktemp -d)
trap 'rm -rf "$system"' EXIT
root=$(debian_13) && unpack_system "$root" "$system" || bail_out "Debian 13"

# Emulated, this would take many minutes.  So the same system compiles the
# library here, and leaves the module to the guest.
enter "$system" make -s -j"$(nproc)" || bail_out make
tar -cf "$system/source.tar" -C "$system/src" .
boot_system "$root" trixie in-trixie.sh \
	--copy "$system/source.tar:/in/source.tar"
