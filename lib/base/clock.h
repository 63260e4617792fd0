/* SPDX-License-Identifier: BSD-3-Clause */
/* CLOCK_MONOTONIC as one number. Async-signal-safe. */
#ifndef PC_CLOCK_H
#define PC_CLOCK_H

#include <stdint.h>
#include <time.h>

#define PC_NS_PER_SECOND 1000000000

static inline uint64_t pc_monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * PC_NS_PER_SECOND + now.tv_nsec;
}

#endif
