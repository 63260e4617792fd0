// SPDX-License-Identifier: GPL-2.0
/* Lesson 1 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/1-page/lesson.c"
#include "../../../examples/course/device.c"
/* NOLINTEND(bugprone-suspicious-include) */

uint64_t count_from(struct pmuctr_origin origin, uint64_t hardware)
{
	if (answer_is("no-flip"))
		return origin.offset + hardware;
	if (answer_is("no-offset"))
		return hardware ^ origin.flip;
	if (answer_is("subtracts"))
		return origin.offset + hardware - origin.flip;
	if (answer_is("flips-the-sum"))
		return (origin.offset + hardware) ^ origin.flip;
	if (answer_is("fixed-flip"))
		return origin.offset + (hardware ^ 0x80000000);
	if (answer_is("32-bits"))
		return (uint32_t)(origin.offset + (hardware ^ origin.flip));
	no_such_answer();
}
