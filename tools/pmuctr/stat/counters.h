/* SPDX-License-Identifier: BSD-3-Clause */
/* The event sets of one run: one for each CPU or attached thread. */
#ifndef TOOLS_STAT_COUNTERS_H
#define TOOLS_STAT_COUNTERS_H

#include "pmuctr/stat/report.h"

struct source {
	int set;
	int id; /* the CPU or thread */
	/* For --per-thread: the values of each task at the last collection. */
	long long *previous;
	unsigned int task_count;
};

struct counters {
	const struct request *request;
	const struct plan *plan;
	int pass;
	struct source *sources;
	int source_count;
};

/* Given the first three fields. @child is counted from its next exec. */
void start_counters(struct counters *counters, int child);
void stop_counters(struct counters *counters);

/* Adds to @report what was counted since the start, or the last collection. */
void collect_counts(struct counters *counters, struct report *report);

#endif
