/* SPDX-License-Identifier: BSD-3-Clause */
/* The counts that are to be printed, and the three ways to print them. */
#ifndef TOOLS_STAT_REPORT_H
#define TOOLS_STAT_REPORT_H

#include <stdio.h>

#include "common/statistics.h"
#include "pmuctr/stat/plan.h"

/* From best to worst; a metric is as good as its worst event. */
enum quality {
	EXACT,
	ESTIMATED,
	INCOMPLETE,
	NOT_COUNTED
};

/* One event in one row, over all runs. */
struct figure {
	long long sum;
	struct statistics runs;
	double share; /* of the time that it was counted; the least of any run */
	bool incomplete;
};

/* A thread, a CPU, or the total. */
struct row {
	int id;
	char name[TASK_NAME_SIZE];
	struct figure *figures; /* one for each event of the plan */
};

struct report {
	FILE *out;
	const struct request *request;
	const struct plan *plan;
	bool first; /* nothing has been written yet */
	bool last; /* the status is known */
	bool interrupted;
	int status;
	double time; /* seconds from the start to the end of this interval */
	struct statistics elapsed;
	char *warning; /* why figures are incomplete, or NULL */
	struct row *rows;
	int row_count;
};

/* Appends a row with nothing counted. Earlier rows may move. */
struct row *add_row(struct report *report, int id, const char *name);
void add_run(struct figure *figure, long long value, double share);

/* Forgets the rows and times, for the next interval. */
void clear_report(struct report *report);

enum quality figure_quality(const struct figure *figure);
const char *quality_name(enum quality quality);

/* The mean of the runs. */
long long figure_value(const struct figure *figure);

/* NOT_COUNTED also stands for a division by zero. */
enum quality compute_metric(const struct report *report, const struct row *row,
			    const struct planned_metric *metric, double *value);

/* What was counted, as a command line or in words. The caller frees it. */
char *describe_target(const struct request *request);

void write_table_report(const struct report *report);
void write_json_report(const struct report *report);
void write_csv_report(const struct report *report);

#endif
