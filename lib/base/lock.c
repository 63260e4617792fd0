// SPDX-License-Identifier: BSD-3-Clause
#include "base/lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

uint32_t pc_new_token(void)
{
	static uint32_t last;
	uint32_t token;

	do
		token = __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED) &
			~PC_LOCK_WAITERS;
	while (!token);
	pc_local.token = token;
	return token;
}

static void futex(struct pc_lock *lock, int operation, uint32_t value)
{
	int saved_errno = errno;

	syscall(SYS_futex, &lock->word, operation, value, NULL);
	errno = saved_errno;
}

static inline bool replace(struct pc_lock *lock, uint32_t old, uint32_t word)
{
	return __atomic_compare_exchange_n(&lock->word, &old, word, false,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

bool pc_lock_held(const struct pc_lock *lock)
{
	return (__atomic_load_n(&lock->word, __ATOMIC_RELAXED) &
		~PC_LOCK_WAITERS) == pc_token();
}

void pc_lock_contended(struct pc_lock *lock)
{
	if (pc_lock_held(lock)) {
		lock->depth++;
		return;
	}
	/* The waiters' bit is kept: this thread may not be the only one. */
	while (!replace(lock, 0, pc_token() | PC_LOCK_WAITERS)) {
		uint32_t word = __atomic_load_n(&lock->word, __ATOMIC_RELAXED);

		if (word && replace(lock, word, word | PC_LOCK_WAITERS))
			futex(lock, FUTEX_WAIT_PRIVATE, word | PC_LOCK_WAITERS);
	}
}

void pc_lock_wake(struct pc_lock *lock)
{
	futex(lock, FUTEX_WAKE_PRIVATE, 1);
}

void pc_lock_after_fork(struct pc_lock *lock)
{
	if (lock->word && !pc_lock_held(lock))
		*lock = (struct pc_lock){ 0 };
}
