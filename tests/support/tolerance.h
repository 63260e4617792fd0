/* SPDX-License-Identifier: GPL-2.0 */
/* How far a user-mode count may be from a workload's, on this machine. */
#ifndef SUPPORT_TOLERANCE_H
#define SUPPORT_TOLERANCE_H

#include <stdbool.h>
#include <stdint.h>

enum count_type {
	COUNT_INSTRUCTIONS,
	COUNT_CYCLES, /* give the workload's instructions as the count */
	COUNT_BRANCHES,
	COUNT_LOADS,
	COUNT_STORES,
	COUNT_FLOPS,
};

/* The most that a test's own calls add between two nearby readings. */
#ifdef COVERAGE
#define CALL_OVERHEAD 1000 /* gcov adds an increment to most branches. */
#else
#define CALL_OVERHEAD 500
#endif

struct count_range {
	uint64_t low;
	uint64_t high;
};

/* Whether a count of this type means anything here. */
bool count_is_available(enum count_type type);

/* Whether the same code always gives the same count of this type. */
bool count_is_exact(enum count_type type);

/* For a workload of @expected events, and at most @overhead others around it. */
struct count_range count_range(enum count_type type, uint64_t expected,
			       uint64_t overhead);

/* Prints a TAP comment if @seen is outside that range. */
bool count_matches(enum count_type type, uint64_t expected, uint64_t overhead,
		   uint64_t seen);

#define EXPECT_COUNT(type, expected, overhead, seen) \
	EXPECT_TRUE(count_matches(type, expected, overhead, seen))
#define ASSERT_COUNT(type, expected, overhead, seen) \
	ASSERT_TRUE(count_matches(type, expected, overhead, seen))

#endif
