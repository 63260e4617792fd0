// SPDX-License-Identifier: BSD-3-Clause
/* Reads the infix and postfix formulas of event files. */
#include <string.h>

#include "events/formula.h"

/* A constant has at most as many digits as a double holds exactly. */
#define MAX_DIGITS 15

struct parser {
	const char *at;
	unsigned int operands;
	double hertz;
	unsigned int nesting;
	struct pc_formula *formula;
	struct pc_text *why;
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static char peek(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t");
	return *parser->at;
}

static bool expected(struct parser *parser, const char *what)
{
	if (*parser->at)
		pc_text_add(parser->why, "the formula needs %s at \"%.20s\"",
			    what, parser->at);
	else
		pc_text_add(parser->why, "the formula needs %s at its end",
			    what);
	return false;
}

static bool emit(struct parser *parser, struct pc_step step)
{
	struct pc_formula *formula = parser->formula;

	if (formula->count == PC_MAX_STEPS) {
		pc_text_add(parser->why,
			    "the formula has more than %d values and operators",
			    PC_MAX_STEPS);
		return false;
	}
	formula->steps[formula->count++] = step;
	formula->steps[formula->count] =
		(struct pc_step){ .operation = PC_STEP_END };
	return true;
}

static bool emit_operator(struct parser *parser, char sign)
{
	return emit(parser, (struct pc_step){ .operation = sign });
}

static bool emit_constant(struct parser *parser, double value)
{
	return emit(parser, (struct pc_step){ .operation = PC_STEP_CONSTANT,
					      .constant = value });
}

/* Reads a decimal by hand, since strtod() follows the program's locale. */
static bool parse_number(struct parser *parser)
{
	const char *start = parser->at;
	double digits = 0, scale = 1;
	bool fraction = false;

	for (int count = 0;; parser->at++) {
		if (*parser->at == '.' && !fraction &&
		    is_digit(parser->at[1])) {
			fraction = true;
		} else if (!is_digit(*parser->at)) {
			return emit_constant(parser, digits / scale);
		} else if (++count > MAX_DIGITS) {
			parser->at = start;
			return expected(parser,
					"a number of at most 15 digits");
		} else {
			digits = digits * 10 + (*parser->at - '0');
			scale *= fraction ? 10 : 1;
		}
	}
}

static bool parse_placeholder(struct parser *parser)
{
	const char *start = parser->at++;
	unsigned int index = 0;

	for (; is_digit(*parser->at); parser->at++)
		if (index < parser->operands)
			index = index * 10 + (*parser->at - '0');
	if (index < parser->operands)
		return emit(parser, (struct pc_step){ .operation = PC_STEP_TERM,
						      .index = index });
	pc_text_add(parser->why,
		    "the formula uses %.*s, but the events after it end at N%d",
		    (int)(parser->at - start), start,
		    (int)parser->operands - 1);
	return false;
}

static bool parse_operand(struct parser *parser)
{
	char first = peek(parser);

	if (first == '#') {
		parser->at++;
		return emit_constant(parser, parser->hertz);
	}
	if (is_digit(first) || (first == '.' && is_digit(parser->at[1])))
		return parse_number(parser);
	if (pc_fold(first) == 'N' && is_digit(parser->at[1]))
		return parse_placeholder(parser);
	return expected(parser, "a number or an event (N0, N1, ...)");
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than PC_MAX_DEPTH */
static bool parse_sum(struct parser *parser);

static bool parse_factor(struct parser *parser)
{
	char first = peek(parser);
	bool parsed;

	if (first != '(' && first != '-')
		return parse_operand(parser);
	if (++parser->nesting > PC_MAX_DEPTH) {
		pc_text_add(parser->why,
			    "the formula is nested more than %d deep",
			    PC_MAX_DEPTH);
		return false;
	}
	parser->at++;
	if (first == '-') {
		parsed = parse_factor(parser) && emit_constant(parser, 0) &&
			 emit_constant(parser, 1) &&
			 emit_operator(parser, '-') &&
			 emit_operator(parser, '*');
	} else {
		parsed = parse_sum(parser) &&
			 (peek(parser) == ')' ||
			  expected(parser, "an operator or ')'"));
		parser->at += parsed;
	}
	parser->nesting--;
	return parsed;
}

static bool parse_chain(struct parser *parser, const char *signs,
			bool (*parse_link)(struct parser *parser))
{
	if (!parse_link(parser))
		return false;
	while (peek(parser) && strchr(signs, *parser->at)) {
		char sign = *parser->at++;

		if (!parse_link(parser) || !emit_operator(parser, sign))
			return false;
	}
	return true;
}

static bool parse_product(struct parser *parser)
{
	return parse_chain(parser, "*/", parse_factor);
}

static bool parse_sum(struct parser *parser)
{
	return parse_chain(parser, "+-", parse_product);
}
/* NOLINTEND(misc-no-recursion) */

bool pc_parse_infix(const char *text, unsigned int operands, double hertz,
		    struct pc_formula *formula, struct pc_text *why)
{
	struct parser parser = { text, operands, hertz, 0, formula, why };

	formula->count = 0;
	return parse_sum(&parser) &&
	       (!peek(&parser) || expected(&parser, "one of + - * /"));
}

bool pc_parse_postfix(const char *text, unsigned int operands, double hertz,
		      struct pc_formula *formula, struct pc_text *why)
{
	struct parser parser = { text, operands, hertz, 0, formula, why };
	unsigned int depth = 0;

	formula->count = 0;
	while (*(parser.at += strspn(parser.at, "| \t"))) {
		if (!strchr("+-*/", *parser.at)) {
			if (!parse_operand(&parser))
				return false;
			depth++;
		} else if (depth-- < 2) {
			return expected(&parser,
					"two values before the operator");
		} else if (!emit_operator(&parser, *parser.at++)) {
			return false;
		}
		if (*parser.at && !strchr("| \t", *parser.at))
			return expected(&parser, "'|'");
	}
	return depth == 1 ||
	       expected(&parser, depth ? "an operator" : "a value");
}
