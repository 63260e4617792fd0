// SPDX-License-Identifier: GPL-2.0
/* Sharing the machine: counters, user access, and the lease on the PMU. */
#include <linux/delay.h>
#include <linux/workqueue.h>

#include "context.h"
#include "family.h"
#include "share.h"

#define SWEEP_INTERVAL (HZ / 4)
/* Long enough for a thread that was preempted in mid-read to run again. */
#define READER_PATIENCE (HZ / 2)

/* The counters that one class of contexts holds. */
struct holders {
	u64 counters;
	unsigned int count[PMUCTR_MAX_COUNTERS];
};

static void sweep(struct work_struct *work);

/* All under pmuctr_lock. */
static LIST_HEAD(users);
static struct holders on_tasks, on_cpus;
static unsigned int secrets;
static bool claimed_lately;
static DECLARE_DELAYED_WORK(sweeper, sweep);

static void set_claim(struct pmuctr_context *context,
		      const struct pmuctr_claim *claim)
{
	struct holders *holders = context->root.task ? &on_tasks : &on_cpus;
	struct pmuctr_claim *old = &context->share.claim;
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, old->counters & ~claim->counters)
		if (!--holders->count[counter])
			holders->counters &= ~BIT_ULL(counter);
	for_each_counter(counter, left, claim->counters & ~old->counters)
		holders->count[counter]++;
	holders->counters |= claim->counters;
	secrets += claim->secret - old->secret;
	*old = *claim;
}

static void drop_grant(struct pmuctr_context *context)
{
	if (context->share.granted && pmuctr_pmu.revoke)
		pmuctr_pmu.revoke(context->session->mm);
	context->share.granted = false;
}

void pmuctr_share_yield(struct pmuctr_context *context)
{
	static const struct pmuctr_claim nothing;

	set_claim(context, &nothing);
	context->share.counting = false;
	if (!context->share.granted)
		list_del_init(&context->share.link);
}

void pmuctr_share_leave(struct pmuctr_context *context)
{
	drop_grant(context);
	pmuctr_share_yield(context);
}

/* The thread is not executing, so its hint cannot change under us. */
static void close_page(struct pmuctr_slot *slot, void *unused)
{
	slot->readable_kinds = 0;
	if (!READ_ONCE(slot->context->hint->reading))
		slot->user_access = false;
}

static void try_revoke(struct pmuctr_context *context)
{
	if (!context->share.granted)
		return;
	pmuctr_slot_change(&context->root, close_page, NULL);
	if (READ_ONCE(context->root.user_access))
		return;
	drop_grant(context);
	if (!context->share.counting)
		list_del_init(&context->share.link);
}

static bool unwanted(const struct pmuctr_context *context)
{
	return context->share.claim.user_read &&
	       !(READ_ONCE(context->hint->epoch) & 1);
}

static void stop_if_unwanted(struct pmuctr_slot *slot, void *argument)
{
	bool *parked = argument;

	*parked = unwanted(slot->context) &&
		  !READ_ONCE(slot->context->hint->reading);
	if (*parked)
		pmuctr_slot_stop(slot, NULL);
}

/* Takes back what a context has no use for, without its mutex. */
static void evict(struct pmuctr_context *context)
{
	bool parked = false;

	if (!atomic_read(&context->live_slots)) {
		pmuctr_share_leave(context);
		return;
	}
	if (unwanted(context))
		pmuctr_slot_change(&context->root, stop_if_unwanted, &parked);
	if (parked)
		pmuctr_share_yield(context);
}

/* The counters of the other contexts on the same target. */
static u64 held_beside(struct pmuctr_slot *slot, bool evicting)
{
	struct pmuctr_context *neighbours[PMUCTR_SLOTS_PER_TARGET];
	struct pmuctr_slot *other;
	unsigned int count = 0;
	u64 counters = 0;

	/* Pairs with the release in pmuctr_slot_end(). */
	if (smp_load_acquire(&slot->state) == PMUCTR_SLOT_ENDED)
		return 0;

	/* pmuctr_lock keeps the contexts, though not their slots. */
	rcu_read_lock();
	for_each_slot_of(other, slot->target)
		if (other != slot && count < ARRAY_SIZE(neighbours))
			neighbours[count++] = other->context;
	rcu_read_unlock();

	while (count--) {
		if (evicting)
			evict(neighbours[count]);
		counters |= neighbours[count]->share.claim.counters;
	}
	return counters;
}

static u64 held_by_others(struct pmuctr_context *context, bool evicting)
{
	struct pmuctr_context *other, *next;
	struct pmuctr_slot *slot;
	u64 counters = 0;

	if (evicting && !context->root.task) {
		list_for_each_entry_safe(other, next, &users, share.link) {
			evict(other);
			cond_resched();
		}
	}
	for_each_slot_in(slot, context)
		counters |= held_beside(slot, evicting);
	return counters | (context->root.task ? on_cpus : on_tasks).counters;
}

/* User access opens every counter, so it cannot stand beside a secret one. */
static int revoke_all(void)
{
	unsigned long deadline = jiffies + READER_PATIENCE;

	for (;;) {
		struct pmuctr_context *context, *next;
		bool stalled = false;

		list_for_each_entry_safe(context, next, &users, share.link) {
			try_revoke(context);
			stalled |= context->share.granted;
			cond_resched();
		}
		if (!stalled)
			break;
		if (time_after(jiffies, deadline))
			return -EAGAIN;
		fsleep(USEC_PER_MSEC);
	}
	if (pmuctr_pmu.revoke_strays)
		pmuctr_pmu.revoke_strays();
	return 0;
}

static bool lacks_grant(const struct pmuctr_context *context,
			const struct pmuctr_claim *claim)
{
	return claim->user_read && !secrets && !context->share.granted;
}

bool pmuctr_share_holds(const struct pmuctr_context *context,
			const struct pmuctr_claim *claim)
{
	const struct pmuctr_claim *held = &context->share.claim;

	return context->share.counting && held->counters == claim->counters &&
	       held->secret == claim->secret &&
	       held->user_read == claim->user_read &&
	       !lacks_grant(context, claim);
}

static int join_users(void)
{
	int error;

	claimed_lately = true;
	if (pmuctr_leased())
		return 0;
	error = pmuctr_lease_take();
	if (!error)
		mod_delayed_work(pmuctr_workqueue, &sweeper, SWEEP_INTERVAL);
	return error;
}

int pmuctr_share_claim(struct pmuctr_context *context,
		       const struct pmuctr_claim *claim, u64 *taken)
{
	struct pmuctr_share *share = &context->share;
	int error;

	if (claim->counters & ~share->claim.counters &&
	    claim->counters & held_by_others(context, false)) {
		*taken = held_by_others(context, true);
		if (claim->counters & *taken)
			return -ENOSPC;
	}

	error = join_users();
	if (!error && claim->secret && !secrets)
		error = revoke_all();
	if (error)
		return error;

	set_claim(context, claim);
	share->counting = true;
	if (list_empty(&share->link))
		list_add(&share->link, &users);
	if (lacks_grant(context, claim))
		share->granted = !pmuctr_pmu.grant ||
				 pmuctr_pmu.grant(context->session->mm);
	return 0;
}

void pmuctr_share_settle(void)
{
	if (list_empty(&users))
		pmuctr_lease_return();
}

static bool idle_since_last_sweep(struct pmuctr_context *context)
{
	u32 last = context->share.last_epoch;

	if (!context->hint)
		return false;
	context->share.last_epoch = READ_ONCE(context->hint->epoch);
	return context->share.last_epoch == last;
}

static void sweep_context(struct pmuctr_context *context)
{
	/* A child may keep the descriptor open, but can never use it. */
	if (!atomic_read(&context->session->mm->mm_users))
		pmuctr_context_halt(context);
	if (idle_since_last_sweep(context) ||
	    !atomic_read(&context->live_slots))
		evict(context);
	if (!context->share.counting)
		try_revoke(context);
}

/* Runs for as long as the lease lasts. */
static void sweep(struct work_struct *work)
{
	struct pmuctr_context *context, *next;

	down_write(&pmuctr_lock);
	list_for_each_entry_safe(context, next, &users, share.link) {
		sweep_context(context);
		cond_resched();
	}
	/* Taking the lease is slow, so it outlasts a short pause. */
	if (!claimed_lately)
		pmuctr_share_settle();
	claimed_lately = false;
	if (pmuctr_leased())
		queue_delayed_work(pmuctr_workqueue, &sweeper, SWEEP_INTERVAL);
	up_write(&pmuctr_lock);
}

void pmuctr_share_exit(void)
{
	cancel_delayed_work_sync(&sweeper);
}
