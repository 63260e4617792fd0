// SPDX-License-Identifier: BSD-3-Clause
#include "multiplex/schedule.h"

#include <sys/param.h>

#include "base/random.h"

uint64_t pc_turn_mean(uint64_t turn_ns, uint64_t age)
{
	uint64_t grown = MAX(age / PC_TURNS_PER_AGE, PC_TURN_FIRST_NS);

	return MAX(MIN(grown, turn_ns), PC_TURN_SHORTEST_NS);
}

uint64_t pc_turn_length(uint64_t mean, uint64_t *random)
{
	return mean / 2 + pc_random_below(random, mean);
}

int pc_turn_group(const uint64_t *ran, int count, int current, uint64_t mean,
		  uint64_t *random)
{
	uint64_t least = UINT64_MAX;
	int chosen = current;

	for (int step = 1; step < count; step++) {
		int group = (current + step) % count;
		uint64_t rank;

		if (!ran[group])
			return group;
		rank = ran[group] + pc_random_below(random, 2 * mean);
		if (rank < least) {
			least = rank;
			chosen = group;
		}
	}
	return chosen;
}
