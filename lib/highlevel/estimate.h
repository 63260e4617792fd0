/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Regions under PAPI_MULTIPLEX. The difference of two estimates for the whole
 * run says little about the time between them, so each region is scaled from
 * what was seen during the region itself.
 */
#ifndef PC_HL_ESTIMATE_H
#define PC_HL_ESTIMATE_H

#include "highlevel/log.h"

/* Fills the totals at the end of @row. */
int pc_hl_read_totals(const struct pc_hl_settings *settings, int set,
		      long long *row);

/* Fills the events of @results, which may be @start, from the rows' totals. */
void pc_hl_estimate(const struct pc_hl_settings *settings, long long *results,
		    const long long *now, const long long *start);

#endif
