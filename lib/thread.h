/* SPDX-License-Identifier: BSD-3-Clause */
/* What the library keeps for each thread. */
#ifndef PC_THREAD_H
#define PC_THREAD_H

#include <pmuctr.h>

#include "eventset.h"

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
};

struct pc_local {
	/* Never NULL: a thread without state points at a shared, idle one. */
	struct pc_thread *thread;
	/* How many calls that hold a set's lock are in progress. */
	volatile uint32_t calls;
	/* Names the thread in a struct pc_lock; 0 until it takes one. */
	uint32_t token;
};

extern __thread struct pc_local pc_local
	__attribute__((tls_model("initial-exec"), visibility("hidden")));

/* The set that counts the calling thread, or NULL. Async-signal-safe. */
static inline struct pc_set *pc_running_set(void)
{
	return pc_local.thread->running;
}

/* In a signal handler: whether it has interrupted a call on an event set. */
static inline bool pc_in_call(void)
{
	return pc_local.calls || pc_local.thread->view.reading;
}

#endif
