// SPDX-License-Identifier: BSD-3-Clause
/* Reads the infix and postfix formulas of event files. */
#include <string.h>

#include "base/infix.h"
#include "events/formula.h"

/* A constant has at most as many digits as a double holds exactly. */
#define MAX_DIGITS 15

struct state {
	struct pc_infix parser;
	unsigned int operands;
	double hertz;
	unsigned int nesting;
	struct pc_formula *formula;
};

static struct state *state_of(struct pc_infix *parser)
{
	return (struct state *)parser;
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool emit(struct pc_infix *parser, struct pc_step step)
{
	struct pc_formula *formula = state_of(parser)->formula;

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

static bool emit_operator(struct pc_infix *parser, char sign)
{
	return emit(parser, (struct pc_step){ .operation = sign });
}

static bool emit_constant(struct pc_infix *parser, double value)
{
	return emit(parser, (struct pc_step){ .operation = PC_STEP_CONSTANT,
					      .constant = value });
}

/* Reads a decimal by hand, since strtod() follows the program's locale. */
static bool parse_number(struct pc_infix *parser)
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
			return pc_infix_expected(
				parser, "a number of at most 15 digits");
		} else {
			digits = digits * 10 + (*parser->at - '0');
			scale *= fraction ? 10 : 1;
		}
	}
}

static bool parse_placeholder(struct pc_infix *parser)
{
	const char *start = parser->at++;
	unsigned int index = 0;

	for (; is_digit(*parser->at); parser->at++)
		if (index < state_of(parser)->operands)
			index = index * 10 + (*parser->at - '0');
	if (index < state_of(parser)->operands)
		return emit(parser, (struct pc_step){ .operation = PC_STEP_TERM,
						      .index = index });
	pc_text_add(parser->why,
		    "the formula uses %.*s, but the events after it end at N%d",
		    (int)(parser->at - start), start,
		    (int)state_of(parser)->operands - 1);
	return false;
}

static bool parse_operand(struct pc_infix *parser)
{
	char first = pc_infix_peek(parser);

	if (first == '#') {
		parser->at++;
		return emit_constant(parser, state_of(parser)->hertz);
	}
	if (is_digit(first) || (first == '.' && is_digit(parser->at[1])))
		return parse_number(parser);
	if (pc_fold(first) == 'N' && is_digit(parser->at[1]))
		return parse_placeholder(parser);
	return pc_infix_expected(parser, "a number or an event (N0, N1, ...)");
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than PC_MAX_DEPTH */
static bool parse_factor(struct pc_infix *parser)
{
	char first = pc_infix_peek(parser);
	bool parsed;

	if (first != '(' && first != '-')
		return parse_operand(parser);
	if (++state_of(parser)->nesting > PC_MAX_DEPTH) {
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
		parsed = pc_infix_sum(parser) &&
			 (pc_infix_peek(parser) == ')' ||
			  pc_infix_expected(parser, "an operator or ')'"));
		parser->at += parsed;
	}
	state_of(parser)->nesting--;
	return parsed;
}

bool pc_parse_infix(const char *text, unsigned int operands, double hertz,
		    struct pc_formula *formula, struct pc_text *why)
{
	struct state state = { { text, why, parse_factor, emit_operator },
			       operands,
			       hertz,
			       0,
			       formula };

	formula->count = 0;
	return pc_infix_formula(&state.parser);
}

bool pc_parse_postfix(const char *text, unsigned int operands, double hertz,
		      struct pc_formula *formula, struct pc_text *why)
{
	struct state state = {
		{ .at = text, .why = why }, operands, hertz, 0, formula
	};
	struct pc_infix *parser = &state.parser;
	unsigned int depth = 0;

	formula->count = 0;
	while (*(parser->at += strspn(parser->at, "| \t"))) {
		if (!strchr("+-*/", *parser->at)) {
			if (!parse_operand(parser))
				return false;
			depth++;
		} else if (depth-- < 2) {
			return pc_infix_expected(
				parser, "two values before the operator");
		} else if (!emit_operator(parser, *parser->at++)) {
			return false;
		}
		if (*parser->at && !strchr("| \t", *parser->at))
			return pc_infix_expected(parser, "'|'");
	}
	return depth == 1 ||
	       pc_infix_expected(parser, depth ? "an operator" : "a value");
}
