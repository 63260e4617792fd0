# SPDX-License-Identifier: BSD-3-Clause
# Installed trees.

.PHONY: stage
stage: all $(MODULE)
	$(Q)mkdir -p $(STAGE)/bin $(STAGE)/lib $(STAGE)/include
	$(Q)cp -Pp $(LIBRARIES) $(STAGE)/lib
	$(Q)$(if $(PROGRAMS),cp -p $(PROGRAMS) $(STAGE)/bin)
	$(Q)cp -p $(HEADERS) $(STAGE)/include
	$(Q)cp -p $(MODULE) $(STAGE)
