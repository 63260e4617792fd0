# SPDX-License-Identifier: BSD-3-Clause
# COVERAGE=1, with a BUILD folder of its own, instruments the library for gcov.
ifdef COVERAGE
LDFLAGS += --coverage
$(call objects,$(LIB_SOURCES)): private OBJ_FLAGS += --coverage
# The harness ends each test with _exit(), which would write no counts.
$(BUILD)/obj/tests/%.o: private OBJ_FLAGS += -DCOVERAGE -D_exit=exit_with_coverage
endif

.PHONY: coverage
## coverage: the share of kmod/, arch/ and lib/ that the tests run
coverage:
	$(Q)rm -rf build/gcov
	$(Q)scripts/run-tests --all $(if $(JOBS),--jobs $(JOBS)) --coverage
	$(Q)scripts/coverage
