/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_MAPPINGS_H
#define PMUCTR_MAPPINGS_H

#include "notes.h"

struct pmuctr_backlog;

struct pmuctr_range {
	unsigned long start, end;
};

/* Tells what is executable in a range of the running task's memory. */
pmuctr_recorder_fn pmuctr_note_mappings;
/* The probe of sys_exit. */
void pmuctr_on_system_call(void *unused, struct pt_regs *regs, long result);

struct pmuctr_backlog *pmuctr_backlog_create(struct pmuctr_recorder *recorder);
/* These wait until it is in the rings, and so for others' mmap_lock. */
void pmuctr_backlog_flush(struct pmuctr_backlog *backlog);
void pmuctr_backlog_destroy(struct pmuctr_backlog *backlog);

#endif
