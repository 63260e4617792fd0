// SPDX-License-Identifier: BSD-3-Clause
/* Starting, reading and stopping any set from any thread, under its lock. */
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "cpu/part.h"
#include "base/library.h"

static const char short_at_stop[] =
	"the counts were short or partial when the event set stopped";
static const char left_with_parent[] =
	"the event set was started before a fork, and counts only the parent; stop it and start it again, or use PAPI_INHERIT in the parent";

/* Such an error still comes with values. */
static inline bool has_values(int error)
{
	return !error || error == PAPI_ECLOST;
}

static inline void clear_values(struct pc_set *set)
{
	for (int i = 0; i < set->event_count; i++) {
		set->saved[i] = 0;
		set->events[i].written = 0;
	}
	set->written = false;
}

static inline void add_written(const struct pc_set *set, long long *values)
{
	for (int i = 0; pc_unlikely(set->written) && i < set->event_count; i++)
		values[i] = (long long)((uint64_t)values[i] +
					set->events[i].written);
}

/* A thread runs one set at a time, apart from those that are attached. */
static inline int claim_thread(struct pc_set *set)
{
	struct pc_thread *thread;
	int error;

	set->thread = NULL;
	if (set->target != PC_TARGET_SELF &&
	    (set->state & (PAPI_ATTACHED | PAPI_CPU_ATTACHED)))
		return PAPI_OK;
	if (pc_unlikely(!pc_local.thread->owned)) {
		error = pc_thread_create();
		if (error)
			return error;
	}
	thread = pc_local.thread;
	if (pc_unlikely(pc_thread_running(thread))) {
		pc_fail_because(
			PAPI_EISRUN,
			"this thread already runs an event set, perhaps for a high-level or rate call; stop that first, or put all the events in one set");
		/* Spelt out, so the analyser sees that this is no success. */
		return PAPI_EISRUN;
	}
	pc_fast_forget(thread);
	set->thread = thread;
	return PAPI_OK;
}

static inline int open_context(struct pc_set *set)
{
	int error = PAPI_OK;

	if (set->target != PC_TARGET_SELF)
		return pc_set_open_target(set);
	if (pc_unlikely(!pc_driver_surely_reaches(&set->thread->context)))
		error = pc_thread_open_context(set->thread);
	set->context = set->thread->context;
	return error;
}

static inline void use_engine(struct pc_set *set,
			      const struct pc_engine *engine)
{
	if (set->engine && set->engine != engine && set->engine->release)
		set->engine->release(set, false);
	set->engine = engine;
}

static inline int start_engine(struct pc_set *set)
{
	int error = pc_direct_engine.start(set);

	if (pc_likely(error != PC_NO_ROOM)) {
		use_engine(set, &pc_direct_engine);
		return error;
	}
	if (!(set->state & PAPI_MULTIPLEXING))
		return pc_driver_fail(-ENOSPC);
	if (set->target == PC_TARGET_SELF)
		set->thread->loaded.count = 0;
	use_engine(set, &pc_rotating_engine);
	return set->engine->start(set);
}

/* The module parks a thread's context only while its epoch is even. */
static inline void advance_epoch(const struct pc_set *set)
{
	if (set->target == PC_TARGET_SELF)
		set->thread->view.epoch++;
}

static inline int start(struct pc_set *set)
{
	const struct pc_direct *direct = &set->direct;
	int error;

	set->lendable = false;
	if (pc_unlikely(!set->event_count))
		return pc_fail_because(
			PAPI_EINVAL,
			"event set %d is empty; add an event first",
			set->handle);
	error = claim_thread(set);
	if (!error)
		error = open_context(set);
	if (!error && set->watcher)
		error = set->watcher->starting(set);
	if (error)
		return error;
	advance_epoch(set);
	error = start_engine(set);
	if (pc_unlikely(error)) {
		advance_epoch(set);
		if (set->watcher)
			set->watcher->stopped(set, false);
		return error;
	}
	if (pc_unlikely(set->written))
		clear_values(set);
	set->saved_flaw = NULL;
	set->running = true;
	if (!set->thread)
		return PAPI_OK;
	set->thread->running = set;
	set->lendable = set->engine == &pc_direct_engine && !set->watcher &&
			direct->reads_page && direct->in_order &&
			direct->plain && set->event_count <= PMUCTR_VIEW_EVENTS;
	if (set->lendable)
		set->thread->fast = set;
	return PAPI_OK;
}

__attribute__((noinline)) static int start_locked(int handle)
{
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_CHANGE_STOPPED, &set);

	if (error)
		return error;
	error = start(set);
	pc_set_put(set);
	return error;
}

/* It ends in the fast start's code, and so counts just as much of itself. */
int pc_start(int handle)
{
	int error = start_locked(handle);

	return error ? error : pc_fast_rebase(handle);
}

static inline void free_thread(struct pc_set *set)
{
	if (set->thread)
		__atomic_store_n(&set->thread->running, NULL, __ATOMIC_RELEASE);
}

/* Takes the last values into set->saved. The set still counts as running. */
static int end(struct pc_set *set)
{
	int error = set->engine->stop(set, set->saved);

	if (!has_values(error))
		memset(set->saved, 0, set->event_count * sizeof(*set->saved));
	add_written(set, set->saved);
	if (error)
		set->saved_flaw = short_at_stop;
	if (error || set->written)
		set->lendable = false;
	set->ended = true;
	if (set->watcher) {
		int unheard = set->watcher->stopped(set, false);

		error = error ? error : unheard;
	}
	advance_epoch(set);
	free_thread(set);
	return error;
}

static inline int check_saved(const struct pc_set *set)
{
	return pc_unlikely(set->saved_flaw) ?
		       pc_fail_because(PAPI_ECLOST, "%s", set->saved_flaw) :
		       PAPI_OK;
}

int pc_set_stop(struct pc_set *set)
{
	int error = set->ended ? check_saved(set) : end(set);

	set->running = false;
	set->ended = false;
	return error;
}

int pc_stop(int handle, long long *values)
{
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_CHANGE, &set);

	if (error)
		return error;
	if (set->running) {
		error = pc_set_stop(set);
		for (int i = 0; values && i < set->event_count; i++)
			values[i] = set->saved[i];
	} else {
		error = pc_fail(PAPI_ENOTRUN);
	}
	pc_set_put(set);
	return error;
}

void pc_set_leave_thread(struct pc_thread *thread)
{
	struct pc_set *set;

	pc_debug_suspend();
	/* Another thread may stop it first, but none can start one here. */
	set = pc_thread_running(thread);
	if (set && !pc_set_get(set->handle, PC_CHANGE, &set)) {
		if (thread->running == set) {
			if (set->target == PC_TARGET_SELF)
				end(set);
			free_thread(set);
			set->lendable = false;
			set->thread = NULL;
		}
		pc_set_put(set);
	}
	pc_debug_resume();
}

void pc_set_after_fork(struct pc_set *set)
{
	if (set->engine && set->engine->release)
		set->engine->release(set, true);
	set->engine = NULL;
	if (set->running && !set->ended) {
		if (set->watcher)
			set->watcher->stopped(set, true);
		clear_values(set);
		set->saved_flaw = left_with_parent;
		set->ended = true;
	}
	set->context = (struct pc_context){ 0 };
	set->thread = NULL;
	set->lendable = false;
	set->lent = false;
}

static inline int read_values(struct pc_set *set, long long *values, bool reset)
{
	int error;

	if (pc_likely(set->running && !set->ended)) {
		error = set->engine->read(set, values, reset);
		if (!has_values(error))
			return error;
		add_written(set, values);
	} else {
		for (int i = 0; i < set->event_count; i++)
			values[i] = set->saved[i];
		error = check_saved(set);
		/* After a fork it stays wrong: nothing is being counted. */
		if (reset && !set->running)
			set->saved_flaw = NULL;
	}
	if (reset)
		clear_values(set);
	return error;
}

static inline int get_for_values(int handle, enum pc_access access,
				 const long long *values, struct pc_set **set)
{
	int error = pc_set_get_bound(handle, access, set);

	if (pc_likely(error || values))
		return error;
	pc_set_put(*set);
	return pc_fail_because(PAPI_EINVAL, "the array for the values is NULL");
}

int pc_read(int handle, long long *values)
{
	struct pc_set *set;
	int error = get_for_values(handle, PC_SAMPLE, values, &set);

	if (error)
		return error;
	error = read_values(set, values, false);
	pc_set_put(set);
	return error;
}

static int read_checked(int handle, long long *values, int count, bool running)
{
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_SAMPLE, &set);

	if (error)
		return error;
	/* The inline read knows only the first window. */
	set->direct.alone = true;
	if (count != set->event_count)
		error = pc_fail_because(PAPI_EINVAL,
					"event set %d has %d events, not %d",
					handle, set->event_count, count);
	else if (!values)
		error = pc_fail_because(
			PAPI_EINVAL,
			"no room for the values: the array is NULL, or the region was not calibrated for %d events (1 to %d)",
			count, PMUCTR_REGION_EVENTS);
	else if (running && !set->running)
		error = pc_fail_because(
			PAPI_ENOTRUN,
			"event set %d is stopped; start it before it measures a region",
			handle);
	else
		error = read_values(set, values, false);
	pc_set_put(set);
	return error;
}

int pmuctr_read_checked(int handle, long long *values, int count)
{
	return read_checked(handle, values, count, false);
}

int pmuctr_read_running(int handle, long long *values, int count)
{
	return read_checked(handle, values, count, true);
}

int pmuctr_region_disturbed(void)
{
	return pc_fail_because(
		PAPI_ECLOST,
		"the region was not read in the way that it was calibrated, so its values are off by the cost of a read; measure it again, and if this lasts, calibrate again");
}

int PAPI_read_ts(int handle, long long *values, long long *cycles)
{
	int error;

	if (!cycles)
		return pc_fail(PAPI_EINVAL);
	error = PAPI_read(handle, values);
	if (has_values(error))
		*cycles = PAPI_get_real_cyc();
	return error;
}

int pc_accum(int handle, long long *values)
{
	long long latest[PC_SET_MAX_EVENTS];
	struct pc_set *set;
	int error = get_for_values(handle, PC_CHANGE, values, &set);
	int count;

	if (error)
		return error;
	count = set->event_count;
	error = read_values(set, latest, true);
	for (int i = 0; has_values(error) && i < count; i++)
		if (set->engine != &pc_rotating_engine ||
		    latest[i] != PMUCTR_NOT_COUNTED)
			values[i] =
				(long long)((uint64_t)values[i] + latest[i]);
	pc_set_put(set);
	return error;
}

static int reset(struct pc_set *set)
{
	int error = PAPI_OK;

	if (!set->running)
		set->saved_flaw = NULL;
	else
		error = set->ended ? check_saved(set) :
				     set->engine->read(set, NULL, true);
	if (!error)
		clear_values(set);
	return error;
}

int pc_reset(int handle)
{
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_CHANGE, &set);

	if (error)
		return error;
	error = reset(set);
	pc_set_put(set);
	return error;
}

int PAPI_write(int handle, long long *values)
{
	struct pc_set *set;
	int error = get_for_values(handle, PC_CHANGE, values, &set);

	if (error)
		return error;
	/* A start counts from zero, so a stopped set has nothing to write to. */
	if (set->running)
		error = reset(set);
	if (set->running && !error) {
		for (int i = 0; i < set->event_count; i++)
			set->saved[i] = set->events[i].written = values[i];
		set->written = true;
	}
	pc_set_put(set);
	return error;
}
