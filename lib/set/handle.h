/* SPDX-License-Identifier: BSD-3-Clause */
/* From a handle to a locked set. Every call does this, so it is inline. */
#ifndef PC_EVENTSET_TABLE_H
#define PC_EVENTSET_TABLE_H

#include "base/error.h"
#include "base/library.h"
#include "cpu/thread.h"

#pragma GCC visibility push(hidden)

#define PC_SETS_PER_ROW 512
#define PC_MAX_SETS (512 * PC_SETS_PER_ROW)

/* It only grows, under the library lock, so finding a set takes no lock. */
struct pc_set_table {
	struct pc_set **rows[PC_MAX_SETS / PC_SETS_PER_ROW];
	atomic_int count;
};

extern struct pc_set_table pc_sets;

enum pc_access {
	/* Looks at the set. Allowed in a handler that interrupts a call. */
	PC_INSPECT,
	/* The same, and samples the counts. */
	PC_SAMPLE,
	/* Changes the set. Refused in a handler that interrupts a call. */
	PC_CHANGE,
	/* The same, and refused with PAPI_EISRUN if it runs. */
	PC_CHANGE_STOPPED,
};

int pc_refuse_nested_change(void) __attribute__((cold));

/* Ends a pc_set_lock() that found the lock taken; undoes it if it fails. */
int pc_set_await(struct pc_set *set) __attribute__((cold));

/* The rarer checks on a locked set. Both unlock it when they fail. */
int pc_set_admit(struct pc_set *set, enum pc_access access);
int pc_set_refuse_unbound(struct pc_set *set) __attribute__((cold));

/* From lending.c. */
void pc_fast_lend(struct pc_set *set);
bool pc_fast_reclaim(struct pc_set *set);

#define PC_INLINE static inline __attribute__((always_inline))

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

PC_INLINE bool pc_set_must_reclaim(const struct pc_set *set,
				   enum pc_access access)
{
	return (access >= PC_CHANGE ||
		(access == PC_SAMPLE && set->thread != pc_local.thread)) &&
	       set->lent;
}

/* Finds and locks a set. Returns PAPI's code; on success, pc_set_put() it. */
PC_INLINE int pc_set_get(int handle, enum pc_access access,
			 struct pc_set **result)
{
	struct pc_set *set;

	pc_check_fork();
	if (pc_unlikely((unsigned int)handle >= (unsigned int)pc_sets.count)) {
		pc_fail(PAPI_ENOEVST);
		return PAPI_ENOEVST;
	}
	*result = set = pc_set_at(handle);
	if (pc_unlikely(access >= PC_CHANGE && pc_in_call()))
		return pc_refuse_nested_change();
	if (access >= PC_CHANGE) {
		pc_set_lock(set);
	} else {
		pc_local.calls++;
		if (pc_unlikely(!pc_trylock(&set->lock)) && pc_set_await(set))
			return PAPI_EISRUN;
	}
	if (pc_unlikely(pc_set_must_reclaim(set, access) || !set->exists ||
			(access == PC_CHANGE_STOPPED && set->running)))
		return pc_set_admit(set, access);
	return PAPI_OK;
}

/* The same, and PAPI_ENOCMP for a set that has no component yet. */
PC_INLINE int pc_set_get_bound(int handle, enum pc_access access,
			       struct pc_set **set)
{
	int error = pc_set_get(handle, access, set);

	return pc_likely(error || (*set)->bound) ? error :
						   pc_set_refuse_unbound(*set);
}

PC_INLINE void pc_set_put(struct pc_set *set)
{
	if (set->lendable && !set->lent)
		pc_fast_lend(set);
	pc_set_unlock(set);
}

#pragma GCC visibility pop

#endif
