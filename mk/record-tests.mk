# SPDX-License-Identifier: BSD-3-Clause
# The programs that tests/tools profiles.  Their flags are the subject of the
# tests, so CFLAGS has no say.  The stem is "fp" or "nofp".

PROFILED := tests/tools/data/profiled
SHARES := $(BUILD)/tests/tools/programs
TEST_FILES += $(foreach v,fp nofp,$(SHARES)/shares-$v $(SHARES)/libsplit-$v.so)

profiled-cc = $(CC) -O2 -g $(WARNINGS) -fPIC -pthread \
	$(if $(filter fp,$*),-fno-omit-frame-pointer,-fomit-frame-pointer)

$(SHARES)/shares-%: $(addprefix $(PROFILED)/,shares.c split.c split.h)
	$(call show,CC)
	$(Q)$(profiled-cc) -pie -o $@ $(filter %.c,$^) -ldl

$(SHARES)/libsplit-%.so: $(addprefix $(PROFILED)/,split.c split.h)
	$(call show,CC)
	$(Q)$(profiled-cc) -shared -o $@ $<

.PHONY: bench-report
## bench-report: pmuctr report beside perf report, on the host (SAMPLES=10000000)
bench-report: all
	$(Q)scripts/need bench-report
	$(Q)$(PYTHON) -B tests/tools/data/samples/bench.py $(TOOL) $(SAMPLES)
