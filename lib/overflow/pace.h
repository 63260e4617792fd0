/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Keeps a slow handler from starving the program. The handler is counted too,
 * so one that outlasts its threshold finds the next signal waiting each time it
 * returns. The sign of that is the same event again, at once, and with the same
 * registers. The program then gets as long to itself as the handler took.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A margin well above the kernel's time from one handler to the next. */
#define PC_PACE_MARGIN_NS 20000

/* One thread's. All zero to begin with; times are in nanoseconds. */
struct pc_pace {
	uint64_t registers; /* a digest of those last interrupted */
	uint64_t served; /* the overflow vectors delivered at those registers */
	uint64_t busy; /* how long that took */
	uint64_t returned; /* when the handler last returned */
	uint64_t quiet_until;
};

/* Whether the handler may be called for @vector. */
static inline bool pc_pace_allow(struct pc_pace *pace, uint64_t registers,
				 uint64_t vector, uint64_t now)
{
	uint64_t fair = pace->returned + pace->busy + PC_PACE_MARGIN_NS;

	if (now < pace->quiet_until)
		return false;
	if (registers != pace->registers || now >= fair) {
		*pace = (struct pc_pace){ .registers = registers };
	} else if (vector & pace->served) {
		pace->quiet_until = fair;
		return false;
	}
	pace->served |= vector;
	return true;
}

static inline void pc_pace_returned(struct pc_pace *pace, uint64_t called,
				    uint64_t now)
{
	pace->busy += now - called;
	pace->returned = now;
}
