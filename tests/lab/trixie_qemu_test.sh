#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The packed lab on Debian 13's stock QEMU, which runs on its own libraries.

. ./lab.sh

fetches_qemu() {
	tree=$("$PMUCTR_TOP/scripts/debian" --release trixie runtime \
		"$(uname -m | sed s/aarch64/arm64/)" qemu-system-arm)
	libraries=$tree/usr/lib/$(uname -m)-linux-gnu
	cat >"$bare/qemu-system-aarch64" <<-END
		#!/bin/sh
		exec $libraries/ld-linux* --library-path $libraries \\
			$tree/usr/bin/qemu-system-aarch64 "\$@"
	END
	chmod +x "$bare/qemu-system-aarch64"
	"$bare/qemu-system-aarch64" -version | grep 'version 10\.'
}

check_each packs fetches_qemu
check_on_stock_qemu
finish
