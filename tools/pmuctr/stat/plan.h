/* SPDX-License-Identifier: BSD-3-Clause */
/* The events to count, the run in which each is counted, and the metrics. */
#ifndef TOOLS_STAT_PLAN_H
#define TOOLS_STAT_PLAN_H

#include "pmuctr/metrics.h"
#include "pmuctr/stat/request.h"

/* The time that the target ran. Every pass counts it, at this index. */
#define CLOCK_EVENT "perf::TASK-CLOCK"
#define CLOCK_INDEX 0

/* The events of one run of the command. */
struct pass {
	int *codes;
	int count;
	bool multiplexed;
};

struct planned_event {
	const char *name; /* as the user wrote it */
	const char *unit;
	int code;
	int pass;
	int index; /* in that pass; two names of one event share it */
};

struct planned_metric {
	const struct metric *metric;
	int operands[MAX_OPERANDS]; /* indices of events */
	int operand_count;
};

struct plan {
	struct planned_event *events;
	int event_count;
	struct pass *passes;
	int pass_count;
	struct planned_metric *metrics;
	int metric_count;
};

/* Dies if the request names what cannot be counted. */
void make_plan(const struct request *request, struct plan *plan);

#endif
