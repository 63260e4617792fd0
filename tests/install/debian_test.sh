#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds the packages, then has data/in-debian.sh install them in a guest with
# a real Debian root file system.  The guest has the host's architecture.

# bail_out WHY: the guest prints the plan, so a failure before it must.
bail_out() {
	printf '1..1\nnot ok 1 %s\n' "$1"
	exit 1
}

cd "$PMUCTR_TOP" || exit
case $(uname -m) in
aarch64) arch=arm64 machine=arm64 disk=virtio-blk-device ;;
*) arch=x86_64 machine=intel disk=virtio-blk-pci ;;
esac

make -s deb || bail_out "make deb"
tarball=$(make -s dist) || bail_out "make dist"
kernel=$(scripts/kernel dir $arch 6.1) || bail_out "the kernel"
root=$(scripts/debian root $arch dkms gcc libc6-dev libpfm4-dev python3 udev \
	"$(basename "$(readlink "$kernel/build")")") || bail_out "the root"

# shellcheck disable=SC2016 # the guest expands these
scripts/vm --machine $machine --no-module --parallel --cpus 2 --memory 2048 \
	--copy "$kernel/modules/virtio_blk.ko:/virtio_blk.ko" \
	--copy build/deb:/in/deb --copy "$tarball:/in/source.tar.gz" \
	--copy examples/count.c:/in/prog.c --copy tests/support/tap.sh:/in/tap.sh \
	--copy tests/install/data/in-debian.sh:/in/in-debian.sh \
	--qemu=-drive \
	--qemu="file=$root/root.tar,format=raw,if=none,id=root,readonly=on" \
	--qemu=-device --qemu=$disk,drive=root -- sh -ec '
		insmod /virtio_blk.ko
		mkdir /debian
		mount -t tmpfs -o size=80%,mode=755 debian /debian
		tar --numeric-owner -xf /dev/vda -C /debian
		cp -r /in /debian
		for folder in dev proc sys; do
			mount -o bind /$folder /debian/$folder
		done
		exec chroot /debian sh /in/in-debian.sh' </dev/null
