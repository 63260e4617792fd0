# SPDX-License-Identifier: BSD-3-Clause
# The Fortran bindings and include files.  Only their tests need a Fortran
# compiler.

FORTRAN_HEADERS := $(addprefix $(GEN)/,fpapi.h f77papi.h f90papi.h)
FORTRAN_BINDINGS := $(GEN)/fortran_bindings.c

HEADERS += $(FORTRAN_HEADERS)
LIB_SOURCES += $(FORTRAN_BINDINGS)

$(FORTRAN_HEADERS) $(FORTRAN_BINDINGS) &: scripts/gen-fortran \
		lib/fortran/special.h $(wildcard include/papi*.h)
	$(call show,GEN)
	$(Q)$(PYTHON) scripts/gen-fortran --cc '$(CC)' $(GEN)
