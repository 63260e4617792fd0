/* SPDX-License-Identifier: BSD-3-Clause */
/* What the library keeps for each thread. */
#ifndef PC_THREAD_H
#define PC_THREAD_H

#include <pmuctr.h>

#include "set/set.h"

#pragma GCC visibility push(hidden)

typedef int (*pc_fast_call)(int handle, long long *values,
			    struct pc_thread *thread, uint64_t word);

/* The fast calls, unrolled for the counters of one set. */
struct pc_fast_calls {
	pc_fast_call read, accum, reset, start, stop;
};

/* The configuration that the thread's last start left in its context. */
struct pc_loaded {
	/* How many of the events another start may use; often 0. */
	int count;
	/* Another set may be loaded after it. */
	bool shareable;
	/* It serves two sets, side by side. */
	bool merged;
	/* Of the latest starts: how many were of the set before last, or the last. */
	int alternations;
	int repeats;
	const struct pc_set *last, *before_last;
	uint8_t counters[PMUCTR_MAX_EVENTS];
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
};

/* The thread's CPU time, as a function of the tick counter. */
struct pc_clock {
	/* It holds while the page has this sequence, until this tick. */
	uint32_t sequence;
	uint64_t deadline;
	/* nanoseconds = (ticks * scale >> 32) + offset */
	uint64_t scale;
	uint64_t offset;
};

/*
 * A child of fork finds these zeroed, by MADV_WIPEONFORK. They are reused but
 * never unmapped, so a stale pointer to one may be followed.
 */
struct pc_thread {
	/* Begins with the thread's struct pmuctr_hint. */
	volatile struct pmuctr_view view;
	/* The set that this thread runs, unless that is attached; or NULL. */
	struct pc_set *volatile running;
	/* Its PMUCTR_TARGET_SELF context, opened by the first start. */
	struct pc_context context;

	/* The set on the fast path; its view.key if it may start and stop. */
	struct pc_set *volatile fast;
	volatile uint64_t ready;
	const struct pc_fast_calls *volatile calls;

	volatile struct pc_clock clock;
	/* The latest CPU time that it was told. */
	volatile uint64_t virtual_ns;

	struct pc_loaded loaded;

	/* False in the idle state, and in one that a fork has wiped. */
	bool owned;
	struct pc_thread *next_free;
} __attribute__((aligned(64)));

/* The set that counts the calling thread, or NULL. Async-signal-safe. */
static inline struct pc_set *pc_running_set(void)
{
	return pc_local.thread->running;
}

/* In a signal handler: whether it has interrupted a call on an event set. */
static inline bool pc_in_call(void)
{
	return pc_local.calls ||
	       (pc_local.thread->view.reading && pc_local.thread->owned);
}

/* Gives the calling thread a state of its own. Returns PAPI's code. */
int pc_thread_create(void);

/* Makes sure of thread->context, for the calling thread. */
int pc_thread_open_context(struct pc_thread *thread);

/* Ends the calling thread's counting, and frees its state. */
void pc_thread_release(void);

/* Arranges for that, and pc_members_exit(), when this thread ends. */
int pc_thread_watch_exit(void);

void pc_threads_after_fork(void);

/* From registry.c: the list of threads. */
int pc_members_join(void);
bool pc_members_has_ids(void);
void pc_members_exit(void);
void pc_members_clear(void);
void pc_members_after_fork(void);

#pragma GCC visibility pop

#endif
