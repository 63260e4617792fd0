// SPDX-License-Identifier: BSD-3-Clause
/* Handles: creating, finding, locking and destroying event sets. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "cpu/part.h"
#include "base/library.h"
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

/* Not the C library's sleep, which can be cancelled: a lock may be held. */
static void pause_briefly(void)
{
	static const struct timespec moment = { .tv_nsec = PAUSE_NS };
	int saved_errno = errno;

	syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
	errno = saved_errno;
}

int pc_set_await(struct pc_set *set)
{
	uint64_t deadline;

	if ((pc_local.calls == 1 && !pc_lock_held(&pc_library)) ||
	    pc_lock_held(&set->lock)) {
		pc_lock_contended(&set->lock);
		return PAPI_OK;
	}
	/* The holder may be waiting for a lock of the interrupted call. */
	deadline = pc_monotonic_ns() + NESTED_WAIT_NS;
	do {
		pause_briefly();
		if (pc_trylock(&set->lock))
			return PAPI_OK;
	} while (pc_monotonic_ns() < deadline);
	pc_local.calls--;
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
		pause_briefly();
		pc_set_lock(set);
		if (!set->lent || pc_fast_reclaim(set))
			return PAPI_OK;
	}
	return pc_fail_because(
		PAPI_EISRUN,
		"the thread that runs event set %d is halted in the middle of changing it; let it continue, and try again",
		set->handle);
}

int pc_set_admit(struct pc_set *set, enum pc_access access)
{
	int error = PAPI_OK;

	if (pc_set_must_reclaim(set, access) &&
	    pc_unlikely(!pc_fast_reclaim(set)))
		error = reclaim_patiently(set);
	if (error || !set->exists ||
	    (access == PC_CHANGE_STOPPED && set->running)) {
		int refusal = set->exists ? PAPI_EISRUN : PAPI_ENOEVST;

		pc_set_put(set);
		return error ? error : pc_fail(refusal);
	}
	return PAPI_OK;
}

int pc_set_refuse_unbound(struct pc_set *set)
{
	pc_set_put(set);
	return pc_fail_because(
		PAPI_ENOCMP,
		"event set %d has no component yet; first add an event, or call PAPI_assign_eventset_component(set, 0)",
		set->handle);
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
	set->direct.base = set->direct.bases;
	(*row)[handle % PC_SETS_PER_ROW] = set;
	pc_sets.count = handle + 1;
	return PAPI_OK;
}

int PAPI_create_eventset(int *handle)
{
	int error;

	if (!pc_initialized())
		return pc_fail(PAPI_ENOINIT);
	if (!handle || *handle != PAPI_NULL)
		return pc_fail_because(
			PAPI_EINVAL,
			"the handle must hold PAPI_NULL when its event set is created");
	error = pc_members_join();
	if (pc_unlikely(error))
		return error;
	pc_library_lock();
	while (first_free < pc_sets.count && pc_set_at(first_free)->exists)
		first_free++;
	if (first_free == pc_sets.count)
		error = allocate(first_free);
	if (!error) {
		struct pc_set *set = pc_set_at(first_free++);

		set->creator = pc_local.token;
		set->exists = true;
		*handle = set->handle;
	}
	pc_library_unlock();
	return error;
}

/* It keeps its arrays, for the next set that gets this handle. */
PC_INLINE void destroy(struct pc_set *set)
{
	if (set->bound)
		pc_set_clean(set);
	pc_library_lock();
	set->exists = false;
	if (set->handle < first_free)
		first_free = set->handle;
	pc_library_unlock();
}

int PAPI_destroy_eventset(int *handle)
{
	struct pc_set *set;
	int error;

	if (!handle)
		return pc_fail(PAPI_EINVAL);
	error = pc_set_get(*handle, PC_CHANGE_STOPPED, &set);
	if (error)
		return error;
	if (set->event_count) {
		error = pc_fail_because(
			PAPI_EINVAL,
			"event set %d still holds events; call PAPI_cleanup_eventset() first",
			*handle);
	} else {
		destroy(set);
		*handle = PAPI_NULL;
	}
	pc_set_put(set);
	return error;
}

static bool runs_elsewhere(const struct pc_set *set)
{
	return set->running && set->thread && set->thread != pc_local.thread;
}

static void destroy_sets(bool own_only)
{
	struct pc_set *set;

	pc_debug_suspend();
	for (int handle = 0; handle < pc_sets.count; handle++) {
		set = pc_set_at(handle);
		if (!set->exists || (own_only && set->creator != pc_token()) ||
		    pc_set_get(handle, PC_CHANGE, &set))
			continue;
		if (!own_only ||
		    (set->creator == pc_token() && !runs_elsewhere(set))) {
			if (set->running)
				pc_set_stop(set);
			destroy(set);
		}
		pc_set_put(set);
	}
	pc_debug_resume();
}

void pc_sets_destroy_all(void)
{
	destroy_sets(false);
}

void pc_sets_destroy_own(void)
{
	destroy_sets(true);
}

void pc_sets_after_fork(void)
{
	for (int handle = 0; handle < pc_sets.count; handle++) {
		struct pc_set *set = pc_set_at(handle);

		pc_lock_after_fork(&set->lock);
		if (set->exists)
			pc_set_after_fork(set);
	}
}

int PAPI_state(int handle, int *state)
{
	struct pc_set *set;
	int error;

	if (!state)
		return pc_fail(PAPI_EINVAL);
	error = pc_set_get(handle, PC_INSPECT, &set);
	if (error)
		return error;
	*state = set->state | (set->running ? PAPI_RUNNING : PAPI_STOPPED);
	pc_set_put(set);
	return PAPI_OK;
}
