/* SPDX-License-Identifier: BSD-3-Clause */
/* From a handle to a locked set. Every call does this, so it is inline. */
#pragma once

#include "base/error.h"
#include "base/library.h"
#include "set/set.h"

#pragma GCC visibility push(hidden)

#define PC_SETS_PER_ROW 512
#define PC_MAX_SETS (512 * PC_SETS_PER_ROW)

/* The table only grows, under the library lock, so a lookup takes no lock. */
struct pc_set_table {
	struct pc_set **rows[PC_MAX_SETS / PC_SETS_PER_ROW];
	atomic_int count;
};

extern struct pc_set_table pc_sets;

/* What a call does to a set, and in which states it can. Combine these. */
enum pc_access {
	/* Looks at the set. Allowed in a handler that interrupts a call. */
	PC_INSPECT = 0,
	/* The same, and samples the counts. */
	PC_SAMPLE = 1,
	/* Changes the set. Refused in a handler that interrupts a call. */
	PC_CHANGE = 2,
	PC_IF_BOUND = 4, /* else PAPI_ENOCMP */
	PC_IF_STOPPED = 8, /* else PAPI_EISRUN */
};

/* PAPI_OK, or why a call cannot have a set in its present state. */
PC_INLINE int pc_set_refusal(const struct pc_set *set, unsigned int access)
{
	enum pc_state state = pc_set_state(set);

	if (state == PC_FREE)
		return PAPI_ENOEVST;
	if (state == PC_UNBOUND && (access & PC_IF_BOUND))
		return PAPI_ENOCMP;
	return state >= PC_RUNNING && (access & PC_IF_STOPPED) ? PAPI_EISRUN :
								 PAPI_OK;
}

int pc_refuse_nested_change(void) __attribute__((cold));

/* Waits a little for a set that pc_set_lock_if_safe() could not have. */
int pc_set_await(struct pc_set *set) __attribute__((cold));

/* Reclaims a locked set if it is lent, and unlocks it if it is refused. */
int pc_set_get_slowly(struct pc_set *set, unsigned int access);

int pc_set_create(int *handle);
void pc_set_destroy(struct pc_set *set);
/* All sets; or those that the caller created, unless another runs them. */
void pc_sets_destroy(bool own_only);
void pc_sets_after_fork(void);

PC_INLINE struct pc_set *pc_set_at(unsigned int handle)
{
	return pc_sets.rows[handle / PC_SETS_PER_ROW][handle % PC_SETS_PER_ROW];
}

PC_INLINE void pc_set_lock(struct pc_set *set)
{
	pc_local.calls++;
	pc_lock(&set->lock);
}

PC_INLINE void pc_set_unlock(struct pc_set *set)
{
	pc_unlock(&set->lock);
	pc_local.calls--;
}

/*
 * For callers that may be signal handlers. It does not wait if an interrupted
 * call holds another lock, since this one's holder may be waiting for that.
 */
PC_INLINE bool pc_set_lock_if_safe(struct pc_set *set)
{
	pc_local.calls++;
	if (pc_likely(pc_trylock(&set->lock)))
		return true;
	if ((pc_local.calls == 1 && !pc_lock_held(&pc_library)) ||
	    pc_lock_held(&set->lock)) {
		pc_lock_contended(&set->lock);
		return true;
	}
	pc_local.calls--;
	return false;
}

/* Finds and locks a set. Returns PAPI's code; on success, pc_set_put() it. */
PC_INLINE int pc_set_get(int handle, unsigned int access,
			 struct pc_set **result)
{
	struct pc_set *set;

	pc_check_fork();
	if (pc_unlikely((unsigned int)handle >= (unsigned int)pc_sets.count)) {
		pc_fail(PAPI_ENOEVST);
		return PAPI_ENOEVST;
	}
	*result = set = pc_set_at(handle);
	if (pc_unlikely((access & PC_CHANGE) && pc_in_call()))
		return pc_refuse_nested_change();
	if (access & PC_CHANGE)
		pc_set_lock(set);
	else if (pc_unlikely(!pc_set_lock_if_safe(set)) && pc_set_await(set))
		return PAPI_EISRUN;
	if (pc_unlikely(set->loan == PC_LENT || pc_set_refusal(set, access)))
		return pc_set_get_slowly(set, access);
	return PAPI_OK;
}

/* Unlocks the set, and returns @result. */
PC_INLINE int pc_set_put(struct pc_set *set, int result)
{
	if (set->loan == PC_LENDABLE)
		set->component->lend(set);
	pc_set_unlock(set);
	return result;
}

#pragma GCC visibility pop
