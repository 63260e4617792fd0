# SPDX-License-Identifier: BSD-3-Clause
# The commands.  bin/pmuctr holds them all, and PAPI's utilities are links to
# it.  It takes the static library, to reach what the shared one hides.

TOOL := $(BUILD)/bin/pmuctr
REPORT_SOURCES := $(wildcard tools/pmuctr/report/*.c)
TOOL_SOURCES := $(filter-out $(REPORT_SOURCES),$(call find,tools,%.c))
TOOL_OBJECTS := $(call objects,$(TOOL_SOURCES))

PROGRAMS += $(TOOL)
$(TOOL): $(TOOL_OBJECTS) $(LIB_A)
$(TOOL_OBJECTS): private OBJ_FLAGS += -Itools $(LIB_INCLUDES)

UTILITIES := $(addprefix $(BUILD)/bin/papi_,avail clockres command_line \
	component_avail cost decode error_codes event_chooser hardware_avail \
	mem_info multiplex_cost native_avail version xml_event_info)
LINKS += $(UTILITIES)
$(UTILITIES): | $(TOOL)
	$(Q)ln -sf $(notdir $(TOOL)) $@

SCRIPTS += $(BUILD)/bin/papi_hl_output_writer
$(BUILD)/bin/papi_hl_output_writer: tools/papi/hl_output_writer.py
	$(Q)install -D $< $@

# The name under which PAPI's own build installs it; Debian drops the suffix.
LINKS += $(BUILD)/bin/papi_hl_output_writer.py
$(BUILD)/bin/papi_hl_output_writer.py: | $(BUILD)/bin/papi_hl_output_writer
	$(Q)ln -sf papi_hl_output_writer $@

SCRIPTS += $(BUILD)/bin/pmuctr-diff
$(BUILD)/bin/pmuctr-diff: tools/pmuctr/diff.py
	$(Q)install -D $< $@

# Only this one loads elfutils, and libstdc++ for its demangler.  A cross build
# lacks the libraries that those need in turn.
REPORT := $(BUILD)/bin/pmuctr-report
PROGRAMS += $(REPORT)
$(REPORT): $(call objects,$(REPORT_SOURCES) tools/common/cli.c \
	tools/common/output.c $(wildcard tools/pmuctr/samples/*.c)) $(LIB_A)
$(call objects,$(REPORT_SOURCES)): private OBJ_FLAGS += -Itools
$(REPORT): private LIBS += -ldw -lelf -l:libstdc++.so.6 \
	$(if $(SYSROOT),-Xlinker --allow-shlib-undefined)
