/* SPDX-License-Identifier: BSD-3-Clause */
/* What the files of the event sets share with each other, and with init.c. */
#ifndef PC_EVENTSET_INTERNAL_H
#define PC_EVENTSET_INTERNAL_H

#include "set/handle.h"

#pragma GCC visibility push(hidden)

/* table.c */
void pc_sets_after_fork(void);
void pc_sets_destroy_all(void);
/* Those that the calling thread created, unless another runs them. */
void pc_sets_destroy_own(void);

/* events.c */
int pc_set_bind(struct pc_set *set);
void pc_set_clean(struct pc_set *set);
/* Call this before the events or the options of a stopped set change. */
void pc_set_invalidate(struct pc_set *set);

/* counting.c: the calls that the fast path passes on, and their parts. */
int pc_start(int handle);
int pc_stop(int handle, long long *values);
int pc_read(int handle, long long *values);
int pc_accum(int handle, long long *values);
int pc_reset(int handle);
int pc_set_stop(struct pc_set *set);
void pc_set_after_fork(struct pc_set *set);
/* The calling thread is going: its running set keeps what it has counted. */
void pc_set_leave_thread(struct pc_thread *thread);

/*
 * plan.c. A thread's configuration can hold two sets: the second has a window
 * of up to PC_WINDOW counters, after as many of the first.
 */
#define PC_WINDOW 4

PC_INLINE bool pc_plan(struct pc_set *set, uint64_t taken)
{
	struct pc_direct *direct = &set->direct;
	/* Only a thread's own sets gain by the low counters: leave those. */
	enum pc_placement placement = set->target == PC_TARGET_SELF &&
						      !set->watcher ?
					      PC_PLACE_IN_ORDER :
					      PC_PLACE_FROM_TOP;
	enum pc_fit fit = pc_assign(set->terms, set->term_count, taken,
				    placement, pc_set_modes(set), direct->plan);

	direct->in_order = fit == PC_FIT_IN_ORDER;
	direct->displaced = taken != 0;
	direct->studied = false;
	direct->planned = fit != PC_NO_FIT;
	return direct->planned;
}

/* Brings the plan up to date. False if the terms do not fit. */
bool pc_plan_prepare(struct pc_set *set);
/* Whether the thread's configuration serves the set, from direct.first on. */
bool pc_plan_is_loaded(struct pc_set *set);
/* PAPI's code; or PC_NO_ROOM, unrecorded, if others hold the counters. */
#define PC_NO_ROOM 1
int pc_plan_load(struct pc_set *set);

/* direct.c: the values that @counts, all since the start, stand for. */
void pc_direct_values(const struct pc_set *set,
		      const struct pmuctr_counts *counts, long long *values);

/* target.c */
int pc_set_open_target(struct pc_set *set);
int pc_set_attach(struct pc_set *set, unsigned long tid);
int pc_set_detach(struct pc_set *set);
int pc_set_attach_cpu(struct pc_set *set, unsigned int cpu);
int pc_set_inherit(struct pc_set *set, int inherit);
int pc_set_granularity(struct pc_set *set, int granularity);
int pc_set_multiplex(struct pc_set *set, int ns, int flags);

/* fast.c: by the first counter, and the number of events less one. */
extern const struct pc_fast_calls pc_fast_variants[PC_WINDOW + 1]
						  [PMUCTR_VIEW_EVENTS];
int pc_fast_rebase(int handle);

/* In view.reading during a fast call that changes the set. Reads add 1. */
#define PC_CHANGING 0x10000

/* ThreadSanitizer cannot see the barrier that orders the fast path. */
#define PC_UNCHECKED __attribute__((no_sanitize("thread")))

static inline void pc_fast_forget(struct pc_thread *thread)
{
	thread->view.key = 0;
	thread->ready = 0;
	/* Whoever sees this also sees how the thread left the set. */
	__atomic_store_n(&thread->fast, NULL, __ATOMIC_RELEASE);
}

/* Another thread may have stopped the set, and advanced the epoch. */
static inline struct pc_set *pc_thread_running(struct pc_thread *thread)
{
	return __atomic_load_n(&thread->running, __ATOMIC_ACQUIRE);
}

#pragma GCC visibility pop

#endif
