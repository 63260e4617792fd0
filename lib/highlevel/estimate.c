// SPDX-License-Identifier: BSD-3-Clause
#include "highlevel/estimate.h"

#include <pmuctr.h>

static struct pc_multiplex_total *
totals_in(const struct pc_hl_settings *settings, const long long *row)
{
	return (void *)(row + PC_HL_FIRST_EVENT + settings->num_events);
}

int pc_hl_read_totals(const struct pc_hl_settings *settings, int set,
		      long long *row)
{
	return pc_multiplex_totals(set, totals_in(settings, row));
}

static long long scale(const struct pc_multiplex_total *now,
		       const struct pc_multiplex_total *start)
{
	uint64_t counted = now->counted_ns - start->counted_ns;
	uint64_t enabled = now->enabled_ns - start->enabled_ns;
	long long seen = now->count - start->count;

	if (now->rotates && !now->grows)
		return counted ? now->count : PMUCTR_NOT_COUNTED;
	if (counted == enabled)
		return seen;
	if (!counted)
		return PMUCTR_NOT_COUNTED;
	return (long long)((double)seen * (double)enabled / (double)counted);
}

void pc_hl_estimate(const struct pc_hl_settings *settings, long long *results,
		    const long long *now, const long long *start)
{
	static const struct pc_multiplex_total zero;

	for (int i = 0; i < settings->num_events; i++)
		results[PC_HL_FIRST_EVENT + i] =
			scale(&totals_in(settings, now)[i],
			      settings->events[i].instant ?
				      &zero :
				      &totals_in(settings, start)[i]);
}
