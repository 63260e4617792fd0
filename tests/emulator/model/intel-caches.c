// SPDX-License-Identifier: GPL-2.0
/* What Intel's events measure, by their descriptions in Intel's event lists. */
#include "qemu/osdep.h"
#include "pmu/intel.h"

#define LARGE (SKYLAKE | P_CORE)
#define CMASK(threshold) ((threshold) << 24)
#define WAITING .waiting = true

#define L2_RQSTS 0x24
#define L2_RQSTS_MISS 0x20
#define L2_RQSTS_HIT 0xc0

#define OFFCORE_WRITE_BACK BIT_ULL(3)
#define OFFCORE_L3_HIT MAKE_64BIT_MASK(18, 4)
#define OFFCORE_LOCAL_DRAM BIT_ULL(26)
#define SNOOP_NONE BIT_ULL(31)
#define SNOOP_NOT_NEEDED BIT_ULL(32)
#define SNOOP_MISS BIT_ULL(33)
#define SNOOP_HIT_NO_FORWARD BIT_ULL(34)
#define SNOOP_HIT_MODIFIED BIT_ULL(36)

/* A code with a counter mask or an edge is that event only together with them. */
static const struct {
	uint32_t code;
	uint8_t cores;
	struct measure measure;
} events[] = {
	/* L1D.REPLACEMENT */
	{ 0x0151, LARGE, { OF_DATA(PAST_L1) } },
	/* ICACHE_64B, ICACHE_16B or ICACHE_DATA, ICACHE */
	{ 0x0183, SKYLAKE, { OF_ONE(FETCH, FROM_L1) } },
	{ 0x0283, SKYLAKE, { OF_ONE(FETCH, PAST_L1) } },
	{ 0x0483, LARGE, { OF_ONE(FETCH, PAST_TLB_1), WAITING } },
	{ 0x0480, LARGE, { OF_ONE(FETCH, PAST_L1), WAITING } },
	{ 0x0280, E_CORE, { OF_ONE(FETCH, PAST_L1) } },
	{ 0x0380, E_CORE, { OF_ONE(FETCH, ANY_LINE) } },
	/* L2_REQUEST, L2_LINES_IN, L2_TRANS.L2_WB, LONGEST_LAT_CACHE */
	{ 0x0024, E_CORE, { OF_ALL(PAST_L1) } },
	{ 0x0124, E_CORE, { OF_ALL(PAST_L2) } },
	{ 0x0224, E_CORE, { OF_ALL(FROM_L2) } },
	{ 0x1ff1, SKYLAKE, { OF_ALL(PAST_L2) } },
	{ 0x1f25, P_CORE, { OF_ALL(PAST_L2) } },
	{ 0x40f0, SKYLAKE, { .incidents = L2_WRITE_BACK } },
	{ 0x4f2e, ANY_CORE, { OF_ALL(PAST_L2) } },
	{ 0x412e, ANY_CORE, { OF_ALL(FROM_MEMORY) } },
	/* MEM_LOAD_RETIRED, MEM_LOAD_UOPS_RETIRED */
	{ 0x01d1, ANY_CORE, { OF_ONE(LOAD, FROM_L1) } },
	{ 0x02d1, ANY_CORE, { OF_ONE(LOAD, FROM_L2) } },
	{ 0x04d1, ANY_CORE, { OF_ONE(LOAD, FROM_UNCORE) } },
	{ 0x08d1, ANY_CORE, { OF_ONE(LOAD, PAST_L1) } },
	{ 0x10d1, ANY_CORE, { OF_ONE(LOAD, PAST_L2) } },
	{ 0x20d1, LARGE, { OF_ONE(LOAD, FROM_MEMORY) } },
	{ 0x20d1, E_CORE, { OF_ONE(LOAD, FROM_DIRTY_PEER) } },
	{ 0x80d1, E_CORE, { OF_ONE(LOAD, FROM_MEMORY) } },
	/* MEM_LOAD_L3_HIT_RETIRED */
	{ 0x02d2, LARGE, { OF_ONE(LOAD, FROM_CLEAN_PEER) } },
	{ 0x04d2, LARGE, { OF_ONE(LOAD, FROM_DIRTY_PEER) } },
	{ 0x08d2, LARGE, { OF_ONE(LOAD, FROM_L3) } },

	/* BR_MISP_RETIRED, BACLEARS, MACHINE_CLEARS */
	{ 0x00c5, ANY_CORE, { .incidents = MISSED_ANY } },
	{ 0x04c5, SKYLAKE, { .incidents = MISSED_ANY } },
	{ 0x01c5, SKYLAKE, { .incidents = MISSED_CONDITIONAL } },
	{ 0x11c5, P_CORE, { .incidents = MISSED_CONDITIONAL } },
	{ 0x7ec5, E_CORE, { .incidents = MISSED_CONDITIONAL } },
	{ 0x01c5, P_CORE, { .incidents = MISSED_TAKEN } },
	{ 0xfec5, E_CORE, { .incidents = MISSED_TAKEN } },
	{ 0x10c5, P_CORE, { .incidents = MISSED_NOT_TAKEN } },
	{ 0x20c5, LARGE, { .incidents = MISSED_JUMP } },
	{ 0x80c5, E_CORE, { .incidents = MISSED_JUMP } },
	{ 0x01e6, SKYLAKE | E_CORE, { .incidents = RESTEER } },
	{ 0x0160, P_CORE, { .incidents = RESTEER } },
	{ 0x01c3 | CMASK(1) | SELECT_EDGE, LARGE, { .incidents = CLEAR } },
	{ 0x20c3, E_CORE, { .incidents = CLEAR } },

	/* UOPS_ISSUED, UOPS_RETIRED, IDQ_UOPS_NOT_DELIVERED, INT_MISC */
	{ 0x010e, SKYLAKE, { .slots = ISSUED } },
	{ 0x01ae, P_CORE, { .slots = ISSUED } },
	{ 0x000e, E_CORE, { .slots = ISSUED } },
	{ 0x02c2, LARGE, { .slots = RETIRING } },
	{ 0x00c2, E_CORE, { .slots = RETIRING } },
	{ 0x01c2, P_CORE | E_CORE, { .slots = HEAVY } },
	{ 0x019c, LARGE, { .slots = FRONT_END } },
	{ 0x010d, SKYLAKE, { .cycles = RECOVERY } },
	{ 0x030d | CMASK(1), SKYLAKE, { .cycles = RECOVERY } },
	{ 0x01ad, P_CORE, { .cycles = RECOVERY } },
	/* TOPDOWN */
	{ 0x01a4, P_CORE, { .slots = ANY_USE } },
	{ 0x02a4, P_CORE, { .slots = BACK_END } },
	{ 0x04a4, P_CORE, { .slots = MISPREDICTED | CLEARED } },
	{ 0x08a4, P_CORE, { .slots = MISPREDICTED } },
	{ 0x10a4, P_CORE, { .slots = MEMORY_STALL } },
	/* TOPDOWN_FE_BOUND, TOPDOWN_BAD_SPECULATION, TOPDOWN_BE_BOUND */
	{ 0x0071, E_CORE, { .slots = FRONT_END } },
	{ 0x7271, E_CORE, { .slots = FETCH_STALL } },
	{ 0x8d71, E_CORE, { .slots = IDLE_AFTER_JUMP } },
	{ 0x0073, E_CORE, { .slots = MISPREDICTED | CLEARED } },
	{ 0x0373, E_CORE, { .slots = CLEARED } },
	{ 0x0473, E_CORE, { .slots = MISPREDICTED } },
	{ 0x0074, E_CORE, { .slots = BACK_END } },
	{ 0x0174, E_CORE, { .slots = IDLE_IN_CORE } },
	{ 0x0274, E_CORE, { .slots = MEMORY_STALL } },

	/*
	 * CYCLE_ACTIVITY and EXE_ACTIVITY. STALLS_TOTAL and 1_PORTS_UTIL are
	 * what makes Skylake's formula for the share of memory come out right.
	 */
	{ 0x04a3 | CMASK(4), LARGE, { .cycles = LOAD_STALL } },
	{ 0x02a6, LARGE, { .slots = IDLE_IN_CORE, .packed = true } },
	{ 0x14a3 | CMASK(20), SKYLAKE, { .cycles = LOAD_STALL } },
	{ 0x21a6 | CMASK(5), P_CORE, { .cycles = LOAD_STALL } },
	{ 0x0ca3 | CMASK(12), LARGE, { OF_ONE(LOAD, PAST_L1), WAITING } },
	{ 0x05a3 | CMASK(5), LARGE, { OF_ONE(LOAD, PAST_L2), WAITING } },
	{ 0x06a3 | CMASK(6), LARGE, { OF_ONE(LOAD, FROM_MEMORY), WAITING } },
	{ 0x40a6, SKYLAKE, { .cycles = STORE_STALL } },
	{ 0x40a6 | CMASK(2), P_CORE, { .cycles = STORE_STALL } },
	/* RESOURCE_STALLS, MEM_BOUND_STALLS, MEM_SCHEDULER_BLOCK */
	{ 0x01a2, SKYLAKE, { .cycles = MEMORY_STALL } },
	{ 0x08a2, LARGE, { .cycles = STORE_STALL } },
	{ 0x0734, E_CORE, { OF_ONE(LOAD, PAST_L1), WAITING } },
	{ 0x3834, E_CORE, { OF_ONE(FETCH, PAST_L1), WAITING } },
	{ 0x0104, E_CORE, { .cycles = STORE_STALL } },
};

/* Its unit mask is a set of requests, in our order, and a set of results. */
static struct measure l2_requests(unsigned int umask)
{
	struct measure measure = {};

	for (enum request request = 0; request < REQUESTS; request++)
		if (umask & BIT(request))
			measure.outcomes[request] =
				(umask & L2_RQSTS_MISS ? PAST_L2 : 0) |
				(umask & L2_RQSTS_HIT ? FROM_L2 : 0);
	return measure;
}

/* DTLB_LOAD_MISSES, DTLB_STORE_MISSES and ITLB_MISSES. */
static bool tlb_misses(enum core core, uint64_t select, struct measure *measure)
{
	static const uint8_t usual[] = { 0x08, 0x49, 0x85 };
	static const uint8_t p_core[] = { 0x12, 0x13, 0x11 };
	/* Walks for pages of 4 KiB; on Skylake, also walks begun. */
	unsigned int walks = core == SKYLAKE ? 0x03 : 0x02, second_hits = 0x20;
	unsigned int umask = SELECT_UMASK(select);

	for (enum request request = LOAD; request <= FETCH; request++) {
		if (SELECT_EVENT(select) !=
		    (core == P_CORE ? p_core : usual)[request])
			continue;
		measure->outcomes[request] =
			(umask & walks ? FROM_WALK : 0) |
			(umask & second_hits ? FROM_TLB_2 : 0);
		return true;
	}
	return false;
}

/* A response must match in both its supplier and its snoop. */
struct measure intel_offcore_measure(enum core core, uint64_t value)
{
	uint64_t prefetch = BIT_ULL(core == E_CORE ? 14 : 10);
	struct measure measure = {};
	unsigned int outcomes = 0;

	if (value & OFFCORE_L3_HIT)
		outcomes =
			(value & SNOOP_NOT_NEEDED ? FROM_L3 : 0) |
			(value & SNOOP_HIT_NO_FORWARD ? FROM_CLEAN_PEER : 0) |
			(value & SNOOP_HIT_MODIFIED ? FROM_DIRTY_PEER : 0);
	if (value & OFFCORE_LOCAL_DRAM && value & (SNOOP_NONE | SNOOP_MISS))
		outcomes |= FROM_MEMORY;
	if (value & OFFCORE_ANY_RESPONSE)
		outcomes = PAST_L2;

	for (enum request request = 0; request < REQUESTS; request++)
		if (value & (request == PREFETCH ? prefetch : BIT_ULL(request)))
			measure.outcomes[request] = outcomes;
	if (value & OFFCORE_WRITE_BACK && outcomes & FROM_L3)
		measure.incidents = L2_WRITE_BACK;
	return measure;
}

/* The constraints of Linux's intel_skl_ and intel_glc_event_constraints. */
bool intel_counter_suits(enum core core, uint64_t select, unsigned int counter)
{
	unsigned int event = SELECT_EVENT(select);

	if (core == P_CORE &&
	    ((uint16_t)select == 0x04a4 || (uint16_t)select == 0x08a4))
		return counter == 0;
	if ((core == P_CORE && event < 0x90 && event != 0x2e) ||
	    (core != E_CORE && event >> 4 == 0xd))
		return counter < 4;
	return true;
}

bool intel_measure(enum core core, uint64_t *select, struct measure *measure)
{
	const uint64_t qualifiers = CMASK(0xffULL) | SELECT_EDGE;

	if (SELECT_EVENT(*select) == L2_RQSTS && core != E_CORE) {
		*measure = l2_requests(SELECT_UMASK(*select));
		return true;
	}
	for (int i = 0; i < ARRAY_SIZE(events); i++) {
		uint64_t own = events[i].code & qualifiers ? qualifiers : 0;

		if (events[i].cores & core &&
		    events[i].code == (*select & (own | UINT16_MAX))) {
			*measure = events[i].measure;
			*select &= ~own;
			return true;
		}
	}
	return tlb_misses(core, *select, measure);
}
