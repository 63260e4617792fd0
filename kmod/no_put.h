/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For the counter.h of a back end whose KVM gives user access back at each exit
 * from a guest, with interrupts off, and not when it puts a vCPU; see pmu.h.
 */
#ifndef PMUCTR_NO_PUT_H
#define PMUCTR_NO_PUT_H

#include "cpu.h"

static inline bool pmuctr_user_access_is_guests(void)
{
	return false;
}

static inline bool pmuctr_put_is_near(const struct pmuctr_cpu *cpu,
				      const struct task_struct *task)
{
	return false;
}

static inline void pmuctr_follow_put(struct task_struct *task)
{
}

#endif
