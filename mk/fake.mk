# SPDX-License-Identifier: BSD-3-Clause
# The test of event sets on a fake driver.  Its own copies of these objects
# take the place of those in the archive: they read the fake's counters, trap at
# a move that set/state.h does not list, and on the host have ASan and UBSan.

MODEL_TEST := $(BUILD)/tests/unit/set_model_test
MODEL_OBJECTS := $(patsubst %.c,$(BUILD)/obj/faked/%.o, \
	$(wildcard $(patsubst %,lib/%/*.c,set driver multiplex cpu)))
FAKE_COUNTER := -include tests/unit/fake/counter.h

$(MODEL_TEST): $(MODEL_OBJECTS) $(call objects,$(wildcard tests/unit/fake/*.c))
$(MODEL_TEST): private LIBS += $(EVENT_SANITIZERS) \
	-Wl,--wrap=open,--wrap=ioctl,--wrap=mmap
$(call objects,tests/unit/set_model_test.c): private OBJ_FLAGS += $(FAKE_COUNTER)

# Fortified, the library would call another function than open().
$(MODEL_OBJECTS): private OBJ_FLAGS += $(LIB_INCLUDES) $(FAKE_COUNTER)
$(MODEL_OBJECTS): private LAST_FLAGS += -O1 $(EVENT_SANITIZERS) \
	-DPC_CHECK_MOVES -U_FORTIFY_SOURCE
$(BUILD)/obj/faked/%.o: %.c
	$(call show,CC)
	$(Q)$(compile)
