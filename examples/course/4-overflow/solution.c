// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

long long weight_of(const struct sample *sample)
{
	return sample->threshold * (1 + sample->lost_now - sample->lost_before);
}
