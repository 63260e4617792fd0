/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool answer_is(const char *name)
{
	const char *chosen = getenv("ANSWER");

	return chosen && !strcmp(chosen, name);
}

static inline _Noreturn void no_such_answer(void)
{
	errx(3, "$ANSWER names no answer");
}
