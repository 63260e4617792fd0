// SPDX-License-Identifier: GPL-2.0
/* What Zen's events measure, by their descriptions in AMD's event lists. */
#include "qemu/osdep.h"
#include "pmu/x86-model.h"

enum zen {
	ZEN_2 = 1,
	ZEN_4 = 2,
	ANY_ZEN = 3
};

#define FILLS(event, zens, whose)                              \
	{ event, 0x01, zens, { whose(FROM_L2) } },             \
		{ event, 0x02, zens, { whose(FROM_UNCORE) } }, \
	{                                                      \
		event, 0x08, zens,                             \
		{                                              \
			whose(FROM_MEMORY)                     \
		}                                              \
	}
#define OF_DEMAND(set) OF_ONE(LOAD, set), OF_ONE(STORE, set)
#define OF_READS(set) OF_ONE(LOAD, set), OF_ONE(PREFETCH, set)
#define OF_PREFETCH(set) OF_ONE(PREFETCH, set)

/* An event measures each row whose bits are all in its unit mask. */
static const struct {
	uint16_t event;
	uint8_t umask, zens;
	struct measure measure;
} rows[] = {
	/* LsDcAccesses, LsMabAlloc, the fills of L1 by source */
	{ 0x040, 0x00, ANY_ZEN, { OF_DATA(ANY_LINE) } },
	{ 0x041, 0x01, ZEN_2, { OF_READS(PAST_L1) } },
	{ 0x041, 0x02, ZEN_2, { OF_ONE(STORE, PAST_L1) } },
	{ 0x041, 0x3f, ZEN_4, { OF_DATA(PAST_L1) } },
	FILLS(0x043, ANY_ZEN, OF_DEMAND),
	FILLS(0x044, ZEN_4, OF_DATA),
	FILLS(0x059, ANY_ZEN, OF_PREFETCH),
	/* LsL1DTlbMiss */
	{ 0x045, 0x01, ANY_ZEN, { OF_DATA(FROM_TLB_2) } },
	{ 0x045, 0x10, ANY_ZEN, { OF_DATA(FROM_WALK) } },
	/* L2RequestG1, L2CacheReqStat */
	{ 0x060, 0x10, ANY_ZEN, { OF_ONE(FETCH, PAST_L1) } },
	{ 0x060, 0x40, ANY_ZEN, { OF_ONE(STORE, PAST_L1) } },
	{ 0x060, 0x80, ANY_ZEN, { OF_READS(PAST_L1) } },
	{ 0x064, 0x01, ANY_ZEN, { OF_ONE(FETCH, PAST_L2) } },
	{ 0x064, 0x02, ANY_ZEN, { OF_ONE(FETCH, FROM_L2) } },
	{ 0x064, 0x08, ANY_ZEN, { OF_DATA(PAST_L2) } },
	{ 0x064, 0x10, ANY_ZEN, { OF_ONE(STORE, FROM_L2) } },
	{ 0x064, 0x40, ANY_ZEN, { OF_READS(FROM_L2) } },
	/* The instruction cache's fills and tags, and its TLBs */
	{ 0x082, 0x00, ANY_ZEN, { OF_ONE(FETCH, FROM_L2) } },
	{ 0x083, 0x00, ANY_ZEN, { OF_ONE(FETCH, PAST_L2) } },
	{ 0x18e, 0x07, ZEN_4, { OF_ONE(FETCH, FROM_L1) } },
	{ 0x18e, 0x18, ZEN_4, { OF_ONE(FETCH, PAST_L1) } },
	{ 0x094, 0x01, ANY_ZEN, { OF_ONE(FETCH, FROM_TLB_1) } },
	{ 0x084, 0x00, ANY_ZEN, { OF_ONE(FETCH, FROM_TLB_2) } },
	{ 0x085, 0x01, ANY_ZEN, { OF_ONE(FETCH, FROM_WALK) } },

	/* BpDeReDirect, resyncs, ExRetBrnMisp and its kin */
	{ 0x091, 0x00, ANY_ZEN, { .incidents = RESTEER } },
	{ 0x096, 0x00, ZEN_4, { .incidents = CLEAR } },
	{ 0x0c3, 0x00, ANY_ZEN, { .incidents = MISSED_ANY } },
	{ 0x0c5, 0x00, ANY_ZEN, { .incidents = MISSED_JUMP } },
	{ 0x0c9, 0x00, ANY_ZEN, { .incidents = MISSED_RETURN } },
	{ 0x0ca, 0x00, ANY_ZEN, { .incidents = MISSED_INDIRECT } },

	/* DeOpQueueEmpty, ExRetOps, ExRetUcodeOps, DeNoDispatchPerSlot */
	{ 0x0a9, 0x00, ANY_ZEN, { .cycles = FETCH_STALL } },
	{ 0x0c1, 0x00, ANY_ZEN, { .slots = RETIRING } },
	{ 0x1c2, 0x00, ZEN_4, { .slots = HEAVY } },
	{ 0x1a0, 0x01, ZEN_4, { .slots = FRONT_END } },
	{ 0x1a0, 0x1e, ZEN_4, { .slots = BACK_END } },
	/* DeSrcOpDisp. AMD's formula has no other place for a recovery. */
	{ 0x0aa, 0x01, ZEN_4, { .slots = ISSUED | RECOVERY } },
};

/* ExNoRetire, so that its formula for the share of memory comes out right. */
#define NO_RETIRE 0x0d6
#define NO_RETIRE_INCOMPLETE 0x02
#define NO_RETIRE_LOAD 0xa2

bool amd_measure(bool zen_4, unsigned int event, unsigned int umask,
		 struct measure *measure)
{
	bool found = false;

	if (zen_4 && event == NO_RETIRE && umask & NO_RETIRE_INCOMPLETE) {
		measure->slots = umask == NO_RETIRE_LOAD ? LOAD_STALL :
							   BACK_END;
		measure->packed = true;
		return true;
	}
	for (int i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct measure *part = &rows[i].measure;

		if (rows[i].event != event || rows[i].umask & ~umask ||
		    !(rows[i].zens & (zen_4 ? ZEN_4 : ZEN_2)))
			continue;
		for (enum request request = 0; request < REQUESTS; request++)
			measure->outcomes[request] |= part->outcomes[request];
		measure->incidents |= part->incidents;
		measure->slots |= part->slots;
		measure->cycles |= part->cycles;
		found = true;
	}
	return found;
}
