/* SPDX-License-Identifier: BSD-3-Clause */
/* Thread-local storage: small, since dlopen() has little to share out. */
#ifndef PC_LOCAL_H
#define PC_LOCAL_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

struct pc_local {
	/* Never NULL: a thread without state points at a shared, idle one. */
	struct pc_thread *thread;
	/* How many calls that hold a set's lock are in progress. */
	volatile uint32_t calls;
	/* Names the thread in a struct pc_lock; 0 until it takes one. */
	uint32_t token;
	/* Its entry in the list of threads, if that is of this generation. */
	struct pc_member *member;
	uint32_t generation;
};

extern __thread struct pc_local pc_local
	__attribute__((tls_model("initial-exec"), visibility("hidden")));

/* The calling thread's token, which is never 0. */
uint32_t pc_new_token(void) __attribute__((cold));
static inline uint32_t pc_token(void)
{
	return pc_local.token ? pc_local.token : pc_new_token();
}

#pragma GCC visibility pop

#endif
