# SPDX-License-Identifier: BSD-3-Clause
# The presets, as C tables.  Those of all architectures go into each library,
# so that the commands can describe any processor.

PRESET_TABLES := $(GEN)/preset_tables.c
LIB_SOURCES += $(PRESET_TABLES)

$(PRESET_TABLES): scripts/gen-presets scripts/presets/data.py \
		scripts/presets/formulas.py presets/standard.txt presets/cpus.txt \
		$(wildcard presets/x86/*.txt presets/arm64/*.txt presets/riscv/*.txt)
	$(call show,GEN)
	$(Q)$(PYTHON) -B scripts/gen-presets presets $@

PERF_NAMES := $(GEN)/perf_name_table.c
LIB_SOURCES += $(PERF_NAMES)

$(PERF_NAMES): scripts/gen-perf-names presets/perf-names.txt
	$(call show,GEN)
	$(Q)$(PYTHON) -B scripts/gen-perf-names presets >$@

METRIC_GROUPS := $(GEN)/metric_groups.c
LIB_SOURCES += $(METRIC_GROUPS)

$(METRIC_GROUPS): scripts/gen-metrics $(sort $(wildcard presets/metrics/*.txt))
	$(call show,GEN)
	$(Q)$(PYTHON) $^ >$@

$(BUILD)/tests/presets/debian_test.sh: | \
	$(BUILD)/tests/unit/programs/event_terms \
	$(BUILD)/tests/unit/programs/metric_values

# On the host, the tests of lib/events run it under ASan and UBSan: these
# objects take the place of those in the archive.
ifeq ($(ARCH)$(findstring -fsanitize,$(CFLAGS)),$(HOST_ARCH))
EVENT_SANITIZERS := -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
EVENT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/event_*_test.c))

$(EVENT_TESTS): $(patsubst %.c,$(BUILD)/obj/sanitized/%.o, \
	$(wildcard lib/events/*.c lib/metrics/*.c))
$(EVENT_TESTS): private LIBS += $(EVENT_SANITIZERS)

$(BUILD)/obj/sanitized/%.o: private OBJ_FLAGS += $(LIB_INCLUDES)
$(BUILD)/obj/sanitized/%.o: private LAST_FLAGS += -O1 $(EVENT_SANITIZERS)
$(BUILD)/obj/sanitized/%.o: %.c
	$(call show,CC)
	$(Q)$(compile)
endif
