/* SPDX-License-Identifier: BSD-3-Clause */
/* The kernel's clocks as one number, and a pause. Async-signal-safe. */
#pragma once

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PC_NS_PER_SECOND 1000000000

static inline uint64_t pc_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * PC_NS_PER_SECOND + now.tv_nsec;
}

static inline uint64_t pc_monotonic_ns(void)
{
	return pc_clock_ns(CLOCK_MONOTONIC);
}

/* A pause is safe under a lock: unlike nanosleep(), it is uncancellable. */
static inline void pc_pause(long ns)
{
	const struct timespec moment = { .tv_nsec = ns };
	int saved_errno = errno;

	syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
	errno = saved_errno;
}
