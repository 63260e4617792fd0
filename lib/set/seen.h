/* SPDX-License-Identifier: BSD-3-Clause */
/* What lies behind a set's values, for callers that estimate for themselves. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What was really seen of one event since the start, whatever the resets. */
struct pc_seen {
	long long count;
	uint64_t counted_ns;
	uint64_t enabled_ns;
	/* False for a formula such as a ratio, which time does not scale. */
	bool grows;
	/* Whether the set takes turns, and so has counted from zero. */
	bool rotates;
};

/*
 * One snapshot of a running or stopped set, with an element for each event. If
 * the set does not rotate, both times are a reading of CLOCK_MONOTONIC, and a
 * thread's own set may count from before its start: take differences.
 */
int pc_set_seen(int handle, struct pc_seen *seen);
