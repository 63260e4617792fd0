/* SPDX-License-Identifier: BSD-3-Clause */
/* What the processor's component keeps for each thread. */
#pragma once

#include "driver/driver.h"
#include "set/set.h"

#pragma GCC visibility push(hidden)

struct pc_thread;
typedef int (*pc_fast_call)(int handle, long long *values,
			    struct pc_thread *thread, uint64_t word);

/* The fast calls, unrolled for the counters of one set. */
struct pc_fast_calls {
	pc_fast_call read, accum, reset, start, stop;
};

/* The configuration that the thread's last start left in its context. */
struct pc_loaded {
	/* How much of the assignment another start may use; often 0. */
	int count;
	/* Another set may be loaded after it. */
	bool shareable;
	/* The configuration serves two sets, side by side. */
	bool merged;
	/* How many starts in a row were of the set before last, or the last. */
	int alternations;
	int repeats;
	const struct pc_set *last, *before_last;
	uint8_t counters[PMUCTR_MAX_EVENTS];
	struct pmuctr_event assignment[PMUCTR_MAX_EVENTS];
};

/* The thread's CPU time, as a function of the tick counter. */
struct pc_clock {
	/* The function holds for this sequence of the page, to this tick. */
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
	/* The PMUCTR_TARGET_SELF context, opened by the first start. */
	struct pc_context context;

	/* The set on the fast path; its view.key if it may start and stop. */
	struct pc_set *volatile fast;
	volatile uint64_t ready;
	const struct pc_fast_calls *volatile calls;

	volatile struct pc_clock clock;
	/* The latest CPU time that the thread was told. */
	volatile uint64_t virtual_ns;

	struct pc_loaded loaded;

	/* False in the idle state, and in one that a fork has wiped. */
	bool owned;
	struct pc_thread *next_free;
} __attribute__((aligned(64)));

_Static_assert(sizeof(struct pc_thread) <= PC_VIEW_ROOM,
	       "the idle view stands for a whole thread");

/* In view.reading during a fast call that changes the set. Reads add 1. */
#define PC_CHANGING 0x10000

/* ThreadSanitizer cannot see the barrier that orders the fast path. */
#define PC_UNCHECKED __attribute__((no_sanitize("thread")))

/* Never NULL, but not @owned until pc_thread_create(). */
#define pc_own_thread() ((struct pc_thread *)pc_local.view)

/* Acquires, as another thread may have stopped the set and moved the epoch. */
static inline struct pc_set *pc_thread_running(struct pc_thread *thread)
{
	return __atomic_load_n(&thread->running, __ATOMIC_ACQUIRE);
}

static inline void pc_fast_forget(struct pc_thread *thread)
{
	thread->view.key = 0;
	thread->ready = 0;
	/* Whoever sees this store also sees how the thread left the set. */
	__atomic_store_n(&thread->fast, NULL, __ATOMIC_RELEASE);
}

/* These three are for the calling thread. The first two return PAPI's code. */
int pc_thread_create(void);
int pc_thread_open_context(struct pc_thread *thread);
void pc_thread_destroy(struct pc_thread *thread);

void pc_threads_after_fork(void);

#pragma GCC visibility pop
