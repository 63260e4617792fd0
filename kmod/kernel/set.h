/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel set is a session without a process, with a context for each target. */
#ifndef PMUCTR_KERNEL_SET_H
#define PMUCTR_KERNEL_SET_H

#include <linux/mm.h> /* kvzalloc(), before 5.16 */
#include <linux/pmuctr_kernel.h>

#include "context.h"

/* In a mirror's sequence. The first goes with a bit for every event. */
#define MIRROR_RESTING BIT(PMUCTR_KERNEL_MAX_EVENTS)
#define MIRROR_FLAGS (2 * MIRROR_RESTING - 1)

/* One context of a set, and its counts for readers while its slot is halted. */
struct pmuctr_seat {
	struct pmuctr_context *context;
	unsigned int sequence; /* odd while the counts are stale */
	bool is_short;
	u64 count[PMUCTR_KERNEL_MAX_EVENTS];
};

struct pmuctr_set {
	struct pmuctr_kernel_set public;
	struct pmuctr_session *session;
	struct module *owner;
	struct list_head link;
	unsigned int event_count;
	u8 everywhere; /* the events that may rest on no CPU, one bit each */
	bool of_task;
	struct pmuctr_seat seats[]; /* the task's, or one for each CPU number */
};

static inline struct pmuctr_set *
pmuctr_set_of(const struct pmuctr_kernel_set *public)
{
	return container_of(public, struct pmuctr_set, public);
}

/* Events that have their counters. */
struct pmuctr_placement {
	struct pmuctr_event events[PMUCTR_KERNEL_MAX_EVENTS];
	unsigned int count;
	u8 everywhere;
	/* Results of an opening, as in &struct pmuctr_config. */
	u64 taken;
	u32 refused;
};

/* place.c: fills @placement, and leaves the counters of its @taken alone. */
int pmuctr_place(struct pmuctr_placement *placement,
		 const struct pmuctr_kernel_event *events, unsigned int count);

/* set.c. @task is NULL for each CPU. */
struct pmuctr_kernel_set *pmuctr_set_open(struct module *owner,
					  struct task_struct *task,
					  struct pmuctr_placement *placement);

#endif
