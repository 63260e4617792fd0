/* SPDX-License-Identifier: BSD-3-Clause */
/* The definitions in a group's file, as they were written. */
#pragma once

#include "base/text.h"
#include "metrics/metrics.h"

/* Of a formula with the names of its group worked into it. */
#define PC_METRIC_STEPS 1024
#define PC_METRIC_DEPTH 64

#define PC_NO_LINE (-1)

/* Beside these, the signs + - * and / stand for themselves. */
enum {
	PC_METRIC_NUMBER = 1,
	PC_METRIC_SECONDS,
	PC_METRIC_EVENT,
	PC_METRIC_NAME, /* only in a line */
	PC_METRIC_MIN,
	PC_METRIC_MAX,
};

/* Formulas are in postfix order. */
struct pc_metric_step {
	char operation;
	uint16_t length; /* of a number's text */
	int index; /* a name's last line; a metric's operand */
	const char *text; /* a number's, or an event's name */
	double number;
};

enum pc_line_sort {
	PC_LINE_EVENT,
	PC_LINE_LET,
	PC_LINE_METRIC,
};

/* Where the lines under one "for" hold. */
struct pc_metric_scope {
	const char *cores; /* with spaces between; NULL for all */
	bool smt;
};

struct pc_metric_line {
	enum pc_line_sort sort;
	unsigned int number; /* in the file */
	struct pc_metric_scope scope;
	int previous; /* the line before it that defines the same name */
	const char *name, *unit, *formula;
	const char *within, *meaning;
	const char *note; /* "" stands for the event's own */
	char *event_note;
	struct pc_metric_step *steps;
	unsigned int step_count;
};

/* How much of @text can be a name in a formula. */
static inline size_t pc_metric_name_length(const char *text)
{
	const char *at = text;

	while ((pc_fold(*at) >= 'A' && pc_fold(*at) <= 'Z') || *at == '_' ||
	       (at > text && *at >= '0' && *at <= '9'))
		at++;
	return at - text;
}

/* The last line that gives a formula's name a meaning, or PC_NO_LINE. */
int pc_metric_line_named(const struct pc_metric_group *group, const char *name,
			 size_t length);

/* The event that a name means in any group, or NULL. It lasts for ever. */
const char *pc_metric_known_event(const char *name, size_t length);

/* Fills in the steps of @line, or says @why it cannot. */
bool pc_metric_parse(const struct pc_metric_group *group,
		     struct pc_metric_line *line, struct pc_text *why);
