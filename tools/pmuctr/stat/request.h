/* SPDX-License-Identifier: BSD-3-Clause */
/* What the command line of 'pmuctr stat' asks for. */
#ifndef TOOLS_STAT_REQUEST_H
#define TOOLS_STAT_REQUEST_H

#include "pmuctr/system.h"

/* The command's own status is passed on, so ours are those of env(1). */
#define STATUS_FAILED 125
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127

enum breakdown {
	IN_TOTAL,
	PER_THREAD,
	PER_CPU
};

struct report;

/* The argument of one -e or -g. */
struct choice {
	bool groups;
	char *names;
};

struct request {
	struct choice *choices;
	int choice_count;
	bool kernel;

	/* With pids or cpus, a command only says how long to count them. */
	char **command;
	struct numbers pids;
	struct numbers cpus;
	struct numbers pinned;

	enum breakdown breakdown;
	long interval_ms;
	int repeats;
	bool exact;

	const char *output;
	void (*write)(const struct report *report);
};

static inline bool counts_command(const struct request *request)
{
	return !request->pids.count && !request->cpus.count;
}

/* Counts, reports and returns the exit status. */
int run_request(const struct request *request);

#endif
