/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What can be counted of the caches, the predictor and the pipeline, in terms
 * that no vendor owns. Each of their events is a measure.
 */
#ifndef PMU_MEASURE_H
#define PMU_MEASURE_H

#include "qemu/bitops.h"
#include "cpu.h"

enum request {
	LOAD,
	STORE,
	FETCH,
	PREFETCH,
	REQUESTS
};

/* Where a request found its line, and where its page. */
enum outcome {
	FROM_L1 = BIT(0),
	FROM_L2 = BIT(1),
	FROM_L3 = BIT(2),
	FROM_CLEAN_PEER = BIT(3),
	FROM_DIRTY_PEER = BIT(4),
	FROM_MEMORY = BIT(5),
	FROM_TLB_1 = BIT(6),
	FROM_TLB_2 = BIT(7),
	FROM_WALK = BIT(8),
};
#define OUTCOMES 9
#define FROM_UNCORE (FROM_L3 | FROM_CLEAN_PEER | FROM_DIRTY_PEER)
#define PAST_L2 (FROM_UNCORE | FROM_MEMORY)
#define PAST_L1 (FROM_L2 | PAST_L2)
#define ANY_LINE (FROM_L1 | PAST_L1)
#define PAST_TLB_1 (FROM_TLB_2 | FROM_WALK)
#define ANY_PAGE (FROM_TLB_1 | PAST_TLB_1)

enum incident {
	MISSED_TAKEN = BIT(0),
	MISSED_NOT_TAKEN = BIT(1),
	MISSED_INDIRECT = BIT(2),
	MISSED_RETURN = BIT(3),
	RESTEER = BIT(4),
	CLEAR = BIT(5),
	L1_WRITE_BACK = BIT(6),
	L2_WRITE_BACK = BIT(7),
	L3_WRITE_BACK = BIT(8),
};
#define INCIDENTS 9
#define MISSED_CONDITIONAL (MISSED_TAKEN | MISSED_NOT_TAKEN)
#define MISSED_JUMP (MISSED_TAKEN | MISSED_INDIRECT | MISSED_RETURN)
#define MISSED_ANY (MISSED_JUMP | MISSED_NOT_TAKEN)

/*
 * What a slot of the pipeline is spent on. An instruction's cycle has one
 * slot that retires and the rest idle. All slots of a stall are alike.
 */
enum use {
	LIGHT = BIT(0),
	HEAVY = BIT(1), /* a repeat of a string instruction */
	IDLE_AFTER_JUMP = BIT(2),
	IDLE_IN_CORE = BIT(3),
	FETCH_STALL = BIT(4),
	LOAD_STALL = BIT(5),
	STORE_STALL = BIT(6),
	WRONG_PATH = BIT(7), /* a misprediction goes through these three */
	FLUSH = BIT(8),
	REFILL = BIT(9),
	CLEARED = BIT(10),
};
#define USES 11
#define ANY_USE MAKE_64BIT_MASK(0, USES)
#define RETIRING (LIGHT | HEAVY)
#define FRONT_END (FETCH_STALL | IDLE_AFTER_JUMP)
#define MEMORY_STALL (LOAD_STALL | STORE_STALL)
#define BACK_END (MEMORY_STALL | IDLE_IN_CORE)
#define RECOVERY (FLUSH | REFILL)
#define MISPREDICTED (WRONG_PATH | RECOVERY)
#define ISSUED (RETIRING | WRONG_PATH | CLEARED)

/* The sum of all that its sets name. */
struct measure {
	uint16_t outcomes[REQUESTS];
	uint16_t incidents;
	uint16_t slots;
	uint16_t cycles; /* those with a slot of such a use */
	uint8_t times; /* a factor, if not 0 */
	bool waiting; /* the cycles waited for the outcomes, not their number */
	bool packed; /* the slots as whole cycles, were they side by side */
	/* If not 0: the cycles with at least that many of the slots, or fewer. */
	uint8_t threshold;
	bool fewer;
};

/* For tables of measures. */
#define OF_ONE(request, set) .outcomes[request] = (set)
#define OF_DATA(set) \
	OF_ONE(LOAD, set), OF_ONE(STORE, set), OF_ONE(PREFETCH, set)
#define OF_ALL(set) OF_DATA(set), OF_ONE(FETCH, set)

/* Only for a CPU that has caches. */
uint64_t measure_total(CPUState *cs, const struct measure *measure);
/* Asks for an update no later than when it has grown by more than @room. */
void measure_watch(CPUState *cs, const struct measure *measure, uint64_t room);

#endif
