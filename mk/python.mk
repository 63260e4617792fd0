# SPDX-License-Identifier: BSD-3-Clause
# The Python package.  Its C needs no Python headers.  setup.py is pip's way.

PYTHON_SOURCES := $(filter-out %/_built.py, \
	$(wildcard python/pmuctr/*.py python/pmuctr/*.pyi)) python/pmuctr/py.typed
PYTHON_BUILT := $(BUILD)/python/pmuctr/_built.py
PYTHON_EDGES := $(BUILD)/python/pmuctr/_edges_c.abi3.so
PYTHON_PACKAGE := $(PYTHON_SOURCES:%=$(BUILD)/%) $(PYTHON_BUILT) $(PYTHON_EDGES)

# Relative to PREFIX: where $(PYTHON) looks for packages there, if it does.
PYTHONDIR ?= $(shell $(PYTHON) scripts/python-folder '$(PREFIX)')
installed-python = '$(PYTHONDIR)/pmuctr:' $(PYTHON_PACKAGE) \
	python/pmuctr/library-folder.in

all: $(PYTHON_PACKAGE)

$(PYTHON_SOURCES:%=$(BUILD)/%): $(BUILD)/%: %
	$(Q)install -D -m 644 $< $@

$(PYTHON_BUILT): scripts/gen-python dkms.conf $(wildcard include/papi*.h)
	$(call show,GEN)
	$(Q)$(PYTHON) $< --cc '$(CC)' --version $(VERSION) $@

# The interpreter that loads it supplies the symbols that stay undefined.
$(call objects,python/edges.c): private OBJ_FLAGS += -fPIC
$(PYTHON_EDGES): $(call objects,python/edges.c)
	$(call show,LD)
	$(Q)$(CC) $(CFLAGS) $(ALL_LDFLAGS) -shared -o $@ $^ && chmod a-x $@

.PHONY: guest-python-files
guest-files: guest-python-files
guest-python-files: $(PYTHON_PACKAGE)
	@printf '/usr/lib/python3/dist-packages/pmuctr %s\n' $^

# The tests' own Python, the example, and the workloads for ctypes.
PYTHON_TESTS := $(BUILD)/tests/python
PYTHON_TEST_SOURCES := $(wildcard tests/python/*.py) examples/search.py
TEST_FILES += $(addprefix $(PYTHON_TESTS)/,$(notdir $(PYTHON_TEST_SOURCES)) \
	workloads.so)

$(PYTHON_TESTS)/%.py: tests/python/%.py
	$(Q)install -D $< $@

$(PYTHON_TESTS)/%.py: examples/%.py
	$(Q)install -D $< $@

$(PYTHON_TESTS)/workloads.so: $(call objects,tests/workloads/$(SRCARCH).S)
	$(call show,LD)
	$(Q)$(CC) -shared -nostdlib -o $@ $^
