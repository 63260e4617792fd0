# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Runs as root in the Debian system of ../readme_test.sh.

# shellcheck source=tests/install/data/system.sh
. /in/system.sh

# Each command has a login of its own, and so the groups of that moment.
as_user() {
	su - user -c "cd pmuctr && $1" </dev/null
}

nothing_was_set_for_us() {
	grep -E 'nmi_watchdog|armv8_pmu|arm_pmu' /proc/cmdline && return 1
	[ "$(uname -m)" != x86_64 ] || same 1 "$(cat /proc/sys/kernel/nmi_watchdog)"
}

a_member_counts() {
	module_is_ready
	as_user ./a.out | counts_are_plausible
	as_user 'pmuctr stat -e PAPI_TOT_INS -- true' >report 2>&1
	cat report
	grep -E '[1-9][0-9]*,[0-9,]+ +PAPI_TOT_INS' report
}

an_outsider_is_refused() {
	su nobody -s /bin/sh -c 'pmuctr stat -e PAPI_TOT_INS -- true' 2>advice &&
		return 1
	contains advice group
}

uninstalling_leaves_nothing() {
	as_user 'sudo make uninstall dkms-uninstall'
	nothing_is_left
}

echo 'user ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/user
echo "127.0.0.1 $(uname -n)" >>/etc/hosts
su user -c 'cd && mkdir pmuctr && cd pmuctr && tar -xf /in/source.tar &&
	cp examples/count.c prog.c'
inventory >/tmp/before

check_each nothing_was_set_for_us
# shellcheck disable=SC2016 # a fence of Markdown
sed -n '/^## Install it/,/^```$/p' /home/user/pmuctr/README.md |
	sed -n '/^```sh/,$ { /^```/d; s/ *#.*//; /./p }' >/tmp/commands
check "the README has the commands" contains /tmp/commands dkms-install
while read -r command; do
	check "$command" as_user "$command"
done </tmp/commands
check_each a_member_counts an_outsider_is_refused uninstalling_leaves_nothing
finish
