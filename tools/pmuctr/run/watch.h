/* SPDX-License-Identifier: BSD-3-Clause */
/* Waiting for the end of a run: of the command or, without one, of the tasks. */
#ifndef TOOLS_RUN_WATCH_H
#define TOOLS_RUN_WATCH_H

#include "pmuctr/run/child.h"

struct watch {
	int signal; /* the last that asked us to stop, or 0 */
	/* The signals, the input, then a pidfd for each task; -1 where there is none. */
	struct pollfd *waits;
	const struct numbers *tasks;
};

/* Dies if one of the processes, or else of the threads, does not exist. */
void prepare_watch(const struct numbers *pids, const struct numbers *tids,
		   int signals, struct watch *watch);

/* From now on, a wait also ends when @descriptor is readable; -1 undoes that. */
void watch_input(struct watch *watch, int descriptor);

/*
 * Returns true at @deadline, by seconds_now(), or false at the end of the run.
 * @child may be NULL. One that survives a signal is waited for.
 */
bool wait_until(struct watch *watch, struct child *child, double deadline);

#endif
