/* SPDX-License-Identifier: BSD-3-Clause */
/* The signals that end a measurement, and that the command is to get once. */
#ifndef TOOLS_RUN_SIGNALS_H
#define TOOLS_RUN_SIGNALS_H

#include <sys/types.h>

/*
 * From now on those signals and SIGCHLD only make the returned descriptor
 * readable. Call it before any thread exists.
 */
int hold_signals(void);

/* For a child: puts back what we were started with. */
void restore_signals(void);

/*
 * Takes the signals that have come, and sees that @command, unless it is 0, has
 * them too. Returns the last that asks us to stop, or 0.
 */
int take_signals(pid_t command);

/* If the terminal sent a signal that killed the command, dies of it too. */
void follow_child_in_death(int status);

#endif
