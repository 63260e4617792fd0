// SPDX-License-Identifier: BSD-3-Clause
#include <stdlib.h>

#include "../exercises.h"

/* Each pair of turns has both events, in an order that a coin decides. */
int event_for_turn(int turn)
{
	static unsigned int seed = 1;
	static int coin;

	if (turn % 2 == 0)
		coin = rand_r(&seed) > RAND_MAX / 2;
	return (turn + coin) % 2;
}
