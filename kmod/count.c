// SPDX-License-Identifier: GPL-2.0
/* Configuring, reading and stopping a context, slot by slot. */
#include "access.h"
#include "context.h"
#include "family.h"

/* Not an errno: the call needs the user's turn, or the lock's write side. */
#define TRY_HARDER 1

struct reconfiguration {
	const struct pmuctr_program *program;
	struct pmuctr_counts *previous;
};

static void add_counts(struct pmuctr_counts *sum,
		       const struct pmuctr_counts *counts)
{
	unsigned int i;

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
	counts->status = status_of(context);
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

/* @taken is NULL under the read side of pmuctr_lock. */
static int try_configure(struct pmuctr_context *context,
			 struct reconfiguration *change, u64 *taken)
{
	const struct pmuctr_program *program = change->program;
	struct pmuctr_claim claim;
	int error;

	if (!context)
		return -ENOENT;
	claim.counters = program->counters;
	claim.secret = is_secret(context, program);
	claim.user_read = program->user_read;
	if (!taken && !pmuctr_share_holds(context, &claim))
		return TRY_HARDER;
	error = check_program(context, program);
	if (error)
		return error;

	mutex_lock(&context->mutex);
	if (taken)
		error = pmuctr_share_claim(context, &claim, taken);
	if (!error)
		apply(context, change);
	mutex_unlock(&context->mutex);
	return error;
}

/* Threads that only swap events on their counters do so in parallel. */
static __always_inline int try_swap(struct pmuctr_session *session, u32 id,
				    struct reconfiguration *change,
				    bool in_turn)
{
	struct pmuctr_context *context;
	int error = TRY_HARDER;

	down_read(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	if (!context || !context->family || (in_turn && !pmuctr_lease_lost()))
		error = try_configure(context, change, NULL);
	up_read(&pmuctr_lock);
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

	error = pmuctr_turn_begin(session->account);
	if (error)
		return error;
	error = try_swap(session, id, &change, true);
	if (error == TRY_HARDER) {
		down_write(&pmuctr_lock);
		error = try_configure(pmuctr_context_find(session, id), &change,
				      taken);
		up_write(&pmuctr_lock);
	}
	pmuctr_turn_end(session->account);
	return error;
}

static void read_sum(struct pmuctr_context *context,
		     struct pmuctr_counts *counts)
{
	struct pmuctr_slot *slot;

	end_vfork(context);
	mutex_lock(&context->mutex);
	for_each_slot_in(slot, context)
		pmuctr_slot_look(slot, pmuctr_slot_sum, counts);
	finish_sum(context, counts);
	mutex_unlock(&context->mutex);
}

static int read_task(struct pmuctr_context *context, u32 task,
		     struct pmuctr_counts *counts)
{
	struct pmuctr_slot *slot;

	if (!context->keep_tasks)
		return -EINVAL;
	mutex_lock(&context->mutex);
	for_each_slot_in(slot, context)
		if (!--task)
			break;
	if (slot) {
		pmuctr_slot_look(slot, pmuctr_slot_sum, counts);
		identify(slot, counts);
		counts->status = status_of(context);
	}
	mutex_unlock(&context->mutex);
	return slot ? 0 : -ESRCH;
}

static int try_read(struct pmuctr_session *session, u32 id, u32 task,
		    struct pmuctr_counts *counts, bool in_turn)
{
	struct pmuctr_context *context;
	int error = 0;

	down_read(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	if (!context)
		error = -ENOENT;
	else if (context->family && !in_turn)
		error = TRY_HARDER;
	else if (task)
		error = read_task(context, task, counts);
	else
		read_sum(context, counts);
	up_read(&pmuctr_lock);
	return error;
}

int pmuctr_context_read(struct pmuctr_session *session, u32 id, u32 task,
			struct pmuctr_counts *counts)
{
	int error = try_read(session, id, task, counts, false);

	if (error != TRY_HARDER)
		return error;

	error = pmuctr_turn_begin(session->account);
	if (error)
		return error;
	error = try_read(session, id, task, counts, true);
	pmuctr_turn_end(session->account);
	return error;
}

void pmuctr_context_halt(struct pmuctr_context *context)
{
	struct pmuctr_slot *slot;

	mutex_lock(&context->mutex);
	for_each_slot_in(slot, context)
		pmuctr_slot_change(slot, pmuctr_slot_stop, NULL);
	pmuctr_alarm_set(&context->alarm, 0);
	mutex_unlock(&context->mutex);
	pmuctr_share_yield(context);
}

int pmuctr_context_stop(struct pmuctr_session *session, u32 id,
			struct pmuctr_counts *counts)
{
	int error = pmuctr_turn_begin(session->account);
	struct pmuctr_context *context;

	if (error)
		return error;
	down_write(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	if (context) {
		if (is_losing_lease(context))
			context->share.cut_off = true;
		pmuctr_context_halt(context);
		if (counts)
			read_sum(context, counts);
	}
	up_write(&pmuctr_lock);
	pmuctr_turn_end(session->account);
	return context ? 0 : -ENOENT;
}
