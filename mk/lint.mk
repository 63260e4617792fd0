# SPDX-License-Identifier: BSD-3-Clause
# Formatters, linters and the compilation database.

.PHONY: format lint lint-module lint-layers compile_commands.json
## format: format C and Python (FILES= to choose)
format:
	$(Q)scripts/lint --format $(FILES)

## lint: run every linter (FILES= to choose)
lint:
	$(Q)scripts/lint $(FILES)

## compile_commands.json: for clangd, with the module if it has been built
compile_commands.json: $(COMPILE_FIRST) $(KERNEL_TOOLS_READY)
	$(Q)scripts/compile-commands $(ARCH) >$@

# What scripts/lint needs before it can read the code.
.PHONY: lint-inputs every-object
lint-inputs: $(COMPILE_FIRST) $(KERNEL_TOOLS_READY) $(PEER_READY)

# The folders named kernel hold modules, which Kbuild compiles.
every-object: all tests $(call objects,$(filter-out examples/kernel/% \
	tests/bench/kernel/%,$(call find,examples tests/bench,%.c)))

## lint-layers: check the library's layers, and show its call cycles
lint-layers: $(LIB_OBJECTS)
	$(Q)$(PYTHON) scripts/check-layers --nm $(NM) $(BUILD)/obj $^

# Sparse and the compiler's further warnings, in a copy of their own.
lint-module:
	$(Q)$(MAKE) module MODULE_DIR=$(BUILD)/module/lint-$(MODULE_KERNEL) \
		KBUILD_OPTIONS='W=1 C=1 CF=-Wsparse-error'
