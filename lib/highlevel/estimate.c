// SPDX-License-Identifier: BSD-3-Clause
/*
 * Regions under PAPI_MULTIPLEX. The difference of two estimates for the whole
 * run says little about the time between them, so each region is scaled from
 * what was seen during the region itself.
 */
#include <pmuctr.h>

#include "base/scale.h"
#include "highlevel/log.h"

static struct pc_seen *totals_in(const struct pc_hl_settings *settings,
				 const long long *row)
{
	return (void *)(row + PC_HL_FIRST_EVENT + settings->num_events);
}

int pc_hl_read_totals(const struct pc_hl_settings *settings, int set,
		      long long *row)
{
	return pc_set_seen(set, totals_in(settings, row));
}

static long long scale(const struct pc_seen *now, const struct pc_seen *start)
{
	uint64_t counted = now->counted_ns - start->counted_ns;
	uint64_t enabled = now->enabled_ns - start->enabled_ns;
	long long seen = now->count - start->count;

	if (now->rotates && !now->grows)
		return counted ? now->count : PMUCTR_NOT_COUNTED;
	if (!counted && enabled)
		return PMUCTR_NOT_COUNTED;
	return pc_scale_count(seen, counted, enabled);
}

void pc_hl_estimate(const struct pc_hl_settings *settings, long long *results,
		    const long long *now, const long long *start)
{
	static const struct pc_seen zero;

	for (int i = 0; i < settings->num_events; i++)
		results[PC_HL_FIRST_EVENT + i] =
			scale(&totals_in(settings, now)[i],
			      settings->events[i].instant ?
				      &zero :
				      &totals_in(settings, start)[i]);
}
