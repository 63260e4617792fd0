# SPDX-License-Identifier: BSD-3-Clause
# The benchmark; see docs/benchmark.md.

BENCH_PROGRAMS := $(BUILD)/bench/cost $(BUILD)/bench/inline
BENCH_SHARED := $(addprefix tests/bench/,everyday.c measure.c sets.c tally.c)
BENCH_COST := $(call objects,$(filter-out tests/bench/inline.c, \
	$(wildcard tests/bench/*.c)))

# "cost" is a program of PAPI's, which runs on whichever library is installed.
$(BENCH_COST): private ALL_CPPFLAGS := -D_GNU_SOURCE -Iinclude/uapi \
	-isystem $(PEER_INCLUDE) $(CPPFLAGS)
$(BENCH_COST): | $(PEER_READY)

$(BUILD)/bench/cost: $(BENCH_COST)
$(BUILD)/bench/inline: $(call objects,tests/bench/inline.c $(BENCH_SHARED))
$(BENCH_PROGRAMS): private RUNPATH =
$(BENCH_PROGRAMS): $(BUILD)/obj/tests/support.a $(LIB_SO_AS_PEER)
	$(call show,LD)
	$(Q)$(link)

$(BUILD)/bench/in-kernel.sh: tests/bench/in-kernel.sh
	$(Q)install -D $< $@

$(BUILD)/bench/stand-ins.csv: tests/bench/stand-ins.csv
	$(Q)install -D -m 644 $< $@

.PHONY: bench bench-docs bench-path
bench-path: $(BUILD)/bench/in-kernel.sh $(BENCH_PROGRAMS) $(BUILD)/bench/stand-ins.csv
	@echo $(abspath $(BUILD)/bench)

run-bench = scripts/need build guest && scripts/bench $(MACHINE:%=--machine %) \
	$(if $(KDIR)$(KERNEL),--kernel '$(or $(KDIR),$(KERNEL))') \
	$(if $(JOBS),--jobs $(JOBS))

## bench: costs beside Debian's PAPI (ROWS=read MACHINE=arm64 KERNEL= ALONE=1)
bench:
	$(Q)$(run-bench) $(if $(ALONE),--no-peer) $(ROWS)

## bench-docs: run it, and rewrite the figures, the plot and the README's table
bench-docs:
	$(Q)$(run-bench) --docs
