// SPDX-License-Identifier: GPL-2.0
/* Lesson 3 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/3-switches/lesson.c"
#include "../../../examples/course/device.c"
/* NOLINTEND(bugprone-suspicious-include) */

static int64_t read_unchecked(void)
{
	int64_t offset = load_offset();

	return offset + load_counter();
}

/* Says whether it takes *count to be good. */
static bool attempt(int64_t *count)
{
	uint32_t sequence = load_sequence();

	if (answer_is("checks-early")) {
		bool good;

		*count = load_offset();
		good = load_sequence() == sequence;
		*count += load_counter();
		return good;
	}
	*count = read_unchecked();
	if (answer_is("looks-late"))
		sequence = load_sequence();
	return load_sequence() == sequence;
}

static int attempts(void)
{
	if (answer_is("always-asks"))
		return 0;
	if (answer_is("no-retry") || answer_is("trusts-retry"))
		return 1;
	if (answer_is("retries-once"))
		return 2;
	if (answer_is("three-attempts"))
		return 3;
	return answer_is("never-asks") ? INT32_MAX : 50;
}

int64_t read_safely(void)
{
	int64_t count = 0;

	for (int i = attempts(); i > 0; i--)
		if (attempt(&count))
			return count;
	if (answer_is("trusts-retry"))
		return read_unchecked();
	return answer_is("keeps-last-try") ? count : ask_the_kernel();
}
