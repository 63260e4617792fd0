// SPDX-License-Identifier: GPL-2.0
/* What Arm's events measure, by the architecture's and the cores' manuals. */
#include "qemu/osdep.h"
#include "pmu/arm-caches.h"

enum kind {
	A57 = BIT(0),
	N1 = BIT(1),
	V1 = BIT(2),
	N2_EARLY = BIT(3), /* adds the cycles to two events, before r0p3 */
	N2_V2 = BIT(4),
	N3_V3 = BIT(5),
};
#define SECOND (N2_EARLY | N2_V2)
#define SLOTTED (V1 | SECOND | N3_V3)
#define NEOVERSE (N1 | SLOTTED)
#define ANY_KIND (A57 | NEOVERSE)

#define OF_READS(set) OF_ONE(LOAD, set), OF_ONE(FETCH, set)
#define FETCH_OR_RECOVERY (FETCH_STALL | RECOVERY)
#define ANY_STALL (FETCH_OR_RECOVERY | MEMORY_STALL)
#define EMPTY (FRONT_END | BACK_END | RECOVERY)
/* A line takes four beats of the A57's bus, and two of the others'. */
#define BUS(event, ...)                              \
	{ event, A57, { __VA_ARGS__, .times = 4 } }, \
	{                                            \
		event, NEOVERSE,                     \
		{                                    \
			__VA_ARGS__, .times = 2      \
		}                                    \
	}

/* The first row for the event and the kind of core decides. */
static const struct {
	uint16_t event;
	uint8_t kinds;
	struct measure measure;
} rows[] = {
	/* L1I_CACHE, L1D_CACHE, MEM_ACCESS; their _REFILL, _WB, _RD and _WR */
	{ 0x14, ANY_KIND, { OF_ONE(FETCH, ANY_LINE) } },
	{ 0x01, ANY_KIND, { OF_ONE(FETCH, PAST_L1) } },
	{ 0x04, ANY_KIND, { OF_DATA(ANY_LINE) } },
	{ 0x13, ANY_KIND, { OF_DATA(ANY_LINE) } },
	{ 0x03, ANY_KIND, { OF_DATA(PAST_L1) } },
	{ 0x15, ANY_KIND, { .incidents = L1_WRITE_BACK } },
	{ 0x40, ANY_KIND, { OF_ONE(LOAD, ANY_LINE) } },
	{ 0x41, ANY_KIND, { OF_ONE(STORE, ANY_LINE) } },
	{ 0x42, ANY_KIND, { OF_ONE(LOAD, PAST_L1) } },
	{ 0x43, ANY_KIND, { OF_ONE(STORE, PAST_L1) } },
	{ 0x39, SLOTTED, { OF_ONE(LOAD, PAST_L1) } },
	/* L2D_CACHE, likewise */
	{ 0x16, ANY_KIND, { OF_ALL(PAST_L1), .incidents = L1_WRITE_BACK } },
	{ 0x17, ANY_KIND, { OF_ALL(PAST_L2) } },
	{ 0x18, ANY_KIND, { .incidents = L2_WRITE_BACK } },
	{ 0x50, ANY_KIND, { OF_READS(PAST_L1) } },
	{ 0x51,
	  ANY_KIND,
	  { OF_ONE(STORE, PAST_L1), .incidents = L1_WRITE_BACK } },
	{ 0x52, ANY_KIND, { OF_READS(PAST_L2) } },
	{ 0x53, ANY_KIND, { OF_ONE(STORE, PAST_L2) } },
	/* L3D_CACHE and LL_CACHE, to which a store's miss is a read */
	{ 0x2b, NEOVERSE, { OF_ALL(PAST_L2), .incidents = L2_WRITE_BACK } },
	{ 0x2a, NEOVERSE, { OF_ALL(FROM_MEMORY) } },
	{ 0xa0, NEOVERSE, { OF_ALL(PAST_L2) } },
	{ 0x36, NEOVERSE, { OF_ALL(PAST_L2) } },
	{ 0x37, NEOVERSE, { OF_ALL(FROM_MEMORY) } },
	/* BUS_ACCESS */
	BUS(0x19, OF_ALL(PAST_L2), .incidents = L2_WRITE_BACK),
	BUS(0x60, OF_ALL(PAST_L2)),
	BUS(0x61, .incidents = L2_WRITE_BACK),

	/* L1I_TLB, L1D_TLB, L2D_TLB and their refills; DTLB_WALK, ITLB_WALK */
	{ 0x26, NEOVERSE, { OF_ONE(FETCH, ANY_PAGE) } },
	{ 0x02, ANY_KIND, { OF_ONE(FETCH, PAST_TLB_1) } },
	{ 0x25, NEOVERSE, { OF_DATA(ANY_PAGE) } },
	{ 0x05, ANY_KIND, { OF_DATA(PAST_TLB_1) } },
	{ 0x4c, ANY_KIND, { OF_ONE(LOAD, PAST_TLB_1) } },
	{ 0x4d, ANY_KIND, { OF_ONE(STORE, PAST_TLB_1) } },
	{ 0x4e, NEOVERSE, { OF_ONE(LOAD, ANY_PAGE) } },
	{ 0x4f, NEOVERSE, { OF_ONE(STORE, ANY_PAGE) } },
	{ 0x2f, NEOVERSE, { OF_ALL(PAST_TLB_1) } },
	{ 0x2d, NEOVERSE, { OF_ALL(FROM_WALK) } },
	{ 0x34, NEOVERSE, { OF_DATA(FROM_WALK) } },
	{ 0x35, NEOVERSE, { OF_ONE(FETCH, FROM_WALK) } },

	/* BR_MIS_PRED and its _RETIRED; CPU_CYCLES, INST_SPEC */
	{ 0x10, ANY_KIND, { .incidents = MISSED_ANY } },
	{ 0x22, NEOVERSE, { .incidents = MISSED_ANY } },
	{ 0x11, ANY_KIND, { .cycles = ANY_USE } },
	{ 0x1b, ANY_KIND, { .slots = ISSUED } },
	/*
	 * STALL_FRONTEND, STALL_BACKEND, STALL; then the same by slot. Each
	 * core's formulas show at which end it counts a recovery.
	 */
	{ 0x23, SECOND, { .cycles = FETCH_STALL | FLUSH } },
	{ 0x23, NEOVERSE, { .cycles = FETCH_OR_RECOVERY } },
	{ 0x24, SECOND, { .cycles = MEMORY_STALL | REFILL } },
	{ 0x24, NEOVERSE, { .cycles = MEMORY_STALL } },
	{ 0x3c, SLOTTED, { .cycles = ANY_STALL } },
	{ 0x3e, N2_EARLY, { .slots = FRONT_END | FLUSH, .cycles = ANY_USE } },
	{ 0x3e, SECOND, { .slots = FRONT_END | FLUSH } },
	{ 0x3e, SLOTTED, { .slots = FRONT_END | RECOVERY } },
	{ 0x3d, SECOND, { .slots = BACK_END | REFILL } },
	{ 0x3d, SLOTTED, { .slots = BACK_END } },
	{ 0x3f, N2_EARLY, { .slots = EMPTY, .cycles = ANY_USE } },
	{ 0x3f, SLOTTED, { .slots = EMPTY } },
	/* OP_RETIRED, OP_SPEC, STALL_BACKEND_MEM */
	{ 0x3a, SLOTTED, { .slots = RETIRING } },
	{ 0x3b, SLOTTED, { .slots = ISSUED } },
	{ 0x4005, SLOTTED, { OF_DATA(PAST_L2), .waiting = true } },
	/* STALL_FRONTEND_ and STALL_BACKEND_: MEMBOUND, CPUBOUND, FLUSH, ST */
	{ 0x8158, N3_V3, { .cycles = FETCH_STALL } },
	{ 0x8160, N3_V3, { .cycles = RECOVERY } },
	{ 0x8162, N3_V3, { .cycles = RECOVERY } },
	{ 0x8164, N3_V3, { .cycles = MEMORY_STALL } },
	{ 0x8168, N3_V3, { .cycles = STORE_STALL } },
};

/* For all CPUs; 0 without caches. */
static enum kind kind;

const struct measure *arm_measure(uint16_t event)
{
	for (int i = 0; kind && i < ARRAY_SIZE(rows); i++)
		if (rows[i].event == event && rows[i].kinds & kind)
			return &rows[i].measure;
	return NULL;
}

bool arm_caches_realize(ARMCPU *cpu, Error **errp)
{
	static const struct part {
		uint16_t number;
		uint8_t kind, width;
	} parts[] = {
		{ 0xd0c, N1, 4 },    { 0xd40, V1, 8 },	  { 0xd49, N2_V2, 5 },
		{ 0xd4f, N2_V2, 8 }, { 0xd8e, N3_V3, 5 }, { 0xd84, N3_V3, 10 },
		{ 0, A57, 3 }, /* and any other */
	};
	const struct part *part = parts;

	while (part->number &&
	       part->number != FIELD_EX64(cpu->midr, MIDR_EL1, PARTNUM))
		part++;
	if (caches_are_on())
		kind = cpu->midr - 0x410fd490 < 3 ? N2_EARLY : part->kind;
	return caches_realize(CPU(cpu), part->width, errp);
}
