/* SPDX-License-Identifier: BSD-3-Clause */
/* The events to count, the run in which each is counted, and the metrics. */
#ifndef TOOLS_STAT_PLAN_H
#define TOOLS_STAT_PLAN_H

#include <linux/pmuctr.h>

#include "api/commands.h"
#include "pmuctr/stat/request.h"
#include "pmuctr/stat/spelling.h"

/* The time that the target ran. Every pass counts it, at this index. */
#define CLOCK_EVENT "perf::TASK-CLOCK"
#define CLOCK_INDEX 0

/* The events of one run of the command. */
struct pass {
	int *codes;
	int count;
	bool multiplexed;
};

/* One of the library's events, of which a planned event is the sum. */
struct part {
	int code;
	unsigned int kinds;
	int index; /* in the pass; two names of one event share it */
};

struct planned_event {
	const char *name; /* as the user wrote it */
	bool named; /* by a name= term, which may hold any text */
	const char *meaning; /* the library's name, without modes; or "" */
	const char *unit;
	enum origin origin;
	const char *reason; /* why it is not supported */
	int code;
	unsigned int modes;
	unsigned int kinds; /* on which it counts */
	unsigned int blind_kinds; /* time on these makes it incomplete */
	bool both_modes; /* it counts them both, though one was asked for */
	bool ambient; /* it is another component's, and so has no parts */
	bool hidden; /* it only serves a metric */
	int group;
	int pass;
	/* Itself; or one for each kind of core, if a metric needs them apart. */
	struct part parts[PMUCTR_MAX_KINDS];
	int part_count;
};

struct planned_metric {
	const struct pc_metric *metric;
	const char *name;
	const char *unit;
	const char *asked_as; /* its name for -x and -j; NULL to leave it out */
	const struct core *core; /* NULL for all */
	double (*convert)(double value); /* or NULL */
	int operands[PC_METRIC_OPERANDS]; /* indices of events */
	int operand_count;
};

/* A row of the report, unless rows are threads: some CPUs, or the total. */
struct place {
	int id; /* its first CPU */
	int cpu_count;
	const char *name; /* as perf has it: "S0-D0-C3" */
};

struct plan {
	const struct request *request;
	struct planned_event *events;
	int event_count;
	struct pass *passes;
	int pass_count;
	struct planned_metric *metrics;
	int metric_count;
	struct wish *wishes; /* the metrics that were asked for */
	int wish_count;
	const char **notes; /* of the metrics, each once */
	int note_count;
	struct place *places;
	int place_count;
	int *place_of; /* for each of the request's CPUs */
};

/* Dies if the request names what cannot be counted. */
void make_plan(const struct request *request, struct plan *plan);

/* The rest serves make_plan(). These two return the new event's index. */
int append_event(struct plan *plan, struct planned_event event);
int append_counted(struct plan *plan, const char *label, const char *meaning,
		   int code);

/* Whether they count the same, modes apart: "cycles:k" and PAPI_TOT_CYC do. */
bool count_alike(int first_code, int second_code);

/* From formulas.c: adds the events of a group, or of a metric or group. */
void add_group(struct plan *plan, const char *name);
void add_metric_or_group(struct plan *plan, const char *name);
/* From formulas.c: plans each metric whose events are counted. */
void plan_metrics(struct plan *plan);

/* From ambient.c: what append_counted() does for another component's event. */
int append_ambient(struct plan *plan, const char *label, const char *meaning,
		   int code);

/* From handover.c: dies if the request cannot have a software-defined event. */
void require_handover(const struct request *request, const char *label);

/* From passes.c and places.c. */
void plan_passes(struct plan *plan);
void plan_places(struct plan *plan);

/* "cpu", "core" and so on, as JSON has them. */
const char *place_word(enum breakdown breakdown);

#endif
