// SPDX-License-Identifier: BSD-3-Clause
/* Right only while nothing is lost. Make it right for every threshold. */
#include "../exercises.h"

double instructions_in_function(const struct samples *samples)
{
	return (double)(samples->in_function * samples->threshold);
}
