# SPDX-License-Identifier: BSD-3-Clause
# pmuctr.h is compiled by its users, so test it as they may compile it.

TEN := $(BUILD)/tests/papi/programs/ten
TEN_VARIANTS := $(addprefix $(TEN)-,O0 O1 Os O3 c++)
TEST_FILES += $(TEN_VARIANTS)

$(TEN_VARIANTS): $(TEN)-%: tests/papi/programs/ten.c $(HEADERS) $(LIB_SO)
	$(call show,CC)
	$(Q)$(if $(filter c++,$*),$(CXX) -O2 -x c++,$(CC) -std=c99 -$*) \
		-Wall -Wextra -Wpedantic -Wconversion $(WERROR) \
		-Iinclude -Itests/workloads $< -x none $(LIB_SO) $(ALL_LDFLAGS) \
		'-Wl,-rpath,$$ORIGIN/../../../lib' -o $@
