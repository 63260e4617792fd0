# SPDX-License-Identifier: BSD-3-Clause
# The presets, as C tables.  Those of both architectures go into each library,
# so that the commands can describe any processor.

PRESET_TABLES := $(GEN)/preset_tables.c
LIB_SOURCES += $(PRESET_TABLES)

$(PRESET_TABLES): scripts/gen-presets scripts/preset_data.py \
		presets/standard.txt presets/cpus.txt \
		$(wildcard presets/x86/*.txt presets/arm64/*.txt)
	$(call show,GEN)
	$(Q)$(PYTHON) -B scripts/gen-presets presets $@
