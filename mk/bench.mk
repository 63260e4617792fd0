# SPDX-License-Identifier: BSD-3-Clause
# The benchmark; see docs/benchmark.md.

BENCH_PROGRAMS := $(BUILD)/bench/cost $(BUILD)/bench/inline
BENCH_SHARED := tests/bench/measure.c tests/bench/sets.c
BENCH_COST := $(call objects,$(filter-out tests/bench/inline.c, \
	$(wildcard tests/bench/*.c)))

# "cost" is a program of PAPI's, which runs on whichever library is installed.
$(BENCH_COST): private ALL_CPPFLAGS := -D_GNU_SOURCE -Iinclude/uapi \
	-isystem $(PEER_INCLUDE) $(CPPFLAGS)
$(BENCH_COST): | $(PEER_READY)

$(BUILD)/bench/cost: $(BENCH_COST)
$(BUILD)/bench/inline: $(call objects,tests/bench/inline.c $(BENCH_SHARED))
$(BENCH_PROGRAMS): private RUNPATH =
$(BENCH_PROGRAMS): $(BUILD)/obj/tests/support.a $(LIB_SO)
	$(call show,LD)
	$(Q)$(link)

.PHONY: bench bench-docs bench-path
bench-path: $(BENCH_PROGRAMS)
	@echo $(abspath $(BUILD)/bench)

run-bench = scripts/need build && scripts/bench $(MACHINE:%=--machine %) \
	$(if $(KDIR)$(KERNEL),--kernel '$(or $(KDIR),$(KERNEL))') \
	$(if $(JOBS),--jobs $(JOBS))

## bench: costs beside Debian's PAPI (ROWS=read MACHINE=arm64 KERNEL= ALONE=1)
bench:
	$(Q)$(run-bench) $(if $(ALONE),--no-peer) $(ROWS)

## bench-docs: run it, and rewrite docs/benchmark-figures.md and the plot
bench-docs:
	$(Q)$(run-bench) --docs
