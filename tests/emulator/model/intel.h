/* SPDX-License-Identifier: GPL-2.0 */
/* What intel.c shares with the events of the caches. */
#ifndef PMU_INTEL_H
#define PMU_INTEL_H

#include "pmu/x86-model.h"

enum core {
	SKYLAKE = 1,
	P_CORE = 2,
	E_CORE = 4,
	ANY_CORE = 7
};

#define OFFCORE_LOAD BIT_ULL(0)
#define OFFCORE_STORE BIT_ULL(1)
#define OFFCORE_ANY_RESPONSE BIT_ULL(16)

/*
 * Fills in an empty @measure, if @select names one. Then clears in @select a
 * counter mask or an edge that is part of the event's name.
 */
bool intel_measure(enum core core, uint64_t *select, struct measure *measure);
struct measure intel_offcore_measure(enum core core, uint64_t value);
bool intel_counter_suits(enum core core, uint64_t select, unsigned int counter);

#endif
