/* SPDX-License-Identifier: BSD-3-Clause */
/* The tick counter. The PMU's counters are read by <pmuctr.h>. */
#ifndef PC_TICKS_H
#define PC_TICKS_H

#include <pmuctr.h>

static inline uint64_t pc_ticks(void)
{
	uint64_t ticks;

	__asm__ volatile("rdtime %0" : "=r"(ticks) : : "memory");
	return ticks;
}

#endif
