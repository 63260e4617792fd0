/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_ARM_PMU_H
#define PMUCTR_COMPAT_ARM_PMU_H

#include "kernel_features.h"

/* Has the kernel a driver for Arm's PMU, with the structures that we know? */
#ifdef HAVE_ARM_PMU
#define CAN_BORROW_ARM_PMU

#include <linux/perf/arm_pmu.h>

/* The context of @task's hardware events, under RCU. */
static inline struct perf_event_context *perf_context(struct task_struct *task)
{
#ifdef HAVE_ONE_PERF_CONTEXT
	return READ_ONCE(task->perf_event_ctxp);
#else
	return READ_ONCE(task->perf_event_ctxp[perf_hw_context]);
#endif
}
#endif

#endif
