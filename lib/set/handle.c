// SPDX-License-Identifier: BSD-3-Clause
#include "set/handle.h"

#include <stdlib.h>

#include "base/clock.h"

/* How long to wait for a thread that was interrupted while it changed a set. */
#define PAUSE_NS 100000
#define MAX_PAUSES 20000

/* How long a handler that has interrupted a call waits for another set. */
#define NESTED_WAIT_NS 100000000

struct pc_set_table pc_sets;

/* Under the library lock: no handle below this is free. */
static int first_free;

int pc_refuse_nested_change(void)
{
	return pc_fail_because(
		PAPI_EISRUN,
		"a signal handler cannot change an event set while it interrupts another PAPI call; read the set and keep the difference, or try at the next signal");
}

int pc_set_await(struct pc_set *set)
{
	uint64_t deadline = pc_monotonic_ns() + NESTED_WAIT_NS;

	do {
		pc_pause(PAUSE_NS);
		if (pc_set_lock_if_safe(set))
			return PAPI_OK;
	} while (pc_monotonic_ns() < deadline);
	return pc_fail_because(
		PAPI_EISRUN,
		"another thread is using event set %d, and a signal handler that interrupts a PAPI call cannot wait for it; try at the next signal",
		set->handle);
}

__attribute__((noinline)) static int reclaim_patiently(struct pc_set *set)
{
	for (int i = 0; i < MAX_PAUSES; i++) {
		/* A handler on that thread may be waiting for the lock. */
		pc_set_unlock(set);
		pc_pause(PAUSE_NS);
		pc_set_lock(set);
		if (set->loan != PC_LENT || set->component->reclaim(set, true))
			return PAPI_OK;
	}
	return pc_fail_because(
		PAPI_EISRUN,
		"the thread that runs event set %d is halted in the middle of changing it; let it continue, and try again",
		set->handle);
}

int pc_set_get_slowly(struct pc_set *set, unsigned int access)
{
	int error = PAPI_OK;

	if (set->loan == PC_LENT && (access & (PC_SAMPLE | PC_CHANGE)) &&
	    pc_unlikely(!set->component->reclaim(set, access & PC_CHANGE)))
		error = reclaim_patiently(set);
	if (error)
		return pc_set_put(set, error);
	error = pc_set_refusal(set, access);
	if (error == PAPI_ENOCMP)
		return pc_fail_because(
			pc_set_put(set, error),
			"event set %d has no component yet; first add an event, or call PAPI_assign_eventset_component(set, 0)",
			set->handle);
	return error ? pc_fail(pc_set_put(set, error)) : PAPI_OK;
}

__attribute__((noinline)) static int allocate(int handle)
{
	struct pc_set ***row = &pc_sets.rows[handle / PC_SETS_PER_ROW];
	struct pc_set *set;

	if (handle == PC_MAX_SETS)
		return pc_fail_because(
			PAPI_ENOMEM,
			"a process can have %d event sets; destroy those that it has done with",
			PC_MAX_SETS);
	if (!*row)
		*row = calloc(PC_SETS_PER_ROW, sizeof(struct pc_set *));
	set = *row ? calloc(1, sizeof(*set)) : NULL;
	if (!set)
		return pc_fail(PAPI_ENOMEM);
	set->handle = handle;
	(*row)[handle % PC_SETS_PER_ROW] = set;
	pc_sets.count = handle + 1;
	return PAPI_OK;
}

int pc_set_create(int *handle)
{
	int error = PAPI_OK;

	pc_library_lock();
	while (first_free < pc_sets.count &&
	       pc_set_state(pc_set_at(first_free)) != PC_FREE)
		first_free++;
	if (first_free == pc_sets.count)
		error = allocate(first_free);
	if (!error) {
		struct pc_set *set = pc_set_at(first_free++);

		set->creator = pc_local.token;
		pc_set_move(set, PC_CREATE);
		*handle = set->handle;
	}
	pc_library_unlock();
	return error;
}

/* The set keeps its arrays and parts, for the next that gets this handle. */
void pc_set_destroy(struct pc_set *set)
{
	if (pc_set_state(set) != PC_UNBOUND)
		pc_set_clean(set);
	pc_library_lock();
	pc_set_move(set, PC_DESTROY);
	if (set->handle < first_free)
		first_free = set->handle;
	pc_library_unlock();
}

static bool is_callers(const struct pc_set *set)
{
	unsigned int creator;

	/* The creator is stored under this lock, and not under the set's. */
	pc_library_lock();
	creator = set->creator;
	pc_library_unlock();
	return creator == pc_token() && (pc_set_state(set) < PC_RUNNING ||
					 !set->component->runs_elsewhere(set));
}

void pc_sets_destroy(bool own_only)
{
	pc_debug_suspend();
	for (int handle = 0; handle < pc_sets.count; handle++) {
		struct pc_set *set = pc_set_at(handle);

		if (pc_set_state(set) == PC_FREE ||
		    (own_only && set->creator != pc_token()) ||
		    pc_set_get(handle, PC_CHANGE, &set))
			continue;
		if (!own_only || is_callers(set)) {
			if (pc_set_state(set) >= PC_RUNNING)
				pc_set_stop(set);
			pc_set_destroy(set);
		}
		pc_set_put(set, PAPI_OK);
	}
	pc_debug_resume();
}

void pc_sets_after_fork(void)
{
	for (int handle = 0; handle < pc_sets.count; handle++) {
		struct pc_set *set = pc_set_at(handle);

		pc_lock_after_fork(&set->lock);
		if (pc_set_state(set) >= PC_STOPPED)
			pc_set_after_fork(set);
	}
}
