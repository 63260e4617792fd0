/* SPDX-License-Identifier: BSD-3-Clause */
/* The events of regions that are not the processor's, and those that are real. */
#pragma once

#include "highlevel/log.h"

#pragma GCC visibility push(hidden)

/* How many of the events, from the first, are the processor's. */
int pc_hl_own_events(const struct pc_hl_settings *settings);

/* Starts the other @codes beside the implicit set. A failure stops that too. */
int pc_hl_start_others(const struct pc_hl_settings *settings, const int *codes);
int pc_hl_restart_others(void);

/* Fills their elements of @events. */
int pc_hl_read_others(const struct pc_hl_settings *settings, long long *events);

/*
 * As pc_hl_add_to_sums(), but any of the values may be real, and @included is
 * the part of them that the totals have already.
 */
void pc_hl_add_with_reals(const struct pc_hl_settings *settings,
			  struct pc_hl_sums *sums, const long long *start,
			  const long long *now, const long long *included,
			  long long *results);

static inline bool pc_hl_is_real(const struct pc_hl_settings *settings,
				 size_t at)
{
	return at >= PC_HL_FIRST_EVENT &&
	       settings->events[at - PC_HL_FIRST_EVENT].real;
}

/* The sum of two values of a row, or with a @sign of -1 their difference. */
long long pc_hl_plus(bool real, long long a, long long b, int sign);

#pragma GCC visibility pop
