#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What scripts/vm promises its users.  Each boot takes seconds, so the first
# serves several checks.

. ../support/tap.sh

vm() {
	"$PMUCTR_TOP/scripts/vm" --timeout 100 "$@"
}

# fails_with STATUS TEXT ARGUMENT...
fails_with() {
	expected=$1 text=$2 status=0
	shift 2
	vm "$@" 2>error || status=$?
	contains error "$text"
	same "$expected" "$status"
}

run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT
share="$run/a folder, shared"
# shellcheck disable=SC2016
text='it'\''s "$HOME" `id` * ; é
second line'
mkdir "$share"
echo old >"$share/changed"
echo old >"$share/deleted"
chmod 600 "$share/changed"
touch -d 2001-01-01 "$share/untouched"
head -c 300000 /dev/urandom >"$run/input"
cat >"$share/job" <<'END'
#!/bin/sh
mkdir 'new folder'
printf '[%s]' "$@" "$TEXT" >'new folder/arguments'
echo new >changed
rm deleted
id -Gn >groups
stat -c '%a %U:%G' /dev/pmuctr >device
cat
echo complaint >/dev/stderr
sleep 1000 &
exit 42
END
chmod +x "$share/job"
vm --share "$share" --user member --env "TEXT=$text" -- ./job "$text" '' -- \
	<"$run/input" >"$run/stdout" 2>"$run/stderr"
status=$?

files_come_back() {
	same "new 600" "$(cat "$share/changed") $(stat -c %a "$share/changed")"
	same old "$(cat "$share/deleted")"
	same 2001 "$(date -r "$share/untouched" +%Y)"
}

check "exit status" same 42 $status
check "binary input and output" cmp "$run/input" "$run/stdout"
check "standard error" contains "$run/stderr" complaint
check "arguments stay text" same "[$text][][--][$text]" \
	"$(cat "$share/new folder/arguments")"
check "the user and the device" same "member pmuctr 660 root:pmuctr" \
	"$(cat "$share/groups" "$share/device" | xargs)"
check_each files_come_back
check "a kernel warning" fails_with 125 "WARNING: planted" --peer -- \
	sh -c 'echo "<4>WARNING: planted" >/dev/kmsg'
check "a guest that dies" fails_with 125 "stopped early" --peer -- reboot -f
check "a mistyped kernel" fails_with 125 "nor one of 5.10, 6.1," --kernel 6,1 -- true

timeout_says_where() {
	fails_with 124 "timed out" --peer --timeout 1 -- \
		sh -c 'while :; do :; done'
	grep -E '^CPU 0: ([RE]IP|PC)=[0-9a-f]+' error
}

lacking_kernel() {
	printf 'CONFIG_%s=y\n' ARM64 MODULES >.config
	fails_with 125 CONFIG_VIRTIO_CONSOLE --kernel . -- true
}
check_each timeout_says_where lacking_kernel
finish
