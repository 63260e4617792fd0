/* SPDX-License-Identifier: BSD-3-Clause */
/* What other parts of the library, and the commands, ask of multiplexing. */
#ifndef PC_MULTIPLEX_H
#define PC_MULTIPLEX_H

#include <stdbool.h>
#include <stdint.h>

struct pc_set;

/* What was really seen of one event since the start, whatever the resets. */
struct pc_multiplex_total {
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
int pc_multiplex_totals(int handle, struct pc_multiplex_total *totals);

/*
 * For a locked set that pc_rotating_engine runs: estimates since the start,
 * whatever the resets. They may fall. Async-signal-safe.
 */
int pc_rotating_totals(struct pc_set *set, long long *values);

#endif
