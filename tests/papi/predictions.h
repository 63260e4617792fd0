/* SPDX-License-Identifier: GPL-2.0 */
/* What each cache, TLB and branch preset means, in terms of what a step does. */
#ifndef TESTS_PREDICTIONS_H
#define TESTS_PREDICTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* Where an access finds its line, or its page if not in the first TLB. */
enum place {
	IN_L1,
	IN_L2,
	IN_L3,
	IN_CLEAN_PEER,
	IN_DIRTY_PEER,
	IN_MEMORY,
	IN_SECOND_TLB,
	IN_PAGE_TABLE,
	PLACES
};

/* A set of facts has a bit for each. These take a set of places. */
#define AT(place) (1ULL << (place))
#define LOADS(places) (places)
#define STORES(places) ((places) << PLACES)
#define FETCHES(places) ((places) << 2 * PLACES)
#define PREFETCHES(places) ((places) << 3 * PLACES)

#define OTHER_FACT(number) (1ULL << (4 * PLACES + (number)))
#define L1_WRITES_BACK OTHER_FACT(0)
#define L2_WRITES_BACK OTHER_FACT(1)
#define TAKES_BRANCH OTHER_FACT(2)
#define FALLS_THROUGH OTHER_FACT(3)
#define JUMPS OTHER_FACT(4)
#define JUMPS_UNFORESEEN OTHER_FACT(5)
/* A further branch, taken half of the time: in order, or at random. */
#define CHOOSES OTHER_FACT(6)
#define CHOOSES_AT_RANDOM OTHER_FACT(7)

/*
 * What @preset counts on @cpu in two steps that each have @facts.  Where a
 * core departs from the preset's meaning, that is only if @note says so.
 * Returns -1 for a preset of which nothing is known.
 */
int predict_two_steps(const char *preset, const char *note, int cpu,
		      uint64_t facts);

#endif
