// SPDX-License-Identifier: GPL-2.0
/* Lesson 7 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/7-branches/lesson.c"
/* NOLINTEND(bugprone-suspicious-include) */

static int keep_if(const int *values, int count, int limit, int *kept)
{
	int length = 0;

	for (int i = 0; i < count; i++)
		if (__builtin_expect(values[i] >= limit, 1))
			kept[length++] = values[i];
	return length;
}

/* Keeps the values for which TEST, of "value", is 1. */
#define KEEP_WHERE(TEST)                          \
	({                                        \
		int length = 0;                   \
		for (int i = 0; i < count; i++) { \
			int value = values[i];    \
			kept[length] = value;     \
			length += (TEST);         \
		}                                 \
		length;                           \
	})

int keep_large(const int *values, int count, int limit, int *kept)
{
	if (answer_is("hints"))
		return keep_if(values, count, limit, kept);
	if (answer_is("sorts")) {
		memcpy(kept, values, count * sizeof(*kept));
		qsort(kept, count, sizeof(*kept), compare);
		return keep_if(kept, count, limit, kept);
	}
	if (answer_is("leaves-holes")) {
		for (int i = 0; i < count; i++)
			kept[i] = values[i] * (values[i] >= limit);
		return count;
	}
	if (answer_is("above-only"))
		return KEEP_WHERE(value > limit);
	if (answer_is("sign-only"))
		return KEEP_WHERE(value >= 0);
	if (answer_is("sign-of-difference"))
		return KEEP_WHERE(~((unsigned int)value - limit) >> 31);
	if (answer_is("wide-difference"))
		return KEEP_WHERE(1 + (((long)value - limit) >> 63));
	no_such_answer();
}
