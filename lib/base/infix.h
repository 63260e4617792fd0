/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reads + - * / between values, into postfix order. What a value is, and where
 * the steps go, is up to the parser that embeds this. A function that returns
 * false has said why.
 */
#pragma once

#include "base/text.h"

struct pc_infix {
	const char *at;
	struct pc_text *why;
	/* For a value in brackets, it calls pc_infix_sum() and limits the depth. */
	bool (*read_value)(struct pc_infix *infix);
	bool (*emit_operator)(struct pc_infix *infix, char sign);
};

/* The next character that is no blank. */
char pc_infix_peek(struct pc_infix *infix);
/* Says that the formula needs @what here. */
bool pc_infix_expected(struct pc_infix *infix, const char *what);
bool pc_infix_sum(struct pc_infix *infix);
/* A sum, with nothing after it. */
bool pc_infix_formula(struct pc_infix *infix);
