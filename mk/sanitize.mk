# SPDX-License-Identifier: BSD-3-Clause
# SANITIZE=address,undefined or SANITIZE=thread, with a BUILD folder of its own.
ifdef SANITIZE
override CFLAGS += -O1 -fsanitize=$(SANITIZE) -fno-sanitize-recover=all
WARNINGS := $(filter-out -Werror,$(WARNINGS))
# Its long asm statements put the sanitizers' short branches out of range.
$(call objects,tests/papi/programs/ten.c): private override CFLAGS += -fno-sanitize=all
endif
