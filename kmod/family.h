/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_FAMILY_H
#define PMUCTR_FAMILY_H

#include <linux/irq_work.h>

#include "context.h"

/* The descendants of the task of an inheriting context. */
struct pmuctr_family {
	struct pmuctr_context *context;
	struct mem_cgroup *payer; /* the opener's, which may exit before us */

	/* Fork appends to the children; taking one out also needs the mutex. */
	raw_spinlock_t lock;
	struct list_head children;
	struct list_head spares;
	unsigned int spare_count;

	struct llist_head ended; /* children that wait to be buried */
	struct pmuctr_counts departed; /* under the context's mutex */
	struct irq_work kick;
	raw_spinlock_t kick_lock; /* outside the runqueue's, unlike the other */
	bool dissolved; /* under kick_lock: no more work is queued */
	struct work_struct tend;
	struct rcu_head rcu;
};

int pmuctr_family_create(struct pmuctr_context *context);
/* After every slot has ended. */
void pmuctr_family_destroy(struct pmuctr_family *family);

/* In the fork probe, within an RCU read section. */
void pmuctr_family_adopt(struct pmuctr_slot *parent, struct task_struct *task);

/* Callers hold a slot's lock, which nests inside the runqueue's: no wake-up. */
static inline void pmuctr_family_needs_tending(struct pmuctr_family *family)
{
	irq_work_queue(&family->kick);
}

/* Once for each child, with its lock or its parent's held. */
static inline void pmuctr_family_child_ended(struct pmuctr_family *family,
					     struct pmuctr_slot *child)
{
	if (family->context->keep_tasks)
		return;
	llist_add(&child->ended_link, &family->ended);
	pmuctr_family_needs_tending(family);
}

struct pmuctr_slot *pmuctr_family_next(struct pmuctr_family *family,
				       struct pmuctr_slot *slot);

/*
 * With the context's mutex held; may sleep. It also meets the children that are
 * born meanwhile to a task that it has not yet passed.
 */
#define for_each_slot_in(slot, context)                                   \
	for (slot = &(context)->root; slot;                               \
	     slot = (context)->family ?                                   \
			    pmuctr_family_next((context)->family, slot) : \
			    NULL)

#endif
