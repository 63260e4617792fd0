// SPDX-License-Identifier: GPL-2.0
/* Lesson 4 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/4-overflow/lesson.c"
/* NOLINTEND(bugprone-suspicious-include) */

long long weight_of(const struct sample *taken)
{
	long long lost = taken->lost_now - taken->lost_before;

	if (answer_is("all-lost-so-far"))
		return taken->threshold * (1 + taken->lost_now);
	if (answer_is("only-the-lost"))
		return taken->threshold * lost;
	if (answer_is("forgets-itself"))
		return taken->threshold * (lost ? lost : 1);
	if (answer_is("adds"))
		return taken->threshold + lost;
	if (answer_is("32-bits"))
		return (int)(taken->threshold * (1 + lost));
	no_such_answer();
}
