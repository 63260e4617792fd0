/* SPDX-License-Identifier: BSD-3-Clause */
/* The command's process. */
#ifndef TOOLS_RUN_CHILD_H
#define TOOLS_RUN_CHILD_H

#include <sys/resource.h>
#include <sys/types.h>

#include "pmuctr/system.h"

/* The command's own status is passed on, so ours are those of env(1). */
#define STATUS_FAILED 125
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNALLED 128

struct child {
	char **command;
	pid_t pid; /* 0 once it is reaped, which fills the last two */
	int channel;
	int ending; /* as waitpid() gives it */
	struct rusage usage;
};

/* Forks a child, which waits, and exits if we do. @pinned may be empty. */
struct child prepare_child(char **command, const struct numbers *pinned);

/* Lets it execute the command, and exits if it cannot. */
void release_child(struct child *child);

/* Has it exit instead. */
void abandon_child(struct child *child);

/* Reaps what has ended; as a container's first process, orphans too. */
void reap_children(struct child *child);

/* A status of waitpid() as a shell gives it. */
int shell_status(int ending);

#endif
