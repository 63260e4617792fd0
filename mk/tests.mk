# SPDX-License-Identifier: BSD-3-Clause
# Builds $(BUILD)/tests, which guests see as /tests, from these files:
#
#   tests/SUITE/NAME_test.c      a test on the kernel's kselftest_harness.h
#   tests/SUITE/NAME_test.sh     a test that prints TAP
#   tests/SUITE/programs/NAME.c  a program that the suite's tests run
#   tests/SUITE/NAME.c, NAME.sh  code that they share
#   tests/SUITE/data/            files that they read
#
# Each program can call tests/support, tests/workloads and the library: the
# shared one, or in the suite "unit" the static one with its internals.  The
# suite "compat" has the header and the soname of Debian's PAPI.

SUITES := $(filter-out support workloads, \
	$(notdir $(patsubst %/,%,$(sort $(dir $(wildcard tests/*/*_test.*))))))

# An assembly file is named after its architecture.
support-sources = $(wildcard $(foreach d,tests/support tests/workloads, \
	$d/*.c $d/*$(ARCH).S $d/*$(SRCARCH).S $d/$(SRCARCH)/*.[cS]))
SUPPORT_A := $(BUILD)/obj/tests/support.a
$(SUPPORT_A): $(call objects,$(sort $(support-sources)))

$(BUILD)/obj/tests/%.a:
	$(call show,AR)
	$(Q)rm -f $@ && $(AR) qcsD $@ $^

# The harness's macros shadow names and leave functions without prototypes.
$(BUILD)/obj/tests/%.o: private OBJ_FLAGS += -Itests -Itests/support \
	-Itests/workloads -isystem $(KERNEL_TOOLS)/tools/testing/selftests
$(BUILD)/obj/tests/%.o: private LAST_FLAGS += -Wno-shadow -Wno-sign-compare \
	-Wno-missing-prototypes
$(BUILD)/obj/tests/unit/%.o: private OBJ_FLAGS += $(LIB_INCLUDES)
$(call objects,$(call find,tests,%.c)): | $(KERNEL_TOOLS_READY)

suite-library = $(if $(filter unit,$1),$(LIB_A), \
	$(if $(filter kmod emulator vm,$1),, \
		$(if $(filter compat,$1),$(LIB_SO_AS_PEER),$(LIB_SO))))

define suite
$1-mains := $(wildcard tests/$1/*_test.c tests/$1/programs/*.c)
$1-programs := $$($1-mains:%.c=$(BUILD)/%)
$1-files := $(addprefix $(BUILD)/,$(wildcard tests/$1/*.sh) \
	$(foreach f,$(call find,tests/$1/data,%),$(if $(wildcard $f/.),,$f)))
$(BUILD)/obj/tests/$1.a: $(call objects,$(if $(filter emulator vm,$1),, \
	$(filter-out %_test.c,$(wildcard tests/$1/*.c))))
$$($1-programs): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/obj/tests/$1.a \
	$(SUPPORT_A) $(call suite-library,$1)
TEST_PROGRAMS += $$($1-programs)
COPIED_TEST_FILES += $$($1-files)
endef
COPIED_TEST_FILES := $(addprefix $(BUILD)/,$(wildcard tests/support/*.sh))
$(foreach s,$(SUITES),$(eval $(call suite,$s)))

$(sort $(TEST_PROGRAMS)): private RUNPATH = \
	$$ORIGIN/../../lib:$$ORIGIN/../../../lib
$(sort $(TEST_PROGRAMS)):
	$(call show,LD)
	$(Q)$(link)

$(COPIED_TEST_FILES): $(BUILD)/%: %
	$(Q)install -D $< $@

ALL_TEST_FILES := $(filter-out $(UNBUILT_TESTS), \
	$(sort $(TEST_PROGRAMS) $(TEST_FILES) $(COPIED_TEST_FILES)))

ALL_TESTS := $(filter %_test %_test.sh,$(ALL_TEST_FILES))

.PHONY: tests list-tests test-path peer-path test test-all
tests: $(ALL_TEST_FILES)

# For scripts/run-tests, which names the tests that it wants in TESTS.
list-tests:
	@printf '%s\n' $(ALL_TESTS:$(BUILD)/tests/%=%)

test-path: all $(TESTS:%=$(BUILD)/tests/%) \
	$(filter $(addprefix $(BUILD)/tests/,$(addsuffix %,support/ $(dir $(TESTS)))), \
		$(filter-out $(ALL_TESTS),$(ALL_TEST_FILES)))
	@echo $(abspath $(BUILD))

peer-path: $(PEER_READY)
	@echo $(PEER)/usr

run-tests = scripts/need build guest && \
	scripts/run-tests $(if $(Q),,--verbose) \
	--machine '$(MACHINE)' --kernel '$(or $(KDIR),$(KERNEL))' \
	--section '$(SECTION)' $(if $(JOBS),--jobs $(JOBS)) $(patsubst %,'%',$T)

## test: the tests (T=papi/count MACHINE=arm64 KERNEL=6.1 SECTION= to choose)
test:
	$(Q)$(run-tests)

## test-all: the same, and the slow kernels, machines and installations
test-all:
	$(Q)$(run-tests) --all
