# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Whole Debian systems, to enter on the host or to boot in a guest.  They have
# the host's architecture.

case $(uname -m) in
aarch64) arch=arm64 machine=arm64 disk=virtio-blk-device ;;
*) arch=x86_64 machine=intel disk=virtio-blk-pci ;;
esac

# bail_out WHY: for a failure before any result.
bail_out() {
	printf '1..1\nnot ok 1 %s\n' "$1"
	exit 1
}

# headers_of KERNEL: the name of the package.
headers_of() {
	basename "$(readlink "$("$PMUCTR_TOP/scripts/kernel" dir $arch "$1")/build")"
}

# Each of these prints a folder with root.tar.  Debian 11 has RHEL 9's Python,
# make and RPM.
debian_11() {
	"$PMUCTR_TOP/scripts/debian" --release bullseye root $arch \
		make gcc libc6-dev python3 libpfm4-dev libdw-dev dkms udev rpm
}

# The prerequisites in docs/install.md, and what any real system has.
debian_13() {
	"$PMUCTR_TOP/scripts/debian" --release trixie root $arch \
		make gcc libc6-dev python3 libpfm4-dev libdw-dev dkms udev \
		sudo passwd "$(headers_of trixie)"
}

# Every installation has passwd, whose files' owners "enter" could not set.
clean_debian_13() {
	"$PMUCTR_TOP/scripts/debian" --release trixie root $arch make passwd
}

debian_13_for_developers() {
	"$PMUCTR_TOP/scripts/debian" --release trixie root $arch \
		build-essential debhelper dh-dkms lintian python3 libpfm4-dev \
		libdw-dev dh-python gfortran gcc-13 clang rpm
}

# unpack_system SYSTEM FOLDER: one of those, with the source in /src.  Only root
# may make devices, so a file stands in for /dev/null.
unpack_system() {
	{
		mkdir -p "$2/src" &&
			tar -xf "$($1)/root.tar" -C "$2" --no-same-owner \
				--exclude='./dev/?*' &&
			touch "$2/dev/null" &&
			tar -xf "$PMUCTR_TOP/$(make -s -C "$PMUCTR_TOP" dist)" \
				-C "$2/src" --no-same-owner --strip-components=1
	} || bail_out "$1"
}

# connect FOLDER: lets that Debian 13 install packages from the host's mirror,
# with sources in the form that a new installation has.
connect() {
	cp -L /etc/resolv.conf /etc/hosts "$1/etc"
	{
		apt-config dump Acquire
		# The namespace has no other user.
		echo 'APT::Sandbox::User "root";'
	} >"$1/etc/apt/apt.conf.d/host"
	rm -f "$1/etc/apt/sources.list" "$1"/etc/apt/sources.list.d/*
	"$PMUCTR_TOP/scripts/debian" mirrors | while read -r _ _ uri suite _; do
		printf '%s\n' 'Types: deb' "URIs: $uri" \
			"Suites: trixie${suite#bookworm}" 'Components: main' \
			'Signed-By: /usr/share/keyrings/debian-archive-keyring.gpg' ''
	done >"$1/etc/apt/sources.list.d/debian.sources"
}

# enter FOLDER COMMAND...: runs it in /src there.  This takes no privilege, and
# mounts nothing.
enter() {
	enter_folder=$1
	shift
	unshare --map-root-user --root="$enter_folder" --wd=/src \
		env -i PATH=/usr/local/bin:/usr/bin:/bin HOME=/root LC_ALL=C.UTF-8 "$@"
}

# boot_system ROOT KERNEL SCRIPT OPTION...: runs data/SCRIPT as root in a guest.
# The options are for scripts/vm; what they copy to /in is in the system too.
# With --peer, the guest has nothing else of pmuctr.
boot_system() {
	boot_root=$1 boot_kernel=$2 boot_script=$3
	shift 3
	cd "$PMUCTR_TOP" || return
	boot_modules=$(scripts/kernel dir $arch "$boot_kernel")/modules ||
		bail_out "the kernel $boot_kernel"
	# shellcheck disable=SC2016 # the guest expands these
	scripts/vm --machine $machine --kernel "$boot_kernel" --peer \
		--parallel --cpus 2 --memory 2048 "$@" \
		--copy "$boot_modules/virtio_blk.ko:/virtio_blk.ko" \
		--copy tests/install/data:/in --copy tests/support/tap.sh:/in/tap.sh \
		--copy examples/count.c:/in/count.c --qemu=-drive \
		--qemu="file=$boot_root/root.tar,format=raw,if=none,id=root,readonly=on" \
		--qemu=-device --qemu=$disk,drive=root -- sh -ec '
			date -s "@$1" >/dev/null
			insmod /virtio_blk.ko
			mkdir /debian
			mount -t tmpfs -o size=80%,mode=755 debian /debian
			tar --numeric-owner -xf /dev/vda -C /debian
			cp -a /in /debian
			for folder in dev proc sys; do
				mount -o bind /$folder /debian/$folder
			done
			export PATH=$PATH:/bin:/sbin
			exec chroot /debian sh "/in/$2"' \
		sh "$(date +%s)" "$boot_script" </dev/null
}
