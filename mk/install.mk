# SPDX-License-Identifier: BSD-3-Clause
# Installed trees.

.PHONY: stage stage-user guest-paths
stage-user: all
	$(Q)mkdir -p $(STAGE)/bin $(STAGE)/lib $(STAGE)/include $(STAGE)/share/pmuctr
	$(Q)cp -Ppu $(LIBRARIES) $(STAGE)/lib
	$(Q)$(if $(PROGRAMS),cp -pu $(PROGRAMS) $(STAGE)/bin)
	$(Q)$(if $(DATA),cp -pu $(DATA) $(STAGE)/share/pmuctr)
	$(Q)cp -pu $(HEADERS) $(STAGE)/include

stage: stage-user $(MODULE)
	$(Q)cp -p $(MODULE) $(STAGE)

guest-paths: stage-user $(MODULE)
	@printf '%s\n' $(abspath $(STAGE) $(MODULE))
