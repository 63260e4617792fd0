#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The packed lab, on its own emulator and on the host's stock QEMU.

. ./lab.sh

# fails_with TEXT ARGUMENT...
fails_with() {
	text=$1 status=0
	shift
	run "$@" </dev/null 2>errors || status=$?
	contains errors "$text"
	same 125 "$status"
}

# The loader would take a library that the lab lacks from the host.
the_emulator_needs_nothing_of_the_host() {
	mkdir system
	cp -R "$lab/emulator" system
	unshare --map-root-user --root=system /emulator/ld.so --library-path \
		/emulator /emulator/qemu-system-aarch64 -version
}

the_emulator_has_caches() {
	run --work home -- lesson 6 --solved </dev/null 2>&1 | tee output
	contains output "Exercise: solved"
	grep "Stock QEMU" output && return 1
	[ -x home/course/6-caches/lesson ]
}

each_part_has_its_licence() {
	cd "$lab/licences"
	for source in linux qemu glibc glib2.0 binutils busybox nano; do
		grep " $source=" sources.txt
	done
	ls debian/linux.txt debian/qemu.txt debian/common-licenses/GPL-2
	tar -tf pmuctr-*.tar.gz | grep tests/emulator/patches/arm.patch
}

the_course_has_its_pictures() {
	cd "$lab/manual/docs/course"
	for page in [1-9]*.html; do
		contains "$page" "src=\"${page%.html}.svg\""
	done
	sed -n 's/.*\(href\|src\)="\([^"#]*\).*/\2/p' ./*.html | xargs ls
}

a_broken_emulator_is_named() {
	chmod -x "$lab/emulator/ld.so"
	fails_with "own emulator does not start"
	chmod +x "$lab/emulator/ld.so"
}

an_old_qemu_is_refused() {
	printf '#!/bin/sh\necho QEMU emulator version 6.2.0\n' \
		>"$bare/qemu-system-aarch64"
	chmod +x "$bare/qemu-system-aarch64"
	fails_with "needs 7.2 or later" --stock
}

check_each packs the_emulator_has_caches each_part_has_its_licence \
	the_course_has_its_pictures
if unshare --map-root-user true; then
	check_each the_emulator_needs_nothing_of_the_host
else
	skip the_emulator_needs_nothing_of_the_host "user namespaces"
fi
check "no QEMU" fails_with "not on the PATH" --stock
check "a mistyped option" fails_with "no option --stok" --stok
check_each a_broken_emulator_is_named an_old_qemu_is_refused
ln -sf "$(command -v qemu-system-aarch64)" "$bare"
check_on_stock_qemu
finish
