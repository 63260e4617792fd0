# SPDX-License-Identifier: BSD-3-Clause
# How objects, the libraries and programs are made.

# What most programs never use comes last, off the pages that all of them touch.
SELDOM_USED := lib/rapl/% lib/sde/% lib/set/ambient.c lib/highlevel/mix.c
LIB_OBJECTS := $(call objects,$(filter-out $(SELDOM_USED),$(LIB_SOURCES)) \
	$(filter $(SELDOM_USED),$(LIB_SOURCES)))
SHARED_LIBRARIES := $(PAPI_RELEASES:%=$(BUILD)/lib/libpapi.so.%)
LIBRARIES := $(LIB_A) $(BUILD)/lib/libpapi.a $(SHARED_LIBRARIES) \
	$(BUILD)/lib/libpapi.so $(SDE_LIBRARIES)

# Every instruction on the way to a counter is counted, so there is no PLT,
# no padding before a loop, and no canary whatever CFLAGS says.
LIB_FLAGS := $(LIB_INCLUDES) -fPIC -fvisibility=hidden -fno-plt \
	-fno-semantic-interposition -falign-loops=1

compile = $(CC) $(ALL_CPPFLAGS) $(OBJ_FLAGS) $(ALL_CFLAGS) $(LAST_FLAGS) \
	-MMD -MP -c -o $@ $<
COMPILE_FIRST := $(GENERATED) $(SYSROOT_READY)

$(BUILD)/obj/%.o: %.c | $(COMPILE_FIRST)
	$(call show,CC)
	$(Q)$(compile)

$(BUILD)/obj/%.o: $(BUILD)/%.c | $(COMPILE_FIRST)
	$(call show,CC)
	$(Q)$(compile)

$(BUILD)/obj/%.o: %.S | $(COMPILE_FIRST)
	$(call show,AS)
	$(Q)$(compile) -Wa,--noexecstack

# The sonames share every object but the one that says which release each is.
VERSION_OBJECT := $(call objects,lib/base/version.c)
VERSION_OBJECTS := $(PAPI_RELEASES:%=$(BUILD)/obj/lib/base/version-%.o)
$(VERSION_OBJECTS): $(BUILD)/obj/lib/base/version-%.o: lib/base/version.c \
		| $(COMPILE_FIRST)
	$(call show,CC)
	$(Q)$(compile) -DPC_PAPI_MAJOR=$(subst ., -DPC_PAPI_MINOR=,$*)

$(LIB_OBJECTS) $(VERSION_OBJECTS): private OBJ_FLAGS += $(LIB_FLAGS)
$(LIB_OBJECTS) $(VERSION_OBJECTS): private LAST_FLAGS += -fno-stack-protector

$(LIB_A): $(LIB_OBJECTS)
	$(call show,AR)
	$(Q)rm -f $@ && $(AR) qcsD $@ $^

# Build lines name libpapi.a alone, so it is a linker script, as glibc's libm.a
# is.  A copy of libpfm.a inside would keep it out of shared libraries.
$(BUILD)/lib/libpapi.a: mk/compile.mk | $(LIB_A)
	$(call show,GEN)
	$(Q)printf '/* GNU ld script */\nGROUP ( %s -lpfm )\n' \
		$(notdir $(LIB_A)) >$@

# nodelete: threads' destructors and signal handlers outlive a dlclose().
$(SHARED_LIBRARIES): $(BUILD)/lib/libpapi.so.%: \
		$(BUILD)/obj/lib/base/version-%.o \
		$(filter-out $(VERSION_OBJECT),$(LIB_OBJECTS)) lib/libpapi.map | $(SYSROOT_READY)
	$(call show,LD)
	$(Q)$(CC) $(CFLAGS) $(ALL_LDFLAGS) -shared -Wl,-soname,$(@F) \
		-Wl,--version-script,lib/libpapi.map -Wl,-Bsymbolic-functions \
		-Wl,-z,nodelete -Wl,-z,defs \
		-o $@ $(filter %.o,$^) $(LIB_LIBS)

$(BUILD)/lib/libpapi.so: $(LIB_SO)
	$(Q)ln -sf $(<F) $@

# A program finds the library of its own tree, wherever that is installed.
RUNPATH = $$ORIGIN/../lib
comma := ,
link = $(CC) $(CFLAGS) $(ALL_LDFLAGS) \
	$(if $(RUNPATH),'-Wl$(comma)-rpath$(comma)$(RUNPATH)') -o $@ \
	$(filter %.o,$^) -Wl,--start-group $(filter %.a %.so.1 $(SHARED_LIBRARIES),$^) \
	-Wl,--end-group $(LIBS) $(LIB_LIBS)

$(filter-out $(LINKS) $(SCRIPTS),$(PROGRAMS)):
	$(call show,LD)
	$(Q)$(link)

-include $(call find,$(BUILD)/obj,%.d)
