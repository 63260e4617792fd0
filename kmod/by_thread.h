/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For the counter.h of a back end whose user access belongs to the thread, and
 * so comes only through its slots; see pmu.h.
 */
#ifndef PMUCTR_BY_THREAD_H
#define PMUCTR_BY_THREAD_H

#include "cpu.h"

#define PMUCTR_KERNEL_ZEROES false
#define PMUCTR_ACCESS_BY_THREAD true

static inline bool pmuctr_mm_may_look(const struct task_struct *task)
{
	return false;
}

static inline bool pmuctr_any_mm_may_look(void)
{
	return false;
}

static inline bool pmuctr_mm_may_peek(const struct task_struct *task)
{
	return false;
}

static inline u64 pmuctr_viewer(const struct task_struct *task, u64 by_slots)
{
	return by_slots;
}

static inline bool pmuctr_switch_will_zero(const struct pmuctr_cpu *cpu,
					   const struct task_struct *next)
{
	return false;
}

#endif
