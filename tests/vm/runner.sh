# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Appended to the kernel's kselftest/runner.sh, to replace two of its helpers.

# Without Perl the original uses sed, in whose buffer a crashed guest's last
# lines would be lost.
tap_prefix() {
	awk '{ print "# " $0; fflush() }'
}

# scripts/run-tests keeps the time: a guest's own clock may race or stand.
tap_timeout() {
	[ -z "${PMUCTR_MACHINE-}" ] || echo "<4>test: $DIR/$TEST" >/dev/kmsg
	$1
}
