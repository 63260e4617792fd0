#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Our headers and exports against Debian's PAPI 7.0.  mk/papi-tests.mk makes
# the files that are compared.

here=$(cd "$(dirname "$0")" && pwd)
abi=$here/abi
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

constants_layouts_and_prototypes_match() {
	"$abi/c-debian" >debian
	"$abi/c-ours" >ours
	diff debian ours
	# The probe has found all of Debian's header.
	same '595 173 89' "$(awk '{ n[$1]++ } END {
		print n["constant"], n["field"], n["function"] }' debian)"
}

fortran_constants_match() {
	same 305 "$(grep -Ec '(call|bl)	constant_' "$abi/fortran-fpapi-debian")"
	for file in fpapi f77papi f90papi; do
		diff "$abi/fortran-fpapi-debian" "$abi/fortran-$file-ours"
	done
}

every_symbol_of_debians_is_exported() {
	contains "$abi/debian.symbols" PAPI_library_init
	same '' "$(awk 'NR == FNR { ours[$0]; next } !($0 in ours)' \
		"$abi/7.0.symbols" "$abi/debian.symbols")"
	diff "$abi/7.0.symbols" "$abi/7.1.symbols"
}

headers_map_and_exports_agree() {
	diff "$abi/visible.symbols" "$abi/7.0.symbols"
	# Leave the C functions: not Fortran, libsde's hooks or the one variable.
	grep -Eiv '^(papif_|papi_sde_|pmuctr_view_1$)' "$abi/7.0.symbols" >c.symbols
	diff "$abi/declared.symbols" c.symbols
}

check_each constants_layouts_and_prototypes_match fortran_constants_match \
	every_symbol_of_debians_is_exported headers_map_and_exports_agree
finish
