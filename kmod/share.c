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

static void sweep(struct work_struct *work);

/* All under pmuctr_lock. */
static LIST_HEAD(users);
static u64 held_on_cpus;
static unsigned int secrets;
static bool claimed_lately;
static unsigned int sweeps_since_loss;
static DECLARE_DELAYED_WORK(sweeper, sweep);

static void recount_cpu_holders(u64 before, u64 after)
{
	static unsigned int holders[PMUCTR_MAX_COUNTERS];
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, before & ~after)
		if (!--holders[counter])
			held_on_cpus &= ~BIT_ULL(counter);
	for_each_counter(counter, left, after & ~before)
		holders[counter]++;
	held_on_cpus |= after;
}

static void set_claim(struct pmuctr_context *context,
		      const struct pmuctr_claim *claim)
{
	struct pmuctr_claim *old = &context->share.claim;

	if (!context->root.task)
		recount_cpu_holders(old->counters, claim->counters);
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
	/* A hint must not keep access to counters that are now perf_event's. */
	bool overdue = sweeps_since_loss * SWEEP_INTERVAL > READER_PATIENCE;

	slot->readable_kinds = 0;
	if (overdue || !READ_ONCE(slot->context->hint->reading))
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

/* Tells which of a rival's counters stand in the way of @wanted. */
typedef u64 judge(struct pmuctr_context *rival, u64 wanted);

static u64 all_held(struct pmuctr_context *rival, u64 wanted)
{
	return rival->share.claim.counters;
}

static u64 held_in_earnest(struct pmuctr_context *rival, u64 wanted)
{
	if (unwanted(rival) || !atomic_read(&rival->live_slots))
		return 0;
	return rival->share.claim.counters;
}

static u64 held_after_eviction(struct pmuctr_context *rival, u64 wanted)
{
	if (rival->share.claim.counters & wanted)
		evict(rival);
	return rival->share.claim.counters;
}

/* By the other contexts on the same target. */
static u64 held_beside(struct pmuctr_slot *slot, judge *held, u64 wanted)
{
	struct pmuctr_context *rivals[PMUCTR_SLOTS_PER_TARGET];
	struct pmuctr_slot *other;
	unsigned int count = 0;
	u64 counters = 0;

	/* Pairs with the release in pmuctr_slot_end(). */
	if (smp_load_acquire(&slot->state) == PMUCTR_SLOT_ENDED)
		return 0;

	/* pmuctr_lock keeps the contexts, though not their slots. */
	rcu_read_lock();
	for_each_slot_of(other, slot->target)
		if (other != slot && count < ARRAY_SIZE(rivals))
			rivals[count++] = other->context;
	rcu_read_unlock();

	while (count--)
		counters |= held(rivals[count], wanted);
	return counters;
}

static u64 held_by_others(struct pmuctr_context *context, judge *held,
			  u64 wanted)
{
	struct pmuctr_context *rival, *next;
	struct pmuctr_slot *slot;
	u64 counters = 0;

	for_each_slot_in(slot, context)
		counters |= held_beside(slot, held, wanted);
	if (context->root.task)
		return counters | held_on_cpus;

	list_for_each_entry_safe(rival, next, &users, share.link) {
		if (rival->root.task)
			counters |= held(rival, wanted);
		cond_resched();
	}
	return counters;
}

/* Evicts nobody for a claim that would fail all the same. */
static int make_room(struct pmuctr_context *context, u64 wanted, u64 *taken)
{
	if (!(wanted & ~context->share.claim.counters) ||
	    !(wanted & held_by_others(context, all_held, wanted)))
		return 0;
	*taken = held_by_others(context, held_in_earnest, wanted);
	if (!(wanted & *taken))
		*taken = held_by_others(context, held_after_eviction, wanted);
	return wanted & *taken ? -ENOSPC : 0;
}

/* User access opens every counter, so it cannot stand beside a secret one. */
static int revoke_all(void)
{
	unsigned long deadline = jiffies + READER_PATIENCE;

	for (;;) {
		struct pmuctr_context *context, *next, *stalled = NULL;

		list_for_each_entry_safe(context, next, &users, share.link) {
			try_revoke(context);
			if (context->share.granted)
				stalled = context;
			cond_resched();
		}
		if (!stalled)
			break;
		if (time_after(jiffies, deadline)) {
			pr_info_ratelimited(
				"thread %d is stalled in a read of the counters: continue or end it\n",
				pid_nr(stalled->root.pid));
			return -EAGAIN;
		}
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
		return pmuctr_lease_lost() ? -EBUSY : 0;
	sweeps_since_loss = 0;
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

	error = make_room(context, claim->counters, taken) ?: join_users();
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

static void sweep_context(struct pmuctr_context *context, bool lease_lost)
{
	if (lease_lost && context->share.counting)
		context->share.cut_off = true;
	/* A child may keep the descriptor open, but can never use it. */
	if (lease_lost || !atomic_read(&context->session->mm->mm_users))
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
	bool lease_lost;

	down_write(&pmuctr_lock);
	lease_lost = pmuctr_lease_lost();
	sweeps_since_loss = lease_lost ? sweeps_since_loss + 1 : 0;
	list_for_each_entry_safe(context, next, &users, share.link) {
		sweep_context(context, lease_lost);
		cond_resched();
	}
	/* Taking the lease is slow, so it outlasts a short pause. */
	if (!claimed_lately || lease_lost)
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
