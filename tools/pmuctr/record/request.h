/* SPDX-License-Identifier: BSD-3-Clause */
/* What the command line of 'pmuctr record' asks for. */
#ifndef TOOLS_RECORD_REQUEST_H
#define TOOLS_RECORD_REQUEST_H

#include <stdint.h>

#include "pmuctr/run/child.h"

enum call_graph {
	NO_CALLERS,
	BY_FRAME_POINTERS,
	BY_UNWINDING
};

struct record_request {
	const char **event_lists;
	int event_list_count;
	unsigned int modes; /* PMUCTR_EVENT_*, for events that name none */
	uint64_t period; /* one of these two is 0 */
	uint32_t frequency;
	enum call_graph call_graph;
	uint32_t stack_size;
	uint32_t ring_size; /* 0 to leave it to us */

	/* With pids, tids or cpus, a command only says how long to record them. */
	char **command;
	struct numbers pids;
	struct numbers tids;
	struct numbers cpus;
	bool no_inherit;

	const char *output;
	bool quiet;
	char **arguments; /* all of ours, from the word "record" on */
};

static inline bool records_command(const struct record_request *request)
{
	return !request->pids.count && !request->tids.count &&
	       !request->cpus.count;
}

/* Records, and returns the exit status. */
int run_recording(const struct record_request *request);

#endif
