# SPDX-License-Identifier: BSD-3-Clause
# An event set's lock is rarely contended, so a call to choose the best atomic
# instruction for the processor would cost more than it could save.
ifeq ($(ARCH),arm64)
$(BUILD)/obj/lib/%.o: private LAST_FLAGS += -mno-outline-atomics
endif
