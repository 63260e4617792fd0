# SPDX-License-Identifier: BSD-3-Clause
# What tests/papi and tests/compat need beyond plain C programs.

PAPI_TESTS := $(BUILD)/tests/papi

# The programs of tests/compat run on Debian's library too, so have its header.
COMPAT_OBJECTS := $(call objects,$(call find,tests/compat,%.c))
$(COMPAT_OBJECTS): private ALL_CPPFLAGS := -isystem $(PEER_INCLUDE) \
	$(filter-out -Iinclude,$(ALL_CPPFLAGS)) -idirafter include
$(COMPAT_OBJECTS): | $(PEER_READY)

$(call objects,tests/papi/programs/openmp.c): private OBJ_FLAGS += -fopenmp
$(PAPI_TESTS)/programs/openmp: private LIBS += -fopenmp

# The stem is the compiler's option for a way of mangling names.  The first
# uses the module, which checks each call, and the others an include file.
MANGLINGS := underscoring no-underscoring second-underscore
TEST_PROGRAMS += $(MANGLINGS:%=$(PAPI_TESTS)/programs/fortran-%)

$(BUILD)/obj/tests/papi/fortran-%/main.o: tests/papi/programs/fortran.f90 \
		$(FORTRAN_MODULE)
	$(call show,FC)
	$(Q)$(FC) -f$* -cpp $(if $(filter underscoring,$*),-DMODULE) -O1 -Wall \
		$(WERROR) -I$(GEN) -J$(@D) -c -o $@ $<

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
$(MPI_PROGRAM): $(MPI_OBJECT) $(BUILD)/obj/tests/support.a $(LIB_SO_AS_PEER)
	$(call show,LD)
	$(Q)$(link)
