// SPDX-License-Identifier: BSD-3-Clause
/* Chooses among the lines of each name, and works them into the metrics. */
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "base/error.h"
#include "events/catalog.h"
#include "metrics/line.h"
#include "system/sysfs.h"

#define UNDECIDED (-2)

/* What is known of one line on the core in hand. */
struct verdict {
	int choice; /* among it and the earlier lines of its name */
	bool judged, countable;
};

struct expansion {
	struct pc_metric_group *group;
	const char *core;
	struct verdict *verdicts;
	/* Of the metric in hand. */
	struct pc_metric *metric;
	unsigned int operand_count, depth, visits;
	bool undefined, too_large;
};

static bool is_available(const char *event, const char *core)
{
	char name[PAPI_HUGE_STR_LEN];
	bool available;

	if (core) {
		snprintf(name, sizeof(name), "%s::%s", core,
			 pc_name_after(event, "perf::") ?: event);
		event = name;
	}
	pc_debug_suspend();
	available = PAPI_query_named_event(event) == PAPI_OK;
	pc_debug_resume();
	return available;
}

const char *pc_metric_lacks(const struct pc_metric *metric, const char *core)
{
	const char *const *event = metric->operands;

	while (*event && is_available(*event, core))
		event++;
	return *event;
}

static bool is_among(const char *core, const char *cores)
{
	return pc_word_in(core, strlen(core), cores);
}

static bool covers(const char *cores, const char *core)
{
	if (!cores || core)
		return !cores || is_among(core, cores);
	for (unsigned int kind = 0; *pc_kind_name(kind); kind++)
		if (!is_among(pc_kind_name(kind), cores))
			return false;
	return *pc_kind_name(0);
}

static bool holds(const struct expansion *state, int at)
{
	struct pc_metric_group *group = state->group;
	const struct pc_metric_scope *scope = &group->lines[at].scope;

	if (!covers(scope->cores, state->core))
		return false;
	if (scope->smt && group->smt < 0)
		group->smt = pc_sysfs_number(PC_SYS_CPU "/smt/active") > 0;
	return !scope->smt || group->smt;
}

/* NOLINTBEGIN(misc-no-recursion): a line uses only those above it */
static int choose(struct expansion *state, int last);

static bool is_countable(struct expansion *state, int at)
{
	const struct pc_metric_line *line = &state->group->lines[at];
	struct verdict *verdict = &state->verdicts[at];

	if (verdict->judged)
		return verdict->countable;
	verdict->judged = verdict->countable = true;
	for (unsigned int i = 0; verdict->countable && i < line->step_count;
	     i++) {
		const struct pc_metric_step *step = &line->steps[i];

		if (step->operation == PC_METRIC_EVENT) {
			verdict->countable =
				is_available(step->text, state->core);
		} else if (step->operation == PC_METRIC_NAME) {
			int chosen = choose(state, step->index);

			verdict->countable = chosen != PC_NO_LINE &&
					     is_countable(state, chosen);
		}
	}
	return verdict->countable;
}

/*
 * Of a name's lines up to @last, the first that holds and can be counted. If
 * none can, the last that holds: its missing event then explains the refusal.
 */
static int choose(struct expansion *state, int last)
{
	int *choice, earlier;

	if (last == PC_NO_LINE)
		return PC_NO_LINE;
	choice = &state->verdicts[last].choice;
	if (*choice != UNDECIDED)
		return *choice;
	earlier = choose(state, state->group->lines[last].previous);
	if (holds(state, last) &&
	    (earlier == PC_NO_LINE || !is_countable(state, earlier)))
		return *choice = last;
	return *choice = earlier;
}

static void add_note(struct pc_metric *metric, const char *note)
{
	for (int i = 0; note && *note && i < PC_METRIC_NOTES; i++) {
		metric->notes[i] = metric->notes[i] ?: note;
		if (metric->notes[i] == note)
			return;
	}
}

static const char *note_of(struct pc_metric_line *line)
{
	PAPI_event_info_t info;
	int code;

	if (!line->note || *line->note)
		return line->note;
	if (!line->event_note && is_available(line->formula, NULL) &&
	    !PAPI_event_name_to_code(line->formula, &code) &&
	    !pc_event_info(code, &info))
		line->event_note = strdup(info.note);
	return line->event_note;
}

bool pc_is_same_event(const char *a, const char *b)
{
	return pc_name_after(a, "sde:::") ? !strcmp(a, b) : pc_name_equal(a, b);
}

static int operand_of(struct expansion *state, const char *event)
{
	const char **operands = state->metric->operands;
	unsigned int at = 0;

	while (at < state->operand_count &&
	       !pc_is_same_event(operands[at], event))
		at++;
	if (at == PC_METRIC_OPERANDS)
		state->too_large = true;
	else if (at == state->operand_count)
		operands[state->operand_count++] = event;
	return (int)at;
}

static void add_step(struct expansion *state, struct pc_metric_step step)
{
	struct pc_metric *metric = state->metric;

	if (step.operation == PC_METRIC_EVENT)
		step.index = operand_of(state, step.text);
	state->depth += step.operation <= PC_METRIC_EVENT ? 1 : -1;
	state->too_large |= state->depth > PC_METRIC_DEPTH ||
			    metric->step_count == PC_METRIC_STEPS;
	if (!state->too_large)
		metric->steps[metric->step_count++] = step;
}

static void add_line(struct expansion *state, int at)
{
	struct pc_metric_line *line;

	state->undefined |= at == PC_NO_LINE;
	state->too_large |= ++state->visits > PC_METRIC_STEPS;
	if (state->undefined || state->too_large)
		return;
	line = &state->group->lines[at];
	add_note(state->metric, note_of(line));
	for (unsigned int i = 0; i < line->step_count; i++) {
		if (line->steps[i].operation == PC_METRIC_NAME)
			add_line(state, choose(state, line->steps[i].index));
		else
			add_step(state, line->steps[i]);
	}
}
/* NOLINTEND(misc-no-recursion) */

/* A metric with a name that no line defines on this core is left out. */
static int add_metric(struct expansion *state, int at,
		      struct pc_metric_step *room, struct pc_metric **link)
{
	const struct pc_metric_group *group = state->group;
	const struct pc_metric_line *line = &group->lines[at];
	struct pc_metric metric = { group,	   line->name,	 line->unit,
				    line->formula, line->within, line->meaning,
				    .steps = room };
	size_t size;

	*state = (struct expansion){ state->group, state->core, state->verdicts,
				     .metric = &metric };
	add_note(&metric, group->note);
	add_line(state, at);
	state->metric = NULL;
	if (state->undefined)
		return PAPI_OK;
	if (state->too_large || !state->operand_count)
		return pc_fail_because(
			PAPI_EINVAL,
			"%s:%u: with its names written out, a formula needs from 1 to %d events, and has at most %d values and operators, %d deep",
			group->name, line->number, PC_METRIC_OPERANDS,
			PC_METRIC_STEPS, PC_METRIC_DEPTH);
	size = metric.step_count * sizeof(*room);
	*link = malloc(sizeof(metric) + size);
	if (!*link)
		return pc_fail(PAPI_ENOMEM);
	metric.steps = memcpy(*link + 1, room, size);
	**link = metric;
	return PAPI_OK;
}

int pc_metrics_expand(struct pc_metric_group *group, const char *core,
		      struct pc_metric **metrics)
{
	struct pc_metric_step *room = malloc(PC_METRIC_STEPS * sizeof(*room));
	struct expansion state = {
		group, core,
		.verdicts = calloc(group->line_count, sizeof(*state.verdicts))
	};
	struct pc_metric **link = metrics;
	int error = PAPI_OK;

	*metrics = NULL;
	if (!room || !state.verdicts) {
		free(state.verdicts);
		free(room);
		return pc_fail(PAPI_ENOMEM);
	}
	for (int at = 0; !error && at < (int)group->line_count; at++) {
		state.verdicts[at].choice = UNDECIDED;
		if (group->lines[at].sort == PC_LINE_METRIC &&
		    holds(&state, at))
			error = add_metric(&state, at, room, link);
		link = *link ? &(*link)->next : link;
	}
	free(state.verdicts);
	free(room);
	if (error) {
		pc_metrics_free(*metrics);
		*metrics = NULL;
	}
	return error;
}

void pc_metrics_free(struct pc_metric *metrics)
{
	while (metrics) {
		struct pc_metric *next = metrics->next;

		free(metrics);
		metrics = next;
	}
}
