# SPDX-License-Identifier: BSD-3-Clause
# Formatters and linters.

.PHONY: format
## format: format the code (FILES= to choose)
format:
	$(Q)clang-format -i $(filter %.c %.h %.cpp,$(or $(FILES),$(shell git ls-files)))
