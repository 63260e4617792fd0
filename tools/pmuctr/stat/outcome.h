/* SPDX-License-Identifier: BSD-3-Clause */
/* How the runs of the command ended. */
#ifndef TOOLS_STAT_OUTCOME_H
#define TOOLS_STAT_OUTCOME_H

#include <stdbool.h>

struct outcome {
	int status; /* ours, to exit with */
	bool interrupted; /* we got a signal */
	bool timed_out; /* we ended a run */
	int early_runs; /* those that ended within the delay */

	/* Of the runs that are in the report. */
	int runs;
	int failed_runs;
	int first_ending, last_failure; /* as waitpid() gives them */
	bool uneven; /* they did not all end alike */
};

void add_ending(struct outcome *outcome, int ending);

/* The signal that the last run to fail died of, or 0. */
int fatal_signal(const struct outcome *outcome);

/* "the command died of ..." for free(), or NULL if no run failed. */
char *describe_failure(const struct outcome *outcome);

#endif
