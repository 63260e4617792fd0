# SPDX-License-Identifier: BSD-3-Clause
# What tests/papi/abi_test.sh compares.  For each release of PAPI, a folder has
# probes that are built with Debian's headers of that release and with ours.

ABI := $(BUILD)/tests/papi/abi
NM ?= $(CROSS_COMPILE)nm

# $(call debian-papi,SUITE,LIBRARY) is where scripts/debian unpacks it.
debian-papi = $(CACHE)/unpack/$(ARCH)-$1/$2+libpapi-dev+papi-tools
DEBIAN_PAPI_6.0 := $(call debian-papi,bullseye,libpapi6.0)
DEBIAN_PAPI_7.0 := $(PEER)
DEBIAN_PAPI_7.1 := $(call debian-papi,trixie,libpapi7.1t64)
DEBIAN_PAPI_7.2 := $(call debian-papi,sid,libpapi7.2)

ABI_FORTRAN := fpapi f77papi f90papi module
abi-symbols = awk '$$2 ~ /^[A-Z]$$/ { print $$3 }' | LC_ALL=C sort -u >$@

# $(call abi-files,RELEASE)
abi-files = $(addprefix $(ABI)/$1/,c-ours c-debian client fortran-debian \
	$(ABI_FORTRAN:%=fortran-ours-%) debian.symbols ours.symbols)

define abi-release
$1-debian := $(DEBIAN_PAPI_$1)/.complete
$1-include := $(DEBIAN_PAPI_$1)/usr/include

$(GEN)/abi-$1.c $(GEN)/abi-$1.F: $(GEN)/abi-$1.%: tests/papi/abi/gen-probe \
		$$($1-debian)
	$$(call show,GEN)
	$$(Q)$$(PYTHON) $$< $$(if $$(filter c,$$*),c,fortran) $$($1-include) >$$@

$(ABI)/$1/c-debian: $(GEN)/abi-$1.c
	$$(call show,CC)
	$$(Q)$$(CC) -I$$($1-include) -o $$@ $$<

$(ABI)/$1/c-ours: $(GEN)/abi-$1.c $(wildcard include/*.h)
	$$(call show,CC)
	$$(Q)$$(CC) -Iinclude -o $$@ $$<

# The Fortran probes are compared as assembly.
$(ABI)/$1/fortran-debian: $(GEN)/abi-$1.F
	$$(call show,FC)
	$$(Q)$$(FC) -I$$($1-include) '-DHEADER="fpapi.h"' -S -o $$@ $$<

$(ABI)/$1/fortran-ours-%: $(GEN)/abi-$1.F $(GEN)/papi.mod
	$$(call show,FC)
	$$(Q)$$(FC) -I$(GEN) $$(if $$(filter module,$$*),,'-DHEADER="$$*.h"') \
		-S -o $$@ $$<

$(ABI)/$1/debian.symbols: $$($1-debian)
	$$(call show,NM)
	$$(Q)$$(NM) -D --defined-only \
		$(DEBIAN_PAPI_$1)/usr/lib/$(TRIPLET)/libpapi.so.$1 | $$(abi-symbols)

$(ABI)/$1/ours.symbols: $(BUILD)/lib/libpapi.so.$1
	$$(call show,NM)
	$$(Q)$$(NM) -D --defined-only $$< | $$(abi-symbols)

$(BUILD)/obj/tests/papi/abi/client-$1.o: \
	private ALL_CPPFLAGS = -D_GNU_SOURCE -isystem $$($1-include) $$(CPPFLAGS)
$(BUILD)/obj/tests/papi/abi/client-$1.o: tests/papi/abi/client.c $$($1-debian)
	$$(call show,CC)
	$$(Q)$$(compile)

$(ABI)/$1/client: private RUNPATH = $$$$ORIGIN/../../../../lib
$(ABI)/$1/client: $(BUILD)/obj/tests/papi/abi/client-$1.o \
		$(BUILD)/obj/tests/support.a $(BUILD)/lib/libpapi.so.$1
	$$(call show,LD)
	$$(Q)$$(link)
endef
$(foreach r,$(PAPI_RELEASES),$(eval $(call abi-release,$r)))

# The same client, built with our header: what the others must see too.
TEST_PROGRAMS += $(ABI)/client
$(ABI)/client: $(call objects,tests/papi/abi/client.c) \
	$(BUILD)/obj/tests/support.a $(LIB_SO)

# What the objects ask to have exported, whatever the map then allows.
$(ABI)/visible.symbols: $(LIB_A)
	$(call show,NM)
	$(Q)$(CROSS_COMPILE)readelf -sW $< | \
		awk '$$5 != "LOCAL" && $$6 == "DEFAULT" && $$7 != "UND" && \
			$$1 ~ /^[0-9]+:/ { print "-", "T", $$8 }' | $(abi-symbols)

# A compiler cache would lose the file of -aux-info, but lets a pipe pass.
$(ABI)/declared.symbols: $(filter-out %/sde_lib.h,$(wildcard include/*.h))
	$(call show,GEN)
	$(Q)echo | $(CC) $(ALL_CPPFLAGS) $(addprefix -include ,$^) -fsyntax-only \
		-aux-info $@.all -xc -
	$(Q)sed -En 's|^/\* (\./)?include/.* extern [^(]*[ *](\w+) \(.*|- T \2|p' \
		$@.all | $(abi-symbols) && rm $@.all

# Each line is an object, a public function, and whether it defines or uses it.
$(ABI)/objects.symbols: $(LIB_A)
	$(call show,NM)
	$(Q)$(NM) -gPA $< | sed -En 's/.*\[(.*)\]: (PAPI_\w+ .).*/\1 \2/p' >$@

ABI_SHARED := $(addprefix $(ABI)/,client visible.symbols declared.symbols \
	objects.symbols)
TEST_FILES += $(ABI_SHARED) $(call abi-files,7.0)

# For tests/releases: the others need other releases of Debian.
.PHONY: abi-path
abi-path: $(ABI_SHARED) $(foreach r,$(PAPI_RELEASES),$(call abi-files,$r))
	@echo $(abspath $(ABI))
