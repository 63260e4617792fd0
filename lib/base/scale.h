/* SPDX-License-Identifier: BSD-3-Clause */
/* The one estimator: from what was seen part of the time to all of the time. */
#pragma once

#include <stdint.h>

/* A rate seen for less than this is mostly the library's own code. */
#define PC_SCALE_EVIDENCE_NS 50000

/* One counter's account at one moment. No field ever falls. */
struct pc_tally {
	uint64_t count; /* events seen */
	uint64_t ran; /* nanoseconds during which they were looked for */
	uint64_t elapsed; /* nanoseconds that the target ran; at least @ran */
};

/*
 * Estimates the events between two moments, at most INT64_MAX. What was seen
 * counts in full. The rest of the time is filled at the rate seen between the
 * two moments or, lacking evidence there, at the rate seen up to @now.
 */
int64_t pc_scale(const struct pc_tally *then, const struct pc_tally *now);

/* The same for one span, in which a difference of events may have fallen. */
static inline int64_t pc_scale_count(int64_t count, uint64_t ran,
				     uint64_t elapsed)
{
	const struct pc_tally start = { 0 };
	const struct pc_tally end = { count < 0 ? -(uint64_t)count :
						  (uint64_t)count,
				      ran, elapsed };

	return count < 0 ? -pc_scale(&start, &end) : pc_scale(&start, &end);
}
