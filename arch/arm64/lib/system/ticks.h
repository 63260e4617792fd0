/* SPDX-License-Identifier: BSD-3-Clause */
/* The tick counter. The PMU's counters are read by <pmuctr.h>. */
#ifndef PC_TICKS_H
#define PC_TICKS_H

#include <pmuctr.h>

static inline uint64_t pc_ticks(void)
{
	uint64_t ticks;

	pmuctr_fence();
	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
	return ticks;
}

#endif
