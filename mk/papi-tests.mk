# SPDX-License-Identifier: BSD-3-Clause
# What tests/papi and tests/compat need beyond plain C programs.

PAPI_TESTS := $(BUILD)/tests/papi
ABI := $(PAPI_TESTS)/abi
NM ?= $(CROSS_COMPILE)nm

# What abi_test.sh compares: each probe built with our headers and Debian's.
abi-includes-ours = -Iinclude -I$(GEN)
abi-includes-debian = -I$(PEER_INCLUDE)
ABI_HEADERS := $(wildcard include/*.h) $(FORTRAN_HEADERS)

$(GEN)/abi_probe.c $(GEN)/abi_probe.F: $(GEN)/abi_probe.%: \
		tests/papi/abi/gen-probe $(PEER_READY)
	$(call show,GEN)
	$(Q)$(PYTHON) $< $(if $(filter c,$*),c,fortran) $(PEER_INCLUDE) >$@

$(ABI)/c-%: $(GEN)/abi_probe.c $(ABI_HEADERS)
	$(call show,CC)
	$(Q)$(CC) $(abi-includes-$*) -o $@ $<

# As assembly.  The stem is the include file and its maker: f77papi-ours.
$(ABI)/fortran-%: $(GEN)/abi_probe.F $(ABI_HEADERS)
	$(call show,FC)
	$(Q)$(FC) $(abi-includes-$(lastword $(subst -, ,$*))) \
		'-DHEADER="$(firstword $(subst -, ,$*)).h"' -S -o $@ $<

names = awk '$$2 ~ /^[A-Z]$$/ { print $$3 }' | LC_ALL=C sort -u >$@

$(ABI)/debian.symbols: $(PEER_READY)
	$(call show,NM)
	$(Q)$(NM) -D --defined-only $(PEER_LIB)/libpapi.so.7.0 | $(names)

$(ABI)/7.%.symbols: $(BUILD)/lib/libpapi.so.7.%
	$(call show,NM)
	$(Q)$(NM) -D --defined-only $< | $(names)

# What the objects ask to have exported, whatever the map then allows.
$(ABI)/visible.symbols: $(LIB_A)
	$(call show,NM)
	$(Q)$(CROSS_COMPILE)readelf -sW $< | \
		awk '$$5 != "LOCAL" && $$6 == "DEFAULT" && $$7 != "UND" && \
			$$1 ~ /^[0-9]+:/ { print "-", "T", $$8 }' | $(names)

$(ABI)/declared.symbols: $(wildcard include/*.h)
	$(call show,GEN)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(addprefix -include ,$^) -fsyntax-only \
		-aux-info $@.all -xc /dev/null
	$(Q)sed -En 's|^/\* (\./)?include/.* extern [^(]*[ *](\w+) \(.*|- T \2|p' \
		$@.all | $(names) && rm $@.all

TEST_FILES += $(addprefix $(ABI)/,c-ours c-debian fortran-fpapi-debian \
	$(patsubst %,fortran-%-ours,fpapi f77papi f90papi) \
	$(addsuffix .symbols,debian 7.0 7.1 visible declared))

$(call objects,tests/papi/programs/openmp.c): private OBJ_FLAGS += -fopenmp
$(PAPI_TESTS)/programs/openmp: private LIBS += -fopenmp

# The stem is the compiler's option for a way of mangling names.
MANGLINGS := underscoring no-underscoring second-underscore
TEST_PROGRAMS += $(MANGLINGS:%=$(PAPI_TESTS)/programs/fortran-%)

$(BUILD)/obj/tests/papi/fortran-%/main.o: tests/papi/programs/fortran.f90 \
		$(FORTRAN_HEADERS)
	$(call show,FC)
	$(Q)$(FC) -f$* -O1 -Wall $(WERROR) -I$(GEN) -J$(@D) -c -o $@ $<

$(PAPI_TESTS)/programs/fortran-%: private LIBS += -lgfortran
$(MANGLINGS:%=$(PAPI_TESTS)/programs/fortran-%): $(PAPI_TESTS)/programs/%: \
	$(BUILD)/obj/tests/papi/%/main.o $(BUILD)/obj/tests/support.a $(LIB_SO)

# Made only when tests/compat/mpi_test.sh asks, as MPICH is a large download.
MPICH := $(CACHE)/unpack/$(ARCH)/libmpich12+libmpich-dev
MPI_PROGRAM := $(BUILD)/tests/compat/mpi/ranks
MPI_OBJECT := $(call objects,tests/compat/mpi/ranks.c)

$(MPI_OBJECT): | $(MPICH)/.complete
$(MPI_OBJECT): private OBJ_FLAGS += \
	-isystem $(MPICH)/usr/include/$(TRIPLET)/mpich
$(MPI_PROGRAM): private LIBS += $(MPICH)/usr/lib/$(TRIPLET)/libmpich.so.12 \
	-Wl,--allow-shlib-undefined
$(MPI_PROGRAM): $(MPI_OBJECT) $(BUILD)/obj/tests/support.a $(LIB_SO)
	$(call show,LD)
	$(Q)$(link)

# Debian's papi_native_avail links this too.
LIBSDE := $(CACHE)/unpack/$(ARCH)/libsde1
TEST_FILES += $(PAPI_TESTS)/libsde/libsde.so.1
$(PAPI_TESTS)/libsde/libsde.so.1: $(LIBSDE)/.complete
	$(Q)install -D $(LIBSDE)/usr/lib/$(TRIPLET)/libsde.so.1 $@
