/* SPDX-License-Identifier: BSD-3-Clause */
/* What all layers know of the process: initialisation, forks and one lock. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/lock.h"

#pragma GCC visibility push(hidden)

/*
 * For PAPI_library_init(). @after_fork then runs in a child's first call, with
 * the library lock usable, and @thread_exit in each hooked thread as it ends.
 */
int pc_hook_process(void (*after_fork)(void), void (*thread_exit)(void));
int pc_hook_thread(void);

/* True from PAPI_library_init() to PAPI_shutdown(); a child inherits it. */
extern atomic_bool pc_is_initialized;

static inline bool pc_initialized(void)
{
	return atomic_load_explicit(&pc_is_initialized, memory_order_acquire);
}

/* Zeroed memory that a child of fork finds zeroed again; NULL is ENOMEM. */
void *pc_map_unshared(size_t size);

/* Points at a byte that the kernel clears in the child of any fork. */
extern const volatile bool *pc_fork_handled;
void pc_handle_fork(void) __attribute__((cold));

/* Call this before using any state that a fork leaves stale. */
static inline void pc_check_fork(void)
{
	/* Another thread's first PAPI_library_init() may be setting it. */
	const volatile bool *handled =
		__atomic_load_n(&pc_fork_handled, __ATOMIC_ACQUIRE);

	if (pc_unlikely(!__atomic_load_n(handled, __ATOMIC_ACQUIRE)))
		pc_handle_fork();
}

/*
 * Serialises what belongs to the whole process: the table of event sets, the
 * list of threads and the descriptor. It nests. Take it after the lock of an
 * event set, never before.
 */
extern struct pc_lock pc_library;

static inline void pc_library_lock(void)
{
	pc_check_fork();
	pc_lock(&pc_library);
}

static inline void pc_library_unlock(void)
{
	pc_unlock(&pc_library);
}

#pragma GCC visibility pop
