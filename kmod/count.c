// SPDX-License-Identifier: GPL-2.0
/* Configuring, reading and stopping a context, slot by slot. */
#include "access.h"
#include "context.h"
#include "family.h"
#include "lease.h"

/* Not an errno: the call needs the user's gate, or the lock's write side. */
#define TRY_HARDER 1

struct reconfiguration {
	const struct pmuctr_program *program;
	struct pmuctr_counts *previous;
};

static void add_counts(struct pmuctr_counts *sum,
		       const struct pmuctr_counts *counts)
{
	unsigned int i;

	sum->status |= counts->status;
	for (i = 0; i < ARRAY_SIZE(sum->time); i++)
		sum->time[i] += counts->time[i];
	for (i = 0; i < ARRAY_SIZE(sum->software); i++)
		sum->software[i] += counts->software[i];
	for (i = 0; i < ARRAY_SIZE(sum->value); i++)
		sum->value[i] += counts->value[i];
}

/* The sweep may not have noticed yet. */
static bool is_losing_lease(const struct pmuctr_context *context)
{
	return context->share.counting && pmuctr_lease_lost();
}

static u32 status_of(const struct pmuctr_context *context)
{
	u32 status = atomic_read(&context->mishaps);

	if (context->share.cut_off || is_losing_lease(context))
		status |= PMUCTR_STATUS_REVOKED;
	if (!atomic_read(&context->live_slots))
		return status | PMUCTR_STATUS_ENDED;
	return context->share.counting ? status | PMUCTR_STATUS_COUNTING :
					 status;
}

static void identify(const struct pmuctr_slot *slot,
		     struct pmuctr_counts *counts)
{
	if (!slot->task)
		return;
	counts->tid = pid_vnr(slot->pid);
	/* The task may be renaming itself; the last byte stays zero. */
	memcpy(counts->name, slot->task->comm, sizeof(counts->name) - 1);
}

/* What no slot knows. After the slots, so that it covers their counts. */
static void finish_sum(struct pmuctr_context *context,
		       struct pmuctr_counts *counts)
{
	if (context->family)
		add_counts(counts, &context->family->departed);
	else
		identify(&context->root, counts);
	counts->status |= status_of(context);
}

static void open_page(struct pmuctr_slot *slot,
		      const struct pmuctr_program *program)
{
	bool granted = slot->context->share.granted;

	pmuctr_overflow_clear(slot);
	slot->user_access = granted;
	slot->readable_kinds = 0;
	if (granted && program->user_read && program->everywhere &&
	    !slot->shares_tls)
		slot->readable_kinds = program->whole_kinds;
}

static void reconfigure(struct pmuctr_slot *slot, void *argument)
{
	const struct reconfiguration *change = argument;
	const struct pmuctr_program *program = change->program;
	unsigned int i;

	/* Born just now, to a parent that we had already changed. */
	if (slot->generation == slot->context->generation)
		return;
	slot->generation = slot->context->generation;

	if (change->previous)
		pmuctr_slot_sum(slot, change->previous);
	for (i = 0; i < program->event_count; i++)
		slot->events[i].setting = program->events[i];
	pmuctr_slot_clear(slot, program->event_count);
	if (slot->state == PMUCTR_SLOT_ENDED)
		return;

	if (slot->page)
		open_page(slot, program);
	if (program->on_exec)
		WRITE_ONCE(slot->state, PMUCTR_SLOT_WAITING);
	else
		pmuctr_slot_begin(slot);
}

static void forget_vfork(struct pmuctr_slot *slot, void *unused)
{
	slot->vforked = false;
}

/* A thread that makes a call is past its vfork, so the child has let go. */
static void end_vfork(struct pmuctr_context *context)
{
	if (unlikely(context->root.task == current && context->root.vforked))
		pmuctr_slot_change(&context->root, forget_vfork, NULL);
}

static int check_program(const struct pmuctr_context *context,
			 const struct pmuctr_program *program)
{
	const struct pmuctr_slot *root = &context->root;

	if ((program->user_read && !context->hint) ||
	    (program->signal && !root->page) ||
	    (program->on_exec && (root->page || !root->task)))
		return -EINVAL;
	if ((program->kernel && !pmuctr_may_count_kernel()) ||
	    (!root->task && !pmuctr_may_count_cpu()))
		return -EACCES;
	return atomic_read(&context->live_slots) ? 0 : -ESRCH;
}

static bool is_secret(const struct pmuctr_context *context,
		      const struct pmuctr_program *program)
{
	if (!context->root.task)
		return true;
	return program->kernel && !context->root.page &&
	       !pmuctr_kernel_is_public();
}

static void apply(struct pmuctr_context *context,
		  struct reconfiguration *change)
{
	struct pmuctr_slot *slot;

	end_vfork(context);
	pmuctr_alarm_set(&context->alarm, change->program->signal);
	context->generation++;
	for_each_slot_in(slot, context)
		pmuctr_slot_change(slot, reconfigure, change);
	if (change->previous)
		finish_sum(context, change->previous);
	context->share.cut_off = false;
	if (context->family)
		memset(&context->family->departed, 0,
		       sizeof(context->family->departed));
}

/* @bid is NULL under the read side of pmuctr_lock. */
static int try_configure(struct pmuctr_context *context,
			 struct reconfiguration *change, struct pmuctr_bid *bid)
{
	const struct pmuctr_program *program = change->program;
	struct pmuctr_claim claim;
	int error = context ? check_program(context, program) : -ENOENT;

	if (error)
		return error;
	claim.counters = program->counters;
	claim.secret = is_secret(context, program);
	claim.user_read = program->user_read;

	mutex_lock(&context->mutex);
	if (bid)
		error = pmuctr_share_claim(context, &claim, bid);
	else if (!pmuctr_share_holds(context, &claim))
		error = TRY_HARDER;
	if (!error)
		apply(context, change);
	mutex_unlock(&context->mutex);
	return error;
}

/* Threads that only swap events on their counters do so in parallel. */
static __always_inline int try_swap(struct pmuctr_session *session, u32 id,
				    struct reconfiguration *change, bool gated)
{
	struct pmuctr_context *context;
	int error = TRY_HARDER;

	down_read(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	if (!context || !context->family || (gated && !pmuctr_lease_lost()))
		error = try_configure(context, change, NULL);
	up_read(&pmuctr_lock);
	return error;
}

/* Whatever is slow, or waits for another thread, does so outside the lock. */
static int claim_and_configure(struct pmuctr_session *session, u32 id,
			       struct reconfiguration *change, u64 *taken)
{
	struct pmuctr_bid bid;
	int error = pmuctr_bid_begin(&bid);

	if (error)
		return error;
	do {
		down_write(&pmuctr_lock);
		error = try_configure(pmuctr_context_find(session, id), change,
				      &bid);
		up_write(&pmuctr_lock);
	} while (error == -EAGAIN && pmuctr_bid_wait(&bid));
	pmuctr_bid_end(&bid);
	*taken = bid.taken;
	return error;
}

int pmuctr_context_configure(struct pmuctr_session *session, u32 id,
			     const struct pmuctr_program *program,
			     struct pmuctr_counts *previous, u64 *taken)
{
	struct reconfiguration change = { program, previous };
	int error = try_swap(session, id, &change, false);

	if (error != TRY_HARDER)
		return error;

	error = pmuctr_gate_enter(session->account);
	if (error)
		return error;
	error = try_swap(session, id, &change, true);
	if (error == TRY_HARDER)
		error = claim_and_configure(session, id, &change, taken);
	pmuctr_gate_leave(session->account);
	return error;
}

/* What a read or a stop does with the context, under its mutex. */
struct reading {
	struct pmuctr_counts *counts;
	u32 task;
	bool stop;
};

static int read_task(struct pmuctr_context *context, u32 task,
		     struct pmuctr_counts *counts)
{
	struct pmuctr_slot *slot;

	if (!context->keep_tasks)
		return -EINVAL;
	for_each_slot_in(slot, context)
		if (!--task)
			break;
	if (!slot)
		return -ESRCH;
	pmuctr_slot_look(slot, pmuctr_slot_sum, counts);
	identify(slot, counts);
	counts->status |= status_of(context);
	return 0;
}

static int take_reading(struct pmuctr_context *context,
			const struct reading *reading)
{
	struct pmuctr_slot *slot;

	if (reading->task)
		return read_task(context, reading->task, reading->counts);
	if (reading->stop)
		pmuctr_share_stop(context);
	end_vfork(context);
	for_each_slot_in(slot, context)
		pmuctr_slot_look(slot, pmuctr_slot_sum, reading->counts);
	finish_sum(context, reading->counts);
	return 0;
}

static int try_read(struct pmuctr_session *session, u32 id,
		    const struct reading *reading, bool gated)
{
	struct pmuctr_context *context;
	int error;

	down_read(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	if (!context) {
		error = -ENOENT;
	} else if (context->family && !gated) {
		error = TRY_HARDER;
	} else {
		mutex_lock(&context->mutex);
		error = take_reading(context, reading);
		mutex_unlock(&context->mutex);
	}
	up_read(&pmuctr_lock);
	return error;
}

static int read_context(struct pmuctr_session *session, u32 id,
			const struct reading *reading)
{
	int error = try_read(session, id, reading, false);

	if (error != TRY_HARDER)
		return error;

	error = pmuctr_gate_enter(session->account);
	if (error)
		return error;
	error = try_read(session, id, reading, true);
	pmuctr_gate_leave(session->account);
	return error;
}

int pmuctr_context_read(struct pmuctr_session *session, u32 id, u32 task,
			struct pmuctr_counts *counts)
{
	struct reading reading = { .counts = counts, .task = task };

	return read_context(session, id, &reading);
}

int pmuctr_context_stop(struct pmuctr_session *session, u32 id,
			struct pmuctr_counts *counts)
{
	struct reading reading = { .counts = counts, .stop = true };

	return read_context(session, id, &reading);
}
