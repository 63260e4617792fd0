/* SPDX-License-Identifier: BSD-3-Clause */
/* Divides a set's events into groups, each of which fits the counters. */
#pragma once

#include "set/set.h"

#define PC_ABSENT UINT8_MAX

struct pc_group {
	unsigned int term_count;
	/* Each of the set's terms has an index in @assignment, or PC_ABSENT. */
	uint8_t place[PC_SET_MAX_TERMS];
	/* For each of the set's events, whether all of its terms are here. */
	bool counts[PC_SET_MAX_EVENTS];
	struct pmuctr_event assignment[PMUCTR_MAX_EVENTS];
};

struct pc_grouping {
	int group_count;
	struct pc_group *groups; /* for free() */
	uint64_t counters; /* those that any group uses */
	uint64_t avoided; /* those that it was told to leave alone */
};

/*
 * Puts every event whole into at least one group, and into all of them where
 * there is room, which makes its count exact. No group uses a counter in
 * @taken. Returns PAPI's code, and changes @grouping only on success.
 */
int pc_make_groups(const struct pc_set *set, unsigned int modes, uint64_t taken,
		   struct pc_grouping *grouping);
