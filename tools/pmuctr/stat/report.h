/* SPDX-License-Identifier: BSD-3-Clause */
/* The counts that are to be printed, and the ways to print them. */
#ifndef TOOLS_STAT_REPORT_H
#define TOOLS_STAT_REPORT_H

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

#include "common/statistics.h"
#include "pmuctr/stat/outcome.h"
#include "pmuctr/stat/plan.h"

/* From best to worst; a metric is as good as its worst event. */
enum quality {
	EXACT,
	ESTIMATED,
	INCOMPLETE,
	NOT_COUNTED,
	NOT_SUPPORTED
};

/* One event in one row, over all runs. */
struct figure {
	/* These hold any long long exactly. A run with no value has NAN. */
	long double latest;
	long double sum;
	bool real; /* it is no whole number */
	const char *remark; /* why a run has no value, or what the value is */
	struct statistics runs;
	/* Nanoseconds that the target ran; on the event's kinds; and counted. */
	double clock, ran, counted;
	bool incomplete;
};

/* A thread, or one of the plan's places. */
struct row {
	int id;
	char name[TASK_NAME_SIZE]; /* of a thread */
	const struct place *place; /* NULL for a thread */
	struct figure *figures; /* one for each event of the plan */
	struct statistics *metrics; /* each metric, as each whole run gives it */
};

struct report {
	FILE *out;
	bool on_stderr; /* which other text must then stay off */
	const struct request *request;
	const struct plan *plan;
	bool first; /* nothing has been written yet */
	bool last; /* the outcome is known */
	struct outcome outcome;
	time_t started;
	double time; /* seconds from the start to the end of this interval */
	struct statistics elapsed;
	char *warning; /* why figures are incomplete, or NULL */
	struct row *rows;
	int row_count;
};

/* Appends a row with nothing counted. Earlier rows may move. */
struct row *add_row(struct report *report, int id, const char *name);

/* Leaves an empty row for each place, for the first or the next interval. */
void clear_report(struct report *report);

/* Keeps the first reason why figures are incomplete. @report may be NULL. */
void note_warning(struct report *report, const char *warning);

/* Between these, add to &figure.latest. @usage is the command's, or NULL. */
void begin_run(struct report *report, int pass);
void end_run(struct report *report, int pass, double elapsed,
	     const struct rusage *usage);

enum quality figure_quality(const struct report *report, const struct row *row,
			    int event);
const char *quality_name(enum quality quality);

static inline bool has_value(enum quality quality)
{
	return quality < NOT_COUNTED;
}

/* The mean of the runs. */
long double figure_value(const struct figure *figure);

/* Writes one of the figure's values for a program to read. Needs 32 bytes. */
char *format_value(const struct figure *figure, char *text, long double value);

/* The part of the time for which it was on a counter. */
double figure_share(const struct figure *figure);

/* NOT_COUNTED also stands for a division by zero. */
enum quality compute_metric(const struct report *report, const struct row *row,
			    const struct planned_metric *metric, double *value);

/* The decimals to show: 3, or enough that a user's small metric is not 0. */
int metric_decimals(const struct planned_metric *metric, double value);

/* What was counted, as a command line or in words. The caller frees it. */
char *describe_target(const struct request *request);

/* For formats with no room for them: says on stderr what went wrong. */
void warn_of_flaws(const struct report *report);

/* From shares.c, for the table. */
void write_shares(const struct report *report, const struct row *row);
void write_paragraph(FILE *out, const char *text);

/* The same in every locale, so that outputs can be compared. Needs 32 bytes. */
void format_count(const struct request *request, char *text, long long count);

/* Members of the JSON report, which a survey's has too. */
struct pc_json;
void write_json_command(struct pc_json *json, const struct request *request);
void write_json_outcome(struct pc_json *json, const struct outcome *outcome);

void write_table_report(const struct report *report);
void write_json_report(const struct report *report);
void write_csv_report(const struct report *report);
void write_perf_report(const struct report *report);

#endif
