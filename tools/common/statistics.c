// SPDX-License-Identifier: BSD-3-Clause
#include "common/statistics.h"

#include <math.h>

/* Welford's method: sums of squares would cancel for large, close counts. */
void statistics_add(struct statistics *statistics, double sample)
{
	double distance = sample - statistics->mean;

	if (!statistics->count || sample < statistics->min)
		statistics->min = sample;
	if (!statistics->count || sample > statistics->max)
		statistics->max = sample;
	statistics->count++;
	statistics->mean += distance / statistics->count;
	statistics->squares += distance * (sample - statistics->mean);
}

double statistics_deviation(const struct statistics *statistics)
{
	if (statistics->count < 2)
		return 0;
	return sqrt(statistics->squares / (statistics->count - 1));
}
