// SPDX-License-Identifier: BSD-3-Clause
/* Reads the formulas of metrics, and works them out. */
#include <locale.h>
#include <math.h>
#include <papi.h>
#include <stdlib.h>
#include <string.h>

#include "base/infix.h"
#include "events/table.h"
#include "metrics/line.h"

#define DIGITS "0123456789"
#define MAX_WRITTEN_STEPS 128
#define MAX_NESTING 16

struct state {
	struct pc_infix parser;
	const struct pc_metric_group *group;
	unsigned int nesting;
	unsigned int count;
	struct pc_metric_step *steps;
};

static struct state *state_of(struct pc_infix *parser)
{
	return (struct state *)parser;
}

static const struct {
	const char *name, *event;
} software_events[] = {
	{ "TASK_CLOCK", "perf::TASK-CLOCK" },
	{ "CONTEXT_SWITCHES", "perf::CONTEXT-SWITCHES" },
	{ "CPU_MIGRATIONS", "perf::CPU-MIGRATIONS" },
	{ "PAGE_FAULTS", "perf::PAGE-FAULTS" },
};

static bool is(const char *word, size_t length, const char *name)
{
	size_t i = 0;

	while (i < length && pc_fold(word[i]) == pc_fold(name[i]))
		i++;
	return i == length && !name[i];
}

int pc_metric_line_named(const struct pc_metric_group *group, const char *name,
			 size_t length)
{
	int at = (int)group->line_count - 1;

	while (at != PC_NO_LINE && (group->lines[at].sort == PC_LINE_METRIC ||
				    !is(name, length, group->lines[at].name)))
		at--;
	return at;
}

const char *pc_metric_known_event(const char *name, size_t length)
{
	for (size_t i = 0;
	     i < sizeof(software_events) / sizeof(*software_events); i++)
		if (is(name, length, software_events[i].name))
			return software_events[i].event;
	for (unsigned int i = 0; i < PAPI_END_idx; i++)
		if (is(name, length, pc_string(pc_standards[i].names)))
			return pc_string(pc_standards[i].names);
	return NULL;
}

static bool take(struct pc_infix *parser, const char *sign)
{
	if (pc_infix_peek(parser) != sign[1])
		return pc_infix_expected(parser, sign);
	parser->at++;
	return true;
}

static bool emit(struct pc_infix *parser, struct pc_metric_step step)
{
	if (state_of(parser)->count == MAX_WRITTEN_STEPS) {
		pc_text_add(
			parser->why,
			"the formula has more than %d values and operators; name a part of it with 'let'",
			MAX_WRITTEN_STEPS);
		return false;
	}
	state_of(parser)->steps[state_of(parser)->count++] = step;
	return true;
}

static bool emit_operator(struct pc_infix *parser, char operation)
{
	return emit(parser, (struct pc_metric_step){ .operation = operation });
}

/* strtod() follows the program's locale. The C locale takes no memory. */
static bool parse_number(struct pc_infix *parser)
{
	struct pc_metric_step step = { PC_METRIC_NUMBER, .text = parser->at };
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	size_t length;
	char *end;

	step.number = strtod_l(parser->at, &end, plain);
	freelocale(plain);
	length = end - parser->at;
	if (!length || length > strspn(parser->at, DIGITS ".eE+-") ||
	    length > UINT8_MAX || !isfinite(step.number))
		return pc_infix_expected(parser, "a decimal number");
	step.length = length;
	parser->at = end;
	return emit(parser, step);
}

static bool is_metric(const struct pc_metric_group *group, const char *name,
		      size_t length)
{
	for (unsigned int i = 0; i < group->line_count; i++)
		if (is(name, length, group->lines[i].name))
			return true;
	return false;
}

static bool parse_name(struct pc_infix *parser, const char *name, size_t length)
{
	struct pc_metric_step step = { .operation = PC_METRIC_NAME };

	if (is(name, length, "SECONDS"))
		return emit_operator(parser, PC_METRIC_SECONDS);
	step.index =
		pc_metric_line_named(state_of(parser)->group, name, length);
	if (step.index != PC_NO_LINE)
		return emit(parser, step);
	step.operation = PC_METRIC_EVENT;
	step.text = pc_metric_known_event(name, length);
	if (step.text)
		return emit(parser, step);
	if (is_metric(state_of(parser)->group, name, length)) {
		pc_text_add(
			parser->why,
			"'%.*s' is a metric, which no formula can use; define it with 'let' too",
			(int)length, name);
		return false;
	}
	pc_text_add(
		parser->why,
		"'%.*s' is not a preset, and no line above defines it; name any other event first, as in 'event x = %.*s'",
		(int)length, name, (int)strcspn(name, " ()*/+,"), name);
	return false;
}

static bool parse_inner_sum(struct pc_infix *parser)
{
	bool good;

	if (++state_of(parser)->nesting == MAX_NESTING)
		return pc_infix_expected(parser, "fewer brackets");
	good = pc_infix_sum(parser);
	state_of(parser)->nesting--;
	return good;
}

static bool parse_call(struct pc_infix *parser, char operation)
{
	return take(parser, "'('") && parse_inner_sum(parser) &&
	       take(parser, "','") && parse_inner_sum(parser) &&
	       take(parser, "')'") && emit_operator(parser, operation);
}

static bool parse_value(struct pc_infix *parser)
{
	char first = pc_infix_peek(parser);
	const char *name = parser->at;
	size_t length = pc_metric_name_length(name);

	if (first == '(')
		return take(parser, "'('") && parse_inner_sum(parser) &&
		       take(parser, "')'");
	if (first && strchr(DIGITS ".", first))
		return parse_number(parser);
	if (!length)
		return pc_infix_expected(parser, "a number, a name or '('");
	parser->at += length;
	if (is(name, length, "min"))
		return parse_call(parser, PC_METRIC_MIN);
	if (is(name, length, "max"))
		return parse_call(parser, PC_METRIC_MAX);
	return parse_name(parser, name, length);
}

bool pc_metric_parse(const struct pc_metric_group *group,
		     struct pc_metric_line *line, struct pc_text *why)
{
	struct state state = { { line->formula, why, parse_value,
				 emit_operator },
			       .group = group };
	size_t room = strnlen(line->formula, MAX_WRITTEN_STEPS);

	line->steps = state.steps = malloc((room + 1) * sizeof(*line->steps));
	if (!line->steps) {
		pc_text_add(why, "out of memory");
		return false;
	}
	if (line->sort == PC_LINE_EVENT)
		emit(&state.parser,
		     (struct pc_metric_step){ PC_METRIC_EVENT,
					      .text = line->formula });
	else if (!pc_infix_formula(&state.parser))
		return false;
	line->step_count = state.count;
	return true;
}

static double apply(char operation, double left, double right)
{
	switch (operation) {
	case '+':
		return left + right;
	case '-':
		return left - right;
	case '*':
		return left * right;
	case '/':
		return left / right;
	case PC_METRIC_MIN:
		return left < right ? left : right;
	default:
		return left > right ? left : right;
	}
}

double pc_metric_value(const struct pc_metric *metric, const double *operands,
		       double seconds)
{
	double stack[PC_METRIC_DEPTH] = { 0 }, *top = stack;

	for (unsigned int i = 0; i < metric->step_count; i++) {
		const struct pc_metric_step *step = &metric->steps[i];

		if (step->operation == PC_METRIC_NUMBER) {
			*top++ = step->number;
		} else if (step->operation == PC_METRIC_SECONDS) {
			*top++ = seconds;
		} else if (step->operation == PC_METRIC_EVENT) {
			*top++ = operands[step->index];
		} else if (step->operation == '/' && !top[-1]) {
			return NAN;
		} else {
			top--;
			top[-1] = apply(step->operation, top[-1], *top);
		}
	}
	return stack[0];
}
