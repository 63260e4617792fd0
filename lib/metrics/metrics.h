/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Metric groups: those of presets/metrics, and users' files in the same format,
 * which docs/metrics.md has. One thread at a time may use a group.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/json.h"

#define PC_METRIC_OPERANDS 24
#define PC_METRIC_NOTES 8

struct pc_metric_step;
struct pc_metric_line;

/* One formula, with the names of its group worked into it. */
struct pc_metric {
	const struct pc_metric_group *group;
	/* Several may have one name: the first that can be computed serves. */
	const char *name;
	const char *unit;
	const char *formula; /* as written */
	const char *within; /* the metric that it is a part of, or NULL */
	const char *meaning; /* of its being the largest share, or NULL */
	/* NULL ends each of these two. */
	const char *operands[PC_METRIC_OPERANDS + 1];
	const char *notes[PC_METRIC_NOTES + 1];
	struct pc_metric_step *steps;
	unsigned int step_count;
	struct pc_metric *next;
};

struct pc_metric_group {
	char *name; /* or the path of its file */
	const char *description;
	const char **events; /* to count where they exist */
	unsigned int event_count;
	bool from_file;
	int smt; /* whether cores run two threads; -1 until that is needed */

	/* The rest is this folder's own. */
	char *text;
	const char *note;
	struct pc_metric_line *lines;
	unsigned int line_count;
};

/* A file of presets/metrics. */
struct pc_built_in_group {
	const char *name;
	const char *text;
	/* Its metrics are shown whenever their events are counted. */
	bool automatic;
};

/* One with no name ends them. */
extern const struct pc_built_in_group pc_built_in_groups[];

const struct pc_built_in_group *pc_built_in_group(const char *name);

/* Whether @name stands for a user's file: it has a slash or a full stop. */
bool pc_metric_group_is_file(const char *name);

/* Takes a built-in group's name or a file's. Records why it fails. */
int pc_metric_group_open(const char *name, struct pc_metric_group **group);
void pc_metric_group_close(struct pc_metric_group *group);

/*
 * Lists the formulas that are meant for one core of a hybrid, or with NULL for
 * the whole processor. It may lack their events. Free them before the group.
 */
int pc_metrics_expand(struct pc_metric_group *group, const char *core,
		      struct pc_metric **metrics);
void pc_metrics_free(struct pc_metric *metrics);

/* The first event that @core lacks, or NULL. pmuctr_last_error() says why. */
const char *pc_metric_lacks(const struct pc_metric *metric, const char *core);

/* NAN if it divides by zero. */
double pc_metric_value(const struct pc_metric *metric, const double *operands,
		       double seconds);

/* Writes the members of its JSON object; see pmuctr_describe_metrics(3). */
void pc_metric_describe(struct pc_json *json, const struct pc_metric *metric);

/* By their names. Case matters only in those that libraries choose. */
bool pc_is_same_event(const char *a, const char *b);
