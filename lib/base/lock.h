/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A lock that its holder may take again, even from a signal handler that has
 * interrupted the taking. No pthread mutex allows that. All zero is unlocked.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/local.h"

#define pc_likely(condition) __builtin_expect(!!(condition), 1)
#define pc_unlikely(condition) __builtin_expect(!!(condition), 0)
#define PC_INLINE static inline __attribute__((always_inline))

#pragma GCC visibility push(hidden)

struct pc_lock {
	/* The holder's token, and a bit that says that others wait. */
	uint32_t word;
	/* How many times it has been taken again. */
	volatile uint32_t depth;
};

#define PC_LOCK_WAITERS 0x80000000U

/* The calling thread's token, which is never 0. */
uint32_t pc_new_token(void) __attribute__((cold));
static inline uint32_t pc_token(void)
{
	return pc_local.token ? pc_local.token : pc_new_token();
}

void pc_lock_contended(struct pc_lock *lock);
void pc_lock_wake(struct pc_lock *lock);

/* Fails if anyone holds the lock, the caller included. */
static inline bool pc_trylock(struct pc_lock *lock)
{
	uint32_t free = 0;

	return __atomic_compare_exchange_n(&lock->word, &free, pc_token(),
					   false, __ATOMIC_ACQUIRE,
					   __ATOMIC_RELAXED);
}

static inline void pc_lock(struct pc_lock *lock)
{
	if (pc_unlikely(!pc_trylock(lock)))
		pc_lock_contended(lock);
}

static inline void pc_unlock(struct pc_lock *lock)
{
	if (pc_unlikely(lock->depth))
		lock->depth--;
	else if (pc_unlikely(
			 __atomic_exchange_n(&lock->word, 0, __ATOMIC_RELEASE) &
			 PC_LOCK_WAITERS))
		pc_lock_wake(lock);
}

/* Whether the calling thread holds it. */
bool pc_lock_held(const struct pc_lock *lock);

/* In the child of a fork: frees it of holders that were left behind. */
void pc_lock_after_fork(struct pc_lock *lock);

#pragma GCC visibility pop
