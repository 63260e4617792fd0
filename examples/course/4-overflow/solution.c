// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

double instructions_in_function(const struct samples *samples)
{
	double share =
		(double)samples->in_function / (double)samples->delivered;
	long long periods = samples->delivered + samples->lost;

	return share * (double)(periods * samples->threshold);
}
