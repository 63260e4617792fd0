#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Whole programs of the kinds that use PAPI.

here=$(cd "$(dirname "$0")" && pwd)
programs=$here/programs
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"
# shellcheck source=tests/papi/report.sh
. "$here/report.sh"

export PAPI_EVENTS=PAPI_TOT_INS

openmp() {
	OMP_WAIT_POLICY=passive "$programs/openmp"
	for thread in 0 1 2 3; do
		counts 5000000 "$thread/regions/0/PAPI_TOT_INS"
	done
}

# fortran MANGLING
fortran() {
	"$programs/fortran-$1" 2>errors || ! cat errors
	contains errors 'from Fortran: Invalid argument'
	same 'a loop' "$(field name)"
	counts 200000 PAPI_TOT_INS/read_1
	counts 400000 PAPI_TOT_INS/region_value
}

check openmp openmp
check dlopen "$programs/dlopen"
for mangling in underscoring no-underscoring second-underscore; do
	check "fortran -f$mangling" fortran $mangling
done
finish
