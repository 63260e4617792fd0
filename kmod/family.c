// SPDX-License-Identifier: GPL-2.0
/* Inheritance: a slot for each new task, and the counts of those that left. */
#include <linux/memcontrol.h>
#include <linux/slab.h>

#include "access.h"
#include "compat/irq_work.h"
#include "compat/mm.h"
#include "family.h"
#include "kvm.h"
#include "sample.h"
#include "work.h"

/* The fork probe cannot wait for memory; on PREEMPT_RT it cannot even ask. */
#define SPARES (IS_ENABLED(CONFIG_PREEMPT_RT) ? 64 : 16)

struct pmuctr_slot *pmuctr_family_next(struct pmuctr_family *family,
				       struct pmuctr_slot *slot)
{
	struct list_head *link = slot == &family->context->root ?
					 &family->children :
					 &slot->family_link;

	cond_resched();
	raw_spin_lock_irq(&family->lock);
	link = link->next;
	raw_spin_unlock_irq(&family->lock);
	if (link == &family->children)
		return NULL;
	return list_entry(link, struct pmuctr_slot, family_link);
}

static bool add_spares(struct pmuctr_family *family)
{
	while (READ_ONCE(family->spare_count) < SPARES) {
		struct pmuctr_slot *slot =
			kzalloc(sizeof(*slot), GFP_KERNEL_ACCOUNT);

		if (!slot)
			return false;
		raw_spin_lock_irq(&family->lock);
		list_add(&slot->family_link, &family->spares);
		WRITE_ONCE(family->spare_count, family->spare_count + 1);
		raw_spin_unlock_irq(&family->lock);
	}
	return true;
}

static struct pmuctr_slot *take_spare(struct pmuctr_family *family)
{
	struct pmuctr_slot *slot;

	raw_spin_lock(&family->lock);
	slot = list_first_entry_or_null(&family->spares, struct pmuctr_slot,
					family_link);
	if (slot) {
		list_del(&slot->family_link);
		WRITE_ONCE(family->spare_count, family->spare_count - 1);
	}
	raw_spin_unlock(&family->lock);
	return slot;
}

static void free_child(struct pmuctr_family *family, struct pmuctr_slot *slot)
{
	raw_spin_lock_irq(&family->lock);
	list_del(&slot->family_link);
	raw_spin_unlock_irq(&family->lock);
	pmuctr_account_refund(family->context->session->account, 1);
	pmuctr_slot_put(slot);
	kfree_rcu(slot, rcu);
}

/* Only those that ended: a user may keep thousands alive and fork in a loop. */
static void bury_children(struct pmuctr_family *family)
{
	struct llist_node *ended = llist_del_all(&family->ended);
	struct pmuctr_context *context = family->context;
	struct pmuctr_slot *slot, *next;

	if (!ended)
		return;
	mutex_lock(&context->mutex);
	llist_for_each_entry_safe(slot, next, ended, ended_link) {
		pmuctr_slot_look(slot, pmuctr_slot_sum, &family->departed);
		free_child(family, slot);
		cond_resched();
	}
	mutex_unlock(&context->mutex);
}

static void tend(struct work_struct *work)
{
	struct pmuctr_family *family =
		container_of(work, struct pmuctr_family, tend);
	struct mem_cgroup *previous = set_active_memcg(family->payer);

	add_spares(family);
	set_active_memcg(previous);

	bury_children(family);
}

static void kick(struct irq_work *work)
{
	struct pmuctr_family *family =
		container_of(work, struct pmuctr_family, kick);

	raw_spin_lock(&family->kick_lock);
	if (!family->dissolved)
		queue_work(pmuctr_workqueue, &family->tend);
	raw_spin_unlock(&family->kick_lock);
}

struct birth {
	struct task_struct *task;
	struct pmuctr_slot *fresh; /* for when no spare is left */
};

static void take_after(struct pmuctr_slot *child,
		       const struct pmuctr_slot *parent)
{
	unsigned int i;

	child->manner = parent->manner;
	child->schedule = parent->schedule;
	if (child->schedule) {
		pmuctr_turns_begin_anywhere(child);
	} else {
		child->event_count = parent->event_count;
		child->events_end = &child->events[child->event_count];
		for (i = 0; i < parent->event_count; i++)
			child->events[i].setting = parent->events[i].setting;
		/* KVM starts threads of its own between two entries. */
		if (parent->in_guest)
			pmuctr_unfilter_guest(child, parent);
		if (child->manner.records)
			pmuctr_sample_inherit(child);
	}
	child->generation = parent->generation;
	/* A new task's software counts are zero, so there is none to take off. */
	child->state = parent->state;
}

/* A change to the parent's slot comes wholly before or wholly after this. */
static void give_birth(struct pmuctr_slot *parent, void *argument)
{
	struct pmuctr_context *context = parent->context;
	struct pmuctr_family *family = context->family;
	struct birth *birth = argument;
	struct pmuctr_slot *child = NULL;
	bool refused;

	if (parent->state == PMUCTR_SLOT_ENDED)
		return;
	pmuctr_family_needs_tending(family);

	if (pmuctr_account_charge(context->session->account, 1)) {
		child = take_spare(family);
		if (!child)
			swap(child, birth->fresh);
		if (!child)
			pmuctr_account_refund(context->session->account, 1);
	}
	if (!child) {
		atomic_or(PMUCTR_STATUS_MISSED, &context->mishaps);
		return;
	}

	pmuctr_slot_init(child, context, birth->task, 0);
	take_after(child, parent);
	refused = pmuctr_slot_insert(child);
	if (refused) {
		child->state = PMUCTR_SLOT_ENDED;
		atomic_or(PMUCTR_STATUS_MISSED, &context->mishaps);
	}
	raw_spin_lock(&family->lock);
	list_add_tail(&child->family_link, &family->children);
	raw_spin_unlock(&family->lock);
	if (refused)
		pmuctr_family_child_ended(family, child);
}

void pmuctr_family_adopt(struct pmuctr_slot *parent, struct task_struct *task)
{
	struct birth birth = { .task = task };

	if (!IS_ENABLED(CONFIG_PREEMPT_RT) &&
	    !READ_ONCE(parent->context->family->spare_count))
		birth.fresh =
			kzalloc(sizeof(*birth.fresh),
				GFP_NOWAIT | __GFP_ACCOUNT | __GFP_NOWARN);
	pmuctr_slot_look(parent, give_birth, &birth);
	kfree(birth.fresh);
}

int pmuctr_family_create(struct pmuctr_context *context)
{
	struct pmuctr_account *account = context->session->account;
	struct pmuctr_family *family;

	if (!pmuctr_account_charge(account, SPARES))
		return -EUSERS;
	family = kzalloc(sizeof(*family), GFP_KERNEL_ACCOUNT);
	if (!family) {
		pmuctr_account_refund(account, SPARES);
		return -ENOMEM;
	}
	family->context = context;
	family->payer = get_mem_cgroup_from_mm(context->session->mm);
	raw_spin_lock_init(&family->lock);
	INIT_LIST_HEAD(&family->children);
	INIT_LIST_HEAD(&family->spares);
	raw_spin_lock_init(&family->kick_lock);
	/* On PREEMPT_RT any other kind would wait behind a real-time task. */
	family->kick = IRQ_WORK_INIT_HARD(kick);
	INIT_WORK(&family->tend, tend);

	if (!add_spares(family)) {
		pmuctr_family_destroy(family);
		return -ENOMEM;
	}
	context->family = family;
	return 0;
}

void pmuctr_family_destroy(struct pmuctr_family *family)
{
	struct pmuctr_slot *slot, *next;

	/* The sync may miss a kick that runs on two CPUs; RCU keeps us for it. */
	raw_spin_lock_irq(&family->kick_lock);
	family->dissolved = true;
	raw_spin_unlock_irq(&family->kick_lock);
	irq_work_sync(&family->kick);
	cancel_work_sync(&family->tend);
	list_for_each_entry_safe(slot, next, &family->children, family_link) {
		free_child(family, slot);
		cond_resched();
	}
	list_for_each_entry_safe(slot, next, &family->spares, family_link)
		kfree(slot);
	pmuctr_account_refund(family->context->session->account, SPARES);
	mem_cgroup_put(family->payer);
	kfree_rcu(family, rcu);
}
