/* SPDX-License-Identifier: BSD-3-Clause */
/* The command's process, and the signals that end a measurement. */
#ifndef TOOLS_STAT_CHILD_H
#define TOOLS_STAT_CHILD_H

#include <sys/types.h>

#include "pmuctr/stat/request.h"

struct child {
	pid_t pid;
	int channel;
};

/*
 * From now on SIGINT, SIGQUIT and SIGTERM only make the returned descriptor
 * readable. Call it before any thread exists.
 */
int hold_signals(void);

/*
 * Takes a signal from that descriptor, and sees that the child, if there is
 * one, has it too. Returns false for one that is to be ignored.
 */
bool take_signal(int signals, const struct child *child);

/* If the terminal sent a signal that killed the command, dies of it too. */
void follow_child_in_death(int status);

/* Forks and pins a child, which waits; it exits if we do. */
struct child prepare_child(const struct request *request);

/* Lets it execute the command, and exits if it cannot. */
void release_child(const struct request *request, const struct child *child);

/* Waits for it, and returns its status as a shell gives it. */
int reap_child(const struct child *child);

#endif
