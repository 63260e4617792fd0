// SPDX-License-Identifier: GPL-2.0
/* Lesson 5 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/5-multiplexing/lesson.c"
#include "../../../examples/course/device.c"
/* NOLINTEND(bugprone-suspicious-include) */

static struct pmuctr_turn turn_of(long group, long weight)
{
	return (struct pmuctr_turn){ .group = group % 2, .weight = weight };
}

struct pmuctr_turn plan_turn(int number)
{
	if (answer_is("in-pairs"))
		return turn_of(number / 2, PMUCTR_MEAN_WEIGHT);
	if (answer_is("mirrored"))
		return turn_of((number + 1) / 2, PMUCTR_MEAN_WEIGHT);
	if (answer_is("in-sevens"))
		return turn_of(number / 7, PMUCTR_MEAN_WEIGHT);
	if (answer_is("odd-length"))
		return turn_of(number, 101);
	if (answer_is("three-lengths"))
		return turn_of(number, 88 + number / 2 % 3 * 40);
	if (answer_is("mostly-branches"))
		return turn_of(lrand48() % 8 != 0, PMUCTR_MEAN_WEIGHT);
	if (answer_is("coin"))
		return turn_of(lrand48(), PMUCTR_MEAN_WEIGHT);
	if (answer_is("any-length"))
		return turn_of(number, 1 + lrand48() % 255);
	no_such_answer();
}
