/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_PERF_H
#define PMUCTR_COMPAT_PERF_H

#include <linux/perf_event.h>

#include "kernel_features.h"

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
