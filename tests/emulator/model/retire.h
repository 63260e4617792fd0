/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What each CPU has retired: the source of every event on both architectures.
 *
 * Translated code keeps the tallies itself, so they are exact with or without
 * -icount. A block is charged whole on entry, and a fault takes back the rest
 * of it. So an instruction that reads a counter, or changes what is counted,
 * must end its block.
 */
#ifndef PMU_RETIRE_H
#define PMU_RETIRE_H

#include "cpu.h"

enum retire_event {
	/* Known when a block is translated; packed in one word. */
	RETIRE_STORES,
	RETIRE_LOADS,
	RETIRE_BRANCHES,
	RETIRE_CYCLES,
	RETIRE_PACKED,

	/* Tallied one by one, once the instruction can no longer fault. */
	RETIRE_CONDITIONAL_TAKEN = RETIRE_PACKED,
	RETIRE_NOT_TAKEN,
	RETIRE_REPEATS,
	RETIRE_REPEATED_LOADS,
	RETIRE_REPEATED_STORES,
	RETIRE_LOAD_STORES,
	RETIRE_FP_SCALAR_DOUBLE,
	RETIRE_FP_SCALAR_SINGLE,
	RETIRE_FP_128_DOUBLE,
	RETIRE_FP_128_SINGLE,
	RETIRE_FP_256_DOUBLE,
	RETIRE_FP_256_SINGLE,
	RETIRE_FLOPS_ADD,
	RETIRE_FLOPS_MULTIPLY,
	RETIRE_FLOPS_DIVIDE,
	RETIRE_FLOPS_FUSED,
	RETIRE_TALLIED,

	/* Derived from the above. */
	RETIRE_INSTRUCTIONS = RETIRE_TALLIED,
	RETIRE_TAKEN,
	RETIRE_ONLY_LOADS,
	RETIRE_ONLY_STORES,
	RETIRE_EVENTS
};

struct retire_ops {
	/* Brings the counters up to date and asks for the next wake-up. */
	void (*update)(CPUState *cs);
	/* Delivers the interrupt that retire_interrupt() asked for. */
	void (*interrupt)(CPUState *cs);
};

struct Retire {
	const struct retire_ops *ops;
	void *pmu;
	struct Core *core; /* NULL without caches */

	/* The CPU properties that both architectures have. */
	uint32_t skid;
	uint32_t counters;
	uint32_t odd_counters;

	uint64_t packed_start;
	uint64_t unpacked[RETIRE_PACKED];
	bool interrupt_pending;
	uint64_t interrupt_cycle;
};

static inline struct Retire *retire_of(CPUState *cs)
{
	return cpu_neg(cs)->retire;
}

/* For the PMU models, on the CPU's own thread. The ops hold the big lock. */
void retire_init(CPUState *cs, const struct retire_ops *ops, void *pmu);
unsigned int retire_counters_wanted(CPUState *cs, unsigned int usual);
uint64_t retire_total(CPUState *cs, enum retire_event event);
void retire_update_within(CPUState *cs, uint64_t cycles);
/* A stall of @cycles brings the next wake-up that much nearer. */
void retire_wait(CPUState *cs, int cycles);
void retire_interrupt(CPUState *cs);
void retire_cancel_interrupt(CPUState *cs);

/* For the execution loop. */
bool retire_block_refused(CPUState *cs, const TranslationBlock *tb);
void retire_take_back(CPUState *cs, uint64_t packed);
void retire_leave(CPUState *cs);

/*
 * tally[RETIRE_CYCLES] holds the packed events, 16 bits each, cycles on top.
 * It turns negative when a block would run past the next wake-up.
 */
#define RETIRE_FIELD_BITS 16
#define RETIRE_ONE(event) (1ULL << (RETIRE_FIELD_BITS * (event)))

#endif
