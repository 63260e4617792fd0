// SPDX-License-Identifier: GPL-2.0
/* Configuring, reading and stopping a context, slot by slot. */
#include "access.h"
#include "context.h"
#include "family.h"
#include "lease.h"
#include "notes.h"
#include "recording.h"
#include "trial.h"

/* Not an errno: the call needs the user's gate, or the lock's write side. */
#define TRY_HARDER 1

struct reconfiguration {
	struct pmuctr_program *program;
	struct pmuctr_manner manner;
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

	pmuctr_overflow_clear(slot, program->flags & PMUCTR_CONFIG_USER_READ);
	slot->viewer = granted ? slot->context->session->number : 0;
	slot->readable_kinds = 0;
	if (granted && program->readable && !slot->shares_tls)
		slot->readable_kinds = program->whole_kinds;
}

static void reconfigure(struct pmuctr_slot *slot, void *argument)
{
	const struct reconfiguration *change = argument;
	const struct pmuctr_program *program = change->program;

	/* Born just now, to a parent that we had already changed. */
	if (slot->generation == slot->context->generation)
		return;
	slot->generation = slot->context->generation;

	pmuctr_slot_clear(slot);
	slot->manner = change->manner;
	slot->blocked = 0;
	slot->schedule = program->schedule;
	if (!slot->schedule)
		pmuctr_slot_take_events(slot, program->settings,
					program->event_count);
	else if (slot == &slot->context->root)
		pmuctr_turns_begin(slot, 0);
	else
		pmuctr_turns_begin_anywhere(slot);
	if (slot->state == PMUCTR_SLOT_ENDED)
		return;

	if (slot->page)
		open_page(slot, program);
	if (program->flags & PMUCTR_CONFIG_ON_EXEC)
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

static bool may_count_kernel(const struct pmuctr_context *context,
			     const struct pmuctr_program *program)
{
	return (program->flags & PMUCTR_CONFIG_SAME_RIGHTS &&
		READ_ONCE(context->has_counted_kernel)) ||
	       context->session->set || pmuctr_may_count_kernel();
}

static int check_program(const struct pmuctr_context *context,
			 const struct pmuctr_program *program)
{
	const struct pmuctr_slot *root;

	if (!context)
		return -ENOENT;
	root = &context->root;
	if ((program->flags & PMUCTR_CONFIG_USER_READ && !context->hint) ||
	    (program->signal && !root->page) ||
	    (program->flags & PMUCTR_CONFIG_RECORD &&
	     !pmuctr_recorder_of(context->session)) ||
	    (program->flags & PMUCTR_CONFIG_ON_EXEC &&
	     (root->page || !root->task)))
		return -EINVAL;
	if ((program->kernel && !may_count_kernel(context, program)) ||
	    (!root->task && !context->session->set && !pmuctr_may_count_cpu()))
		return -EACCES;
	return atomic_read(&context->live_slots) ? 0 : -ESRCH;
}

static bool is_secret(const struct pmuctr_context *context,
		      const struct pmuctr_program *program)
{
	if (!context->root.task)
		return true;
	return program->kernel && program->counters && !context->root.page &&
	       !pmuctr_kernel_is_public();
}

static struct pmuctr_manner manner_of(const struct pmuctr_context *context,
				      const struct pmuctr_program *program)
{
	struct pmuctr_manner manner = {
		.claim = program->counters,
		.clocks = program->clocks,
		.records = program->flags & PMUCTR_CONFIG_RECORD,
		.secret = is_secret(context, program),
		.gives_way = program->flags & PMUCTR_CONFIG_GIVE_WAY,
		.mirrored = context->session->set,
	};

	manner.periods = program->signal || manner.records;
	manner.tethered = program->kernel || manner.periods || manner.secret ||
			  manner.mirrored;
	manner.demanding = manner.periods || manner.mirrored ||
			   manner.claim >> PMUCTR_SECOND;
	manner.unusual =
		manner.tethered || manner.demanding ||
		(program->schedule && program->schedule->rota.group_count > 1);
	return manner;
}

static void join_recording(struct pmuctr_context *context)
{
	WRITE_ONCE(context->recorder, pmuctr_recorder_of(context->session));
	if (!context->root.task)
		pmuctr_notes_widen(context->recorder);
}

static void apply(struct pmuctr_context *context,
		  struct reconfiguration *change)
{
	struct pmuctr_schedule *former = context->root.schedule;
	struct pmuctr_slot *slot;

	if (unlikely(change->manner.records))
		join_recording(context);
	end_vfork(context);
	pmuctr_alarm_set(&context->alarm, change->program->signal);
	context->generation++;
	for_each_slot_in(slot, context)
		pmuctr_slot_change(slot, reconfigure, change);
	change->program->schedule = former;
	if (change->program->kernel)
		WRITE_ONCE(context->has_counted_kernel, true);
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
	struct pmuctr_claim claim = {};
	int error = 0;

	change->manner = manner_of(context, program);
	if (change->manner.gives_way)
		claim.borrowed = program->counters;
	else
		claim.counters = program->counters;
	claim.secret = change->manner.secret;
	claim.user_read = program->flags & PMUCTR_CONFIG_USER_READ;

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

static bool lacks_probes(const struct pmuctr_program *program)
{
	return program->flags & PMUCTR_CONFIG_TRACE && !pmuctr_lease_traces();
}

/* Threads that only swap events on their counters do so in parallel. */
static int try_swap(struct pmuctr_session *session, u32 id,
		    struct reconfiguration *change)
{
	const struct pmuctr_program *program = change->program;
	struct pmuctr_context *context;
	int error;

	down_read(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	/* This also keeps a hopeless request from taking the lease. */
	error = check_program(context, program);
	if (!error && (context->family || program->untried ||
		       lacks_probes(program) || pmuctr_lease_is_spoilt()))
		error = TRY_HARDER;
	if (!error)
		error = try_configure(context, change, NULL);
	up_read(&pmuctr_lock);
	return error;
}

/* Whatever is slow, or waits for another thread, does so outside the lock. */
static int claim_and_configure(struct pmuctr_session *session,
			       struct pmuctr_config *config,
			       struct reconfiguration *change)
{
	struct pmuctr_bid bid;
	int error = pmuctr_bid_begin(&bid);

	if (error)
		return error;
	if (lacks_probes(change->program))
		error = pmuctr_lease_trace();
	if (!error && change->program->untried)
		error = pmuctr_try_events(change->program, &config->refused);
	while (!error) {
		struct pmuctr_context *context;

		down_write(&pmuctr_lock);
		context = pmuctr_context_find(session, config->context);
		error = check_program(context, change->program) ?:
				try_configure(context, change, &bid);
		up_write(&pmuctr_lock);
		if (error != -EAGAIN || !pmuctr_bid_wait(&bid))
			break;
		error = 0;
	}
	pmuctr_bid_end(&bid);
	config->taken = bid.taken;
	return error;
}

int pmuctr_context_configure(struct pmuctr_session *session,
			     struct pmuctr_config *config,
			     struct pmuctr_program *program)
{
	struct reconfiguration change = { program };
	int error = try_swap(session, config->context, &change);

	if (error != TRY_HARDER)
		return error;

	error = pmuctr_gate_enter(session->account);
	if (error)
		return error;
	error = claim_and_configure(session, config, &change);
	pmuctr_gate_leave(session->account);
	return error;
}

/* What a request does with a context, under its mutex. */
typedef int use_fn(struct pmuctr_context *context, void *argument);

static __always_inline int try_use(struct pmuctr_session *session, u32 id,
				   use_fn *use, void *argument, bool gated)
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
		error = use(context, argument);
		mutex_unlock(&context->mutex);
	}
	up_read(&pmuctr_lock);
	return error;
}

static __always_inline int use_context(struct pmuctr_session *session, u32 id,
				       use_fn *use, void *argument)
{
	int error = try_use(session, id, use, argument, false);

	if (error != TRY_HARDER)
		return error;

	error = pmuctr_gate_enter(session->account);
	if (error)
		return error;
	error = try_use(session, id, use, argument, true);
	pmuctr_gate_leave(session->account);
	return error;
}

static int set_pace(struct pmuctr_context *context, void *flags)
{
	struct pmuctr_slot *slot;

	if (!context->root.schedule)
		return -EINVAL;
	if (!context->share.counting)
		return -ESTALE;
	for_each_slot_in(slot, context)
		pmuctr_slot_look(slot, pmuctr_turns_pace, flags);
	return 0;
}

int pmuctr_context_pace(struct pmuctr_session *session,
			const struct pmuctr_pace *pace)
{
	u32 flags = pace->flags;

	if (flags & ~PMUCTR_PACE_HOLD)
		return -EINVAL;
	return use_context(session, pace->context, set_pace, &flags);
}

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

static int read_all(struct pmuctr_context *context,
		    const struct pmuctr_reading *reading)
{
	struct pmuctr_slot *slot;

	if (reading->stop)
		pmuctr_share_stop(context);
	end_vfork(context);
	if (!reading->counts)
		return 0;
	for_each_slot_in(slot, context)
		pmuctr_slot_look(slot, pmuctr_slot_sum, reading->counts);
	finish_sum(context, reading->counts);
	return 0;
}

static int take_reading(struct pmuctr_context *context, void *argument)
{
	struct pmuctr_schedule *schedule = context->root.schedule;
	struct pmuctr_reading *reading = argument;
	int error;

	if (reading->ledger && (!schedule || reading->task ||
				reading->ledger_length > 2 * schedule->length))
		return -EINVAL;
	error = reading->task ?
			read_task(context, reading->task, reading->counts) :
			read_all(context, reading);
	if (reading->ledger)
		pmuctr_ledger_copy(schedule, reading->ledger,
				   reading->ledger_length);
	return error;
}

int pmuctr_context_read(struct pmuctr_session *session, u32 id,
			struct pmuctr_reading *reading)
{
	return use_context(session, id, take_reading, reading);
}
