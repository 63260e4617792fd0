// SPDX-License-Identifier: BSD-3-Clause
#include "base/infix.h"

#include <string.h>

char pc_infix_peek(struct pc_infix *infix)
{
	infix->at += strspn(infix->at, " \t");
	return *infix->at;
}

bool pc_infix_expected(struct pc_infix *infix, const char *what)
{
	if (*infix->at)
		pc_text_add(infix->why, "the formula needs %s at \"%.20s\"",
			    what, infix->at);
	else
		pc_text_add(infix->why, "the formula needs %s at its end",
			    what);
	return false;
}

static bool read_chain(struct pc_infix *infix, const char *signs,
		       bool (*read_link)(struct pc_infix *infix))
{
	if (!read_link(infix))
		return false;
	while (pc_infix_peek(infix) && strchr(signs, *infix->at)) {
		char sign = *infix->at++;

		if (!read_link(infix) || !infix->emit_operator(infix, sign))
			return false;
	}
	return true;
}

static bool read_product(struct pc_infix *infix)
{
	return read_chain(infix, "*/", infix->read_value);
}

bool pc_infix_sum(struct pc_infix *infix)
{
	return read_chain(infix, "+-", read_product);
}

bool pc_infix_formula(struct pc_infix *infix)
{
	return pc_infix_sum(infix) &&
	       (!pc_infix_peek(infix) ||
		pc_infix_expected(infix, "one of + - * /"));
}
