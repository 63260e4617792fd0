// SPDX-License-Identifier: BSD-3-Clause
/* Starting, reading and stopping any set from any thread, under its lock. */
#include <string.h>

#include "base/real.h"
#include "set/handle.h"

static const char short_at_stop[] =
	"the counts were short or partial when the event set stopped";
static const char left_with_parent[] =
	"the event set was started before a fork, and counts only the parent; stop it and start it again, or use PAPI_INHERIT in the parent";

/* Whether a read that returned @error has filled its values. */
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

static inline int start(struct pc_set *set)
{
	const struct pc_component *component = set->component;
	int error;

	set->loan = PC_KEPT;
	if (pc_unlikely(!set->event_count))
		return pc_fail_because(
			PAPI_EINVAL,
			"event set %d is empty; add an event first",
			set->handle);
	error = component->claim(set);
	if (error)
		return error;
	if (set->watcher)
		error = set->watcher->starting(set);
	if (!error)
		error = component->start(set);
	if (pc_unlikely(error)) {
		if (set->watcher)
			set->watcher->stopped(set, false);
		component->release(set);
		return error;
	}
	if (pc_unlikely(set->written))
		clear_values(set);
	set->saved_flaw = NULL;
	pc_set_move(set, PC_START);
	return PAPI_OK;
}

int pc_start(int handle)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE | PC_IF_STOPPED | PC_IF_BOUND,
			       &set);

	return error ? error : pc_set_put(set, start(set));
}

/* Ends the counting, and takes the last values into set->saved. */
int pc_set_end(struct pc_set *set)
{
	int error = set->component->stop(set, set->saved);

	if (!has_values(error))
		memset(set->saved, 0, set->event_count * sizeof(*set->saved));
	add_written(set, set->saved);
	if (error)
		set->saved_flaw = short_at_stop;
	if (error || set->written)
		set->loan = PC_KEPT;
	pc_set_move(set, PC_END);
	if (set->watcher) {
		int unheard = set->watcher->stopped(set, false);

		error = error ? error : unheard;
	}
	set->component->release(set);
	return error;
}

void pc_set_after_fork(struct pc_set *set)
{
	set->loan = PC_KEPT;
	set->component->forked(set);
	if (pc_set_state(set) != PC_RUNNING)
		return;
	if (set->watcher)
		set->watcher->stopped(set, true);
	clear_values(set);
	set->saved_flaw = left_with_parent;
	pc_set_move(set, PC_END);
}

static inline int check_saved(const struct pc_set *set)
{
	return pc_unlikely(set->saved_flaw) ?
		       pc_fail_because(PAPI_ECLOST, "%s", set->saved_flaw) :
		       PAPI_OK;
}

int pc_set_stop(struct pc_set *set)
{
	int error = pc_set_state(set) == PC_ENDED ? check_saved(set) :
						    pc_set_end(set);

	pc_set_move(set, PC_STOP);
	return error;
}

int pc_stop(int handle, long long *values)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE | PC_IF_BOUND, &set);

	if (error)
		return error;
	if (pc_set_state(set) >= PC_RUNNING) {
		error = pc_set_stop(set);
		for (int i = 0; values && i < set->event_count; i++)
			values[i] = set->saved[i];
	} else {
		error = pc_fail(PAPI_ENOTRUN);
	}
	return pc_set_put(set, error);
}

int pc_set_read(struct pc_set *set, long long *values, bool reset)
{
	int count = set->event_count, error;

	if (pc_likely(pc_set_state(set) == PC_RUNNING)) {
		error = set->component->read(set, values, reset);
		if (!has_values(error))
			return error;
		add_written(set, values);
	} else {
		for (int i = 0; i < count; i++)
			values[i] = set->saved[i];
		error = check_saved(set);
		/* An ended set keeps its flaw: nothing is being counted. */
		if (reset && pc_set_state(set) == PC_STOPPED)
			set->saved_flaw = NULL;
	}
	if (reset)
		clear_values(set);
	return error;
}

PC_INLINE int get_for_values(int handle, unsigned int access,
			     const long long *values, struct pc_set **set)
{
	int error = pc_set_get(handle, access | PC_IF_BOUND, set);

	if (pc_likely(error || values))
		return error;
	pc_set_put(*set, PAPI_OK);
	return pc_fail_because(PAPI_EINVAL, "the array for the values is NULL");
}

int pc_read(int handle, long long *values)
{
	struct pc_set *set;
	int error = get_for_values(handle, PC_SAMPLE, values, &set);

	if (error)
		return error;
	if (pc_likely(pc_set_state(set) == PC_RUNNING && !set->written))
		return pc_set_put(set,
				  set->component->read(set, values, false));
	return pc_set_put(set, pc_set_read(set, values, false));
}

__attribute__((noinline)) static int accum_by_nature(struct pc_set *set,
						     long long *values)
{
	long long latest[PC_SET_MAX_EVENTS];
	int count = set->event_count;
	int error = pc_set_read(set, latest, true);

	for (int i = 0; has_values(error) && i < count; i++) {
		unsigned int nature = pc_set_nature(set, i);

		if (nature & PC_ADDRESS)
			values[i] = latest[i];
		else if (nature & PC_REAL)
			values[i] = pc_bits_of(pc_real_of(values[i]) +
					       pc_real_of(latest[i]));
		else
			values[i] =
				(long long)((uint64_t)values[i] + latest[i]);
	}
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
	if (pc_unlikely(set->component->nature))
		return pc_set_put(set, accum_by_nature(set, values));
	count = set->event_count;
	error = pc_set_read(set, latest, true);
	for (int i = 0; has_values(error) && i < count; i++)
		values[i] = (long long)((uint64_t)values[i] + latest[i]);
	return pc_set_put(set, error);
}

static int reset(struct pc_set *set)
{
	int error = PAPI_OK;

	if (pc_set_state(set) == PC_RUNNING)
		error = set->component->read(set, NULL, true);
	else if (pc_set_state(set) == PC_ENDED)
		error = check_saved(set);
	else
		set->saved_flaw = NULL;
	if (!error)
		clear_values(set);
	return error;
}

int pc_reset(int handle)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE | PC_IF_BOUND, &set);

	return error ? error : pc_set_put(set, reset(set));
}

int PAPI_write(int handle, long long *values)
{
	struct pc_set *set;
	int error = get_for_values(handle, PC_CHANGE, values, &set);

	if (error)
		return error;
	/* A start counts from zero, so a stopped set has nothing to write to. */
	if (pc_set_state(set) == PC_STOPPED)
		return pc_set_put(set, PAPI_OK);
	if (pc_set_state(set) == PC_RUNNING && set->component->write)
		return pc_set_put(set, set->component->write(set, values));
	error = reset(set);
	if (!error) {
		for (int i = 0; i < set->event_count; i++)
			set->saved[i] = set->events[i].written = values[i];
		set->written = true;
	}
	return pc_set_put(set, error);
}
