/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A signal does not say whether it was sent to us alone, or to our process
 * group or batch job, and so to the command too. The witness tells: it is an
 * idle process beside the command, which dies of any such signal.
 */
#ifndef TOOLS_RUN_WITNESS_H
#define TOOLS_RUN_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

/* Starts one, unless there is one. Where that fails, it has had no signal. */
void summon_witness(void);
void dismiss_witness(void);

/* For each child that is reaped. */
void note_death(pid_t pid, int ending);

/* Whether it has just had this signal, or gets it within a moment. */
bool witness_had(int number);

#endif
