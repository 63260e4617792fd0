#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Installing the package, and its choice of a library.  The host has no module.

. ../support/tap.sh

python=/usr/bin/python3
ours=$(readlink -f "$PMUCTR_BUILD/lib/libpapi.so")
unset PMUCTR_LIBRARY PYTHONDONTWRITEBYTECODE

# Prints the libraries that the package has loaded, or why it has none.
try_library() {
	$python -c '
import pmuctr
try:
    pmuctr.event("PAPI_TOT_INS")
except pmuctr.UnavailableError as error:
    print(error)
print(*{line for line in open("/proc/self/maps") if "libpapi" in line})'
}

make_install_finds_its_own_library_and_uninstalls() {
	mkdir -p 'a b/usr'
	set -- -s -C "$PMUCTR_TOP" PYTHON="$python" DESTDIR="$PWD/a b" LIBDIR=lib/x
	make "$@" install
	folder=$(echo "$PWD/a b"/usr/local/lib/python3*/dist-packages)
	$python -c 'import site; print(site.getsitepackages())' >searched
	contains searched "'${folder#"$PWD/a b"}'"
	PYTHONPATH=$folder try_library >said
	contains said "a b/usr/local/lib/x/${ours##*/}"
	ls "$folder/pmuctr/py.typed" "$folder/pmuctr/__pycache__"
	make "$@" uninstall
	same 'a b/usr' "$(find 'a b/usr')"
}

pip_installs_it_from_the_checkout() {
	# A copy, as setuptools writes into the source.
	mkdir source
	(cd "$PMUCTR_TOP" && cp -r --parents LICENSES dkms.conf docs/python.md \
		include presets/metrics pyproject.toml python scripts setup.py \
		"$OLDPWD/source")
	$python -m pip install --no-index --no-build-isolation --no-cache-dir \
		--target site ./source
	export PYTHONPATH="$PWD/site"
	for file in py.typed _built.pyi _built.py; do
		cmp "site/pmuctr/$file" "$PMUCTR_BUILD/python/pmuctr/$file"
	done
	LD_LIBRARY_PATH=${ours%/*} try_library >said
	contains said "$ours"
}

papis_own_library_is_refused() {
	ln -s "$PMUCTR_PEER_PREFIX"/lib/*/libpapi.so "${ours##*/}"
	export PYTHONPATH="$PMUCTR_BUILD/python"
	LD_LIBRARY_PATH=$PWD try_library >said
	contains said "is not pmuctr's library"
	contains said PMUCTR_LIBRARY
	LD_LIBRARY_PATH=$PWD PMUCTR_LIBRARY=$ours try_library >said
	contains said "$ours"
	PMUCTR_LIBRARY=$PWD/none try_library >said
	contains said "cannot load $PWD/none"
}

the_groups_are_those_of_the_command() {
	PMUCTR_LIBRARY=$ours PYTHONPATH=$PMUCTR_BUILD/python $python -c '
import pmuctr
for group in pmuctr.groups().values():
    print(f"{group.name:9} {group.description}")
    for metric in group.metrics:
        print(f"    {metric.name} = {metric.formula}")' >listed
	same "$(pmuctr list groups)" "$(cat listed)"
}

# A declaration or a macro that differs from Python's is an error.
the_stable_abi_is_pythons() {
	headers=$($python -c 'import sysconfig; print(sysconfig.get_path("include"))')
	cat >same.c <<-END
		#include <Python.h>
		#include <stddef.h>
		#include "stable_abi.h"
		_Static_assert(offsetof(PyMethodDef, ml_meth) == 8 &&
			offsetof(PyMethodDef, ml_flags) == 16 &&
			sizeof(PyMethodDef) == 32, "PyMethodDef");
	END
	gcc -Werror -fsyntax-only -DPy_LIMITED_API=0x03090000 -I"$headers" \
		-I"$PMUCTR_TOP/python" same.c
}

"$PMUCTR_TOP/scripts/need" test-python
check_each make_install_finds_its_own_library_and_uninstalls \
	pip_installs_it_from_the_checkout papis_own_library_is_refused \
	the_groups_are_those_of_the_command the_stable_abi_is_pythons
finish
