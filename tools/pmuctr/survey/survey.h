/* SPDX-License-Identifier: BSD-3-Clause */
/* 'pmuctr stat --kernel-regions' and '--function'. */
#ifndef TOOLS_SURVEY_SURVEY_H
#define TOOLS_SURVEY_SURVEY_H

#include <linux/pmuctr.h>
#include <linux/pmuctr_survey.h>
#include <stdio.h>

#include "pmuctr/stat/outcome.h"
#include "pmuctr/stat/plan.h"

/* An event of the plan that is counted: one of the module's values. */
struct column {
	const struct planned_event *event;
	bool incomplete; /* executions ended on CPUs that cannot count it */
};

/* A region or function, on one CPU or on all. */
struct finding {
	char name[PMUCTR_SURVEY_NAME_SIZE];
	bool is_function;
	int cpu; /* -1 for all */
	/* On any CPU; only the first finding of a name has them. */
	long long unmeasured;
	struct pmuctr_survey_sums undisturbed, disturbed;
};

struct survey {
	const struct request *request;
	struct plan plan;
	struct column columns[PMUCTR_SURVEY_MAX_EVENTS];
	int column_count;
	int device;
	struct pmuctr_survey_stop results;
	struct finding *findings; /* by name, and then by CPU */
	int finding_count;
	struct outcome outcome;
	double elapsed;
};

/* run.c. Counts, reports and returns the exit status. */
int run_survey(struct request *request);

/* functions.c: takes the list of one --function. */
void add_functions(struct request *request, const char *list);
/* Dies if a name could mean more than one function. */
void check_functions(const struct request *request);
_Noreturn void die_of_missing_function(const struct request *request,
				       unsigned int index);

/* device.c. These die of what goes wrong. */
void start_survey(struct survey *survey);
void stop_survey(struct survey *survey);

/* report.c. The first gives NULL if nothing is amiss. */
const char *survey_warning(const struct survey *survey);
void write_survey(const struct survey *survey, FILE *out);

#endif
