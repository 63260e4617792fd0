// SPDX-License-Identifier: BSD-3-Clause
/* Find an order of turns that none of the programs keeps step with. */
#include "../exercises.h"

int event_for_turn(int turn)
{
	return turn % 2;
}
