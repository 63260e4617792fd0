// SPDX-License-Identifier: GPL-2.0
/* Sharing the PMU among contexts: its counters, and user access to them. */
#include <linux/delay.h>
#include <linux/mm_types.h>

#include "context.h"
#include "family.h"
#include "lease.h"
#include "share.h"
#include "work.h"

#define SWEEP_INTERVAL (HZ / 4)
/* Long enough for a thread that was preempted in mid-read to run again. */
#define READER_PATIENCE (HZ / 2)

static void sweep(struct work_struct *work);

/* Under the write side of pmuctr_lock, or the read side and this lock. */
static DEFINE_SPINLOCK(shares_lock);
static LIST_HEAD(users);
static u64 held_on_cpus;
static unsigned int secrets;

/* In a row, that wanted all user access ended. Under the write side. */
static unsigned int closing_sweeps;
/* Bids that wait to become secrets. New grants would make that endless. */
static atomic_t waiting_secrets;
static atomic_t claimed_lately;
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
	WRITE_ONCE(secrets, secrets + claim->secret - old->secret);
	*old = *claim;
}

static void drop_grant(struct pmuctr_context *context)
{
	if (context->share.granted && pmuctr_pmu.revoke)
		pmuctr_pmu.revoke(context->session->mm);
	context->share.granted = false;
}

static void leave_users_if_idle(struct pmuctr_share *share)
{
	if (share->counting || share->granted || list_empty(&share->link))
		return;
	list_del_init(&share->link);
	pmuctr_lease_drop();
}

/* Once the slots have stopped or ended. */
static void yield_counters(struct pmuctr_context *context)
{
	static const struct pmuctr_claim nothing;

	spin_lock(&shares_lock);
	set_claim(context, &nothing);
	context->share.counting = false;
	leave_users_if_idle(&context->share);
	spin_unlock(&shares_lock);
}

void pmuctr_share_stop(struct pmuctr_context *context)
{
	struct pmuctr_slot *slot;

	for_each_slot_in(slot, context)
		pmuctr_slot_change(slot, pmuctr_slot_stop, NULL);
	pmuctr_alarm_set(&context->alarm, 0);
	/* After the slots, so that it covers their counts. */
	if (context->share.counting && pmuctr_lease_lost())
		context->share.cut_off = true;
	yield_counters(context);
}

void pmuctr_share_leave(struct pmuctr_context *context)
{
	drop_grant(context);
	yield_counters(context);
}

/* The thread is not executing, so its hint cannot change under us. */
static void close_page(struct pmuctr_slot *slot, void *unused)
{
	/* A hint must not keep access to counters that are now another's. */
	bool overdue = closing_sweeps * SWEEP_INTERVAL > READER_PATIENCE;

	slot->readable_kinds = 0;
	if (overdue || !READ_ONCE(slot->context->hint->reading))
		slot->viewer = 0;
}

static void try_revoke(struct pmuctr_context *context)
{
	if (!context->share.granted)
		return;
	pmuctr_slot_change(&context->root, close_page, NULL);
	if (READ_ONCE(context->root.viewer))
		return;
	drop_grant(context);
	leave_users_if_idle(&context->share);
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
		yield_counters(context);
}

/* Tells which of a rival's counters stand in the way of @wanted. */
typedef u64 judge(struct pmuctr_context *rival, u64 wanted);

static u64 all_held(struct pmuctr_context *rival, u64 wanted)
{
	return rival->share.claim.counters;
}

static u64 used_in_earnest(struct pmuctr_context *rival, u64 wanted)
{
	if (unwanted(rival) || !atomic_read(&rival->live_slots))
		return 0;
	return rival->share.claim.counters | rival->share.claim.borrowed;
}

static u64 held_in_earnest(struct pmuctr_context *rival, u64 wanted)
{
	return used_in_earnest(rival, wanted) & rival->share.claim.counters;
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
	u64 counters = pmuctr_pmu.foreign;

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

/* A context that gives way is told of the others, but refused for none. */
static int borrow(struct pmuctr_context *context, u64 wanted, u64 *taken)
{
	if (wanted & held_by_others(context, all_held, wanted))
		held_by_others(context, held_after_eviction, wanted);
	*taken = held_by_others(context, used_in_earnest, wanted);
	return wanted & pmuctr_pmu.foreign ? -ENOSPC : 0;
}

/* User access opens every counter, so it cannot stand beside a secret one. */
static int revoke_all(struct pmuctr_bid *bid)
{
	struct pmuctr_context *context, *next;
	int error = 0;

	list_for_each_entry_safe(context, next, &users, share.link) {
		try_revoke(context);
		if (context->share.granted) {
			bid->stalled = pid_nr(context->root.pid);
			error = -EAGAIN;
		}
		cond_resched();
	}
	if (error && !bid->waiting) {
		bid->waiting = true;
		bid->deadline = jiffies + READER_PATIENCE;
		atomic_inc(&waiting_secrets);
	}
	if (!error && pmuctr_pmu.revoke_strays)
		pmuctr_pmu.revoke_strays();
	return error;
}

static bool lacks_grant(const struct pmuctr_context *context,
			const struct pmuctr_claim *claim)
{
	return claim->user_read && !context->share.granted &&
	       !READ_ONCE(secrets) && !atomic_read(&waiting_secrets);
}

bool pmuctr_share_holds(const struct pmuctr_context *context,
			const struct pmuctr_claim *claim)
{
	const struct pmuctr_claim *held = &context->share.claim;

	return context->share.counting && held->counters == claim->counters &&
	       !held->borrowed && !claim->borrowed &&
	       held->secret == claim->secret &&
	       held->user_read == claim->user_read &&
	       !lacks_grant(context, claim);
}

int pmuctr_bid_begin(struct pmuctr_bid *bid)
{
	int error;

	/* The sweep ends a lease that is of no more use. */
	if (unlikely(pmuctr_leased() && pmuctr_lease_is_spoilt()))
		flush_delayed_work(&sweeper);
	error = pmuctr_lease_hold();
	*bid = (struct pmuctr_bid){};
	if (error)
		return error;
	atomic_set(&claimed_lately, true);
	queue_delayed_work(pmuctr_workqueue, &sweeper, SWEEP_INTERVAL);
	return 0;
}

bool pmuctr_bid_wait(struct pmuctr_bid *bid)
{
	if (time_after(jiffies, bid->deadline)) {
		pr_info_ratelimited(
			"thread %d is stalled in a read of the counters: continue or end it\n",
			bid->stalled);
		return false;
	}
	fsleep(USEC_PER_MSEC);
	return true;
}

void pmuctr_bid_end(struct pmuctr_bid *bid)
{
	if (bid->waiting)
		atomic_dec(&waiting_secrets);
	pmuctr_lease_drop();
}

int pmuctr_share_claim(struct pmuctr_context *context,
		       const struct pmuctr_claim *claim, struct pmuctr_bid *bid)
{
	struct pmuctr_share *share = &context->share;
	int error;

	if (pmuctr_lease_lost())
		return -EBUSY;
	error = claim->borrowed ?
			borrow(context, claim->borrowed, &bid->taken) :
			make_room(context, claim->counters, &bid->taken);
	if (!error && claim->secret && !secrets)
		error = revoke_all(bid);
	if (error)
		return error;

	set_claim(context, claim);
	share->counting = true;
	if (list_empty(&share->link)) {
		list_add(&share->link, &users);
		pmuctr_lease_hold_again();
	}
	if (lacks_grant(context, claim)) {
		share->granted = !pmuctr_pmu.grant ||
				 pmuctr_pmu.grant(context->session->mm);
		if (share->granted)
			closing_sweeps = 0;
	}
	return 0;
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
	const struct mm_struct *mm = context->session->mm;

	/* A child may keep the descriptor open, but can never use it. */
	if (lease_lost || (mm && !atomic_read(&mm->mm_users))) {
		mutex_lock(&context->mutex);
		pmuctr_share_stop(context);
		mutex_unlock(&context->mutex);
	}
	if (idle_since_last_sweep(context) ||
	    !atomic_read(&context->live_slots))
		evict(context);
	if (!context->share.counting || closing_sweeps)
		try_revoke(context);
}

/* Runs for as long as the lease lasts. */
static void sweep(struct work_struct *work)
{
	struct pmuctr_context *context, *next;
	bool lease_lost;

	down_write(&pmuctr_lock);
	lease_lost = pmuctr_lease_lost();
	if (lease_lost || (pmuctr_pmu.must_revoke && pmuctr_pmu.must_revoke()))
		closing_sweeps++;
	else
		closing_sweeps = 0;
	list_for_each_entry_safe(context, next, &users, share.link) {
		sweep_context(context, lease_lost);
		cond_resched();
	}
	up_write(&pmuctr_lock);

	/* Taking the lease is slow, so it outlasts a short pause. */
	if (!atomic_xchg(&claimed_lately, false) || lease_lost)
		pmuctr_lease_settle();
	if (pmuctr_leased())
		queue_delayed_work(pmuctr_workqueue, &sweeper, SWEEP_INTERVAL);
}

void pmuctr_share_exit(void)
{
	cancel_delayed_work_sync(&sweeper);
}
