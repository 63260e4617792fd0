# SPDX-License-Identifier: BSD-3-Clause
# libsde, the library of software-defined events.  It needs nothing of libpapi.

SDE_OBJECTS := $(call objects,$(wildcard libsde/*.c))
SDE_SO := $(BUILD)/lib/libsde.so.1
SDE_LIBRARIES := $(SDE_SO) $(BUILD)/lib/libsde.so $(BUILD)/lib/libsde.a
SDE_MODULE := $(GEN)/papi_sde.mod

HEADERS += include/sde_lib.hpp libsde/papi_sde.f90
HEADERS += $(if $(shell command -v $(firstword $(FC))),$(SDE_MODULE))

$(SDE_OBJECTS): private OBJ_FLAGS += -Ilib -fPIC -fvisibility=hidden

# nodelete: event sets keep pointers into it, and a fork calls it.
$(SDE_SO): $(SDE_OBJECTS)
	$(call show,LD)
	$(Q)$(CC) $(CFLAGS) $(ALL_LDFLAGS) -shared -Wl,-soname,$(@F) \
		-Wl,-z,nodelete -Wl,-z,defs -o $@ $^

$(BUILD)/lib/libsde.so: $(SDE_SO)
	$(Q)ln -sf $(<F) $@

# One object, as nothing but libpapi's weak symbol would draw the interface in.
$(BUILD)/lib/libsde.a: $(SDE_OBJECTS)
	$(call show,AR)
	$(Q)$(CC) -r -nostdlib -o $(BUILD)/obj/libsde.o $^
	$(Q)rm -f $@ && $(AR) qcsD $@ $(BUILD)/obj/libsde.o

$(SDE_MODULE): libsde/papi_sde.f90
	$(call show,FC)
	$(Q)cd $(@D) && $(FC) -fsyntax-only '$(CURDIR)/$<' && touch -c $(@F)

# For tests/sde.  The library and its reader have Debian's headers, and no path
# to their libraries, so that they run on Debian's as on ours.
INSTRUMENTED := $(BUILD)/tests/sde/instrumented
DEBIAN_SDE := $(CACHE)/unpack/$(ARCH)/libsde1
TEST_FILES += $(addprefix $(INSTRUMENTED)/,libdemo.so reader fortran classes \
	debian/libsde.so.1)
$(BUILD)/tests/sde/events_test $(BUILD)/tests/papi/components_test \
	$(BUILD)/tests/tools/programs/instrumented: $(SDE_SO)

$(INSTRUMENTED)/debian/libsde.so.1: $(DEBIAN_SDE)/.complete
	$(Q)install -D $(DEBIAN_SDE)/usr/lib/$(TRIPLET)/libsde.so.1 $@

$(INSTRUMENTED)/libdemo.so: tests/sde/instrumented/library.c \
		$(INSTRUMENTED)/debian/libsde.so.1 | $(PEER_READY)
	$(call show,CC)
	$(Q)$(CC) -isystem $(PEER_INCLUDE) $(ALL_CFLAGS) -fPIC -shared \
		-Wl,-soname,$(@F) -o $@ $^

# For tests/tools, with nothing of Debian's.
TEST_FILES += $(BUILD)/tests/tools/programs/libdemo.so
$(BUILD)/tests/tools/programs/libdemo.so: tests/sde/instrumented/library.c \
		$(SDE_SO)
	$(call show,CC)
	$(Q)$(CC) -Iinclude $(ALL_CFLAGS) $(ALL_LDFLAGS) -fPIC -shared -o $@ $^

$(INSTRUMENTED)/reader: tests/sde/instrumented/reader.c \
		$(INSTRUMENTED)/libdemo.so $(LIB_SO_AS_PEER)
	$(call show,CC)
	$(Q)$(CC) -isystem $(PEER_INCLUDE) $(ALL_CFLAGS) $(ALL_LDFLAGS) \
		'-Wl,-rpath,$$ORIGIN' -Wl,-rpath-link,$(@D)/debian -o $@ $^

$(INSTRUMENTED)/fortran: tests/sde/instrumented/program.f90 $(LIB_SO) \
		$(SDE_SO) | $(SDE_MODULE) $(GEN)/papi.mod
	$(call show,FC)
	$(Q)$(FC) -Wall $(WERROR) $(ALL_LDFLAGS) -I$(GEN) -J$(@D) -o $@ $^

$(INSTRUMENTED)/classes: tests/sde/instrumented/classes.cpp \
		$(BUILD)/lib/libsde.a $(LIB_SO) include/sde_lib.hpp
	$(call show,CXX)
	$(Q)$(CXX) -std=c++11 -Wall -Wextra $(WERROR) -Iinclude $(ALL_LDFLAGS) \
		-o $@ $(filter-out %.hpp,$^)
