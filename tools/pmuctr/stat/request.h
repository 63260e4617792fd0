/* SPDX-License-Identifier: BSD-3-Clause */
/* What the command line of 'pmuctr stat' asks for. */
#ifndef TOOLS_STAT_REQUEST_H
#define TOOLS_STAT_REQUEST_H

#include "pmuctr/run/child.h"

enum breakdown {
	IN_TOTAL,
	PER_THREAD,
	PER_CPU,
	PER_CORE,
	PER_DIE,
	PER_SOCKET,
	PER_NODE
};

enum format {
	TABLE,
	JSON,
	CSV,
	PERF_FIELDS, /* -x */
	PERF_JSON /* -j */
};

/* The argument of one -e, -g or -M. */
struct choice {
	char option;
	const char *names;
};

struct request {
	struct choice *choices;
	int choice_count;
	int detail; /* how often -d was given */
	int topdown_level; /* of --topdown and --td-level; 0 without them */
	bool no_events;
	unsigned int modes; /* PMUCTR_EVENT_*, for events that name none */

	/* With pids, tids or cpus, a command only says how long to count them. */
	char **command;
	struct numbers pids;
	struct numbers tids;
	struct numbers cpus;
	struct numbers pinned;
	bool no_inherit;
	/* In place of a target: parts of the kernel, whoever runs them. */
	bool kernel_regions;
	int function_count;
	char **functions;

	char *before_run; /* shell commands, or NULL */
	char *after_run;
	bool sync;
	int repeats;
	bool exact;
	long delay_ms;
	long timeout_ms;
	long interval_ms;
	long interval_count;

	enum breakdown breakdown;
	enum format format;
	const char *separator;
	bool plain_numbers;
	bool verbose;
	bool quiet;
	const char *output;
	int log_fd; /* where the report goes if there is no output */
	bool append;
};

static inline bool attaches(const struct request *request)
{
	return request->pids.count || request->tids.count;
}

static inline bool counts_command(const struct request *request)
{
	return !attaches(request) && !request->cpus.count;
}

static inline bool in_perf_format(const struct request *request)
{
	return request->format == PERF_FIELDS || request->format == PERF_JSON;
}

/* Counts, reports and returns the exit status. */
int run_request(const struct request *request);

#endif
