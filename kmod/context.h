/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Locks, outermost first (docs/security.md has the reasons):
 *
 *   task's exec_update_lock; or the surveys' lock, then the kernel sets'
 *     the user's gate
 *       the lease's lock, the task hooks' lock; either, or
 *       pmuctr_lock		read: contexts stay; write: shares may grow
 *         context->mutex	its configuration, and its list of children
 *           CPU hotplug, the shares' lock
 *             runqueue, or a task's siglock (fault.c)
 *               slot->lock
 *                 the slot table's lock, family->lock, a ledger's, a timer's
 *
 * None is taken under mmap_lock or around it, or held while user memory is touched.
 */
#ifndef PMUCTR_CONTEXT_H
#define PMUCTR_CONTEXT_H

#include <linux/mutex.h>
#include <linux/rwsem.h>

#include "alarm.h"
#include "load.h"
#include "overflow.h"
#include "share.h"

/* One open of the device, or one kernel set. */
struct pmuctr_session {
	struct pmuctr_set *set; /* if so, it has no mm, process or files */
	struct pmuctr_survey *survey; /* its latest, or NULL */
	struct mm_struct *mm;
	u64 number; /* never 0, and never used again */
	struct pid *process;
	const void *files; /* the opener's table; only compared */
	struct pmuctr_account *account;
	struct pmuctr_recorder *recorder; /* see pmuctr_recorder_of() */
	struct list_head contexts; /* under pmuctr_lock */
	unsigned int energy_holds;
	bool hooked; /* it keeps the task hooks on */
	bool closed;
};

/* Freed by RCU, as the probes reach it through its slots. */
struct pmuctr_context {
	struct pmuctr_session *session;
	struct pmuctr_family *family; /* NULL unless it inherits */
	struct pmuctr_recorder
		*recorder; /* the session's, once it has recorded */
	struct pmuctr_hint *hint; /* the user's memory: read, never trusted */
	struct mutex mutex; /* see above */
	struct pmuctr_share share;
	u32 id;
	u32 generation;
	unsigned int charge; /* to the account, for the root slot and the hint */
	bool keep_tasks;
	bool has_counted_kernel;
	atomic_t live_slots;
	atomic_t mishaps; /* PMUCTR_STATUS_REVOKED and _MISSED */
	struct list_head session_link;
	struct rcu_head rcu;
	struct pmuctr_slot root;
	struct pmuctr_alarm alarm;
	struct pmuctr_overflows overflows[PMUCTR_MAX_EVENTS];
};

extern struct rw_semaphore pmuctr_lock;

/* context.c: lifetime. */
struct pmuctr_session *pmuctr_session_create(void);
/* NULL for lack of memory. */
struct pmuctr_session *pmuctr_session_of_kernel(struct pmuctr_set *set);
void pmuctr_session_destroy(struct pmuctr_session *session);
void pmuctr_session_mark_closed(struct pmuctr_session *session);
int pmuctr_context_open(struct pmuctr_session *session,
			struct pmuctr_open *request);
/* For such a session: on @task, or without one on @cpu, online or not. */
struct pmuctr_context *pmuctr_context_of_kernel(struct pmuctr_session *session,
						struct task_struct *task,
						int cpu);
int pmuctr_context_close(struct pmuctr_session *session, u32 id);
/* Under pmuctr_lock. */
struct pmuctr_context *pmuctr_context_find(struct pmuctr_session *session,
					   u32 id);
/* Takes no lock that sleeps. Returns a reference. */
struct page *pmuctr_context_page(struct pmuctr_session *session,
				 unsigned long id);

/* count.c: use. */

/* It takes the program's schedule, and leaves the former one there to be freed. */
int pmuctr_context_configure(struct pmuctr_session *session,
			     struct pmuctr_config *config,
			     struct pmuctr_program *program);
int pmuctr_context_pace(struct pmuctr_session *session,
			const struct pmuctr_pace *pace);

struct pmuctr_reading {
	struct pmuctr_counts *counts; /* added to; NULL only with @stop */
	u64 *ledger; /* NULL, or filled */
	u32 ledger_length;
	u32 task;
	bool stop;
};

int pmuctr_context_read(struct pmuctr_session *session, u32 id,
			struct pmuctr_reading *reading);

#endif
