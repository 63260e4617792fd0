/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_NOTES_H
#define PMUCTR_NOTES_H

#include <linux/sched.h>

struct pmuctr_recorder;

int pmuctr_notes_init(void);

/* For each recording. These patch the kernel: do not hold pmuctr_lock. */
int pmuctr_notes_get(void);
void pmuctr_notes_put(struct pmuctr_recorder *recorder);

/* From now on it is told of all tasks. */
void pmuctr_notes_widen(struct pmuctr_recorder *recorder);

/* Calls @fn, with preemption off, for each recorder that is told of @task. */
typedef void pmuctr_recorder_fn(struct pmuctr_recorder *recorder,
				void *argument);
void pmuctr_tell_recorders(struct task_struct *task, pmuctr_recorder_fn *fn,
			   void *argument);

extern unsigned int pmuctr_recordings;

/* For the task hooks. The running task is the one that forks, execs or exits. */
pmuctr_recorder_fn pmuctr_note_fork; /* its argument is the child */
pmuctr_recorder_fn pmuctr_note_exec;
pmuctr_recorder_fn pmuctr_note_exit;

static inline void pmuctr_note(pmuctr_recorder_fn *fn, void *argument)
{
	if (unlikely(READ_ONCE(pmuctr_recordings)))
		pmuctr_tell_recorders(current, fn, argument);
}

#endif
