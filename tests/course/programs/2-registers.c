// SPDX-License-Identifier: GPL-2.0
/* Lesson 2 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/2-registers/lesson.c"
#include "../../../examples/course/device.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* @user and @kernel are the right answer, which each mistake then spoils. */
static struct selection spoiled(unsigned int event, bool user, bool kernel)
{
	if (answer_is("swapped"))
		return (struct selection){ event, kernel, user };
	if (answer_is("inverted"))
		return (struct selection){ event, !user, !kernel };
	if (answer_is("one-or-the-other"))
		return (struct selection){ event, user, !user };
	if (answer_is("kernel-by-default"))
		return (struct selection){ event, user, kernel || !user };
	if (answer_is("event-width"))
		return (struct selection){ event, user, kernel };
	no_such_answer();
}

struct selection decode_arm(uint64_t pmevtyper)
{
	return spoiled(pmevtyper & (answer_is("event-width") ? 0xff : 0xffff),
		       !(pmevtyper >> 30 & 1), !(pmevtyper >> 31 & 1));
}

struct selection decode_x86(uint64_t perfevtsel)
{
	return spoiled(perfevtsel & (answer_is("event-width") ? 0xffff : 0xff),
		       perfevtsel >> 16 & 1, perfevtsel >> 17 & 1);
}
