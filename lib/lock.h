/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A lock that its holder may take again, even from a signal handler that has
 * interrupted the taking. No pthread mutex allows that. All zero is unlocked.
 */
#ifndef PC_LOCK_H
#define PC_LOCK_H

#include <stdbool.h>
#include <stdint.h>

/* So that calls between the library's files are direct. */
#pragma GCC visibility push(hidden)

struct pc_lock {
	/* The holder's token, and a bit that says that others wait. */
	uint32_t word;
	/* How many times it has been taken again. */
	volatile uint32_t depth;
};

void pc_lock(struct pc_lock *lock);
void pc_unlock(struct pc_lock *lock);

/* Fails if anyone holds it, the caller included. */
bool pc_trylock(struct pc_lock *lock);

/* Whether the calling thread holds it. */
bool pc_lock_held(const struct pc_lock *lock);

/* In the child of a fork: frees it of holders that were left behind. */
void pc_lock_after_fork(struct pc_lock *lock);

#pragma GCC visibility pop

#endif
