// SPDX-License-Identifier: BSD-3-Clause
/* Right only while nothing is lost. Make it right for every threshold. */
#include "../exercises.h"

long long weight_of(const struct sample *sample)
{
	return sample->threshold;
}
