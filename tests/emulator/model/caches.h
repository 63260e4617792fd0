/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The caches, TLBs, predictor and stalls that pmu-caches=on adds. They know no
 * architecture. One that offers them calls caches_init() and caches_realize(),
 * marks its branches, and says what measure each of its events is. Its program
 * counter must be right between blocks, as with TARGET_TB_PCREL.
 */
#ifndef PMU_CACHES_H
#define PMU_CACHES_H

#include "pmu/measure.h"

void caches_init(CPUState *cs, bool (*in_user_mode)(CPUState *cs));
/* @width is the pipeline's slots in a cycle. */
bool caches_realize(CPUState *cs, unsigned int width, Error **errp);
bool caches_are_on(void);

/* All of this CPU's cycles, with those of stalls. */
uint64_t caches_cycles(CPUState *cs);
/* The model's own account of this CPU's user mode; see docs/emulator.md. */
uint64_t caches_truth(CPUState *cs, unsigned int index);

/* After an access that a helper has made by itself. */
void caches_access(CPUArchState *env, target_ulong address, int mmu_idx,
		   enum request request);

/* For the execution loop: translated code has returned, or faulted. */
void caches_leave_block(CPUState *cs);
void caches_abandon_block(CPUState *cs);

#endif
