/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_PERF_H
#define PMUCTR_PERF_H

#include <linux/sched/signal.h>

#include "compat/perf.h"

/*
 * The PMU, never freed, to which perf_event gives such an event on @cpu; or its
 * refusal. The event never runs. May sleep.
 */
static inline struct pmu *pmuctr_perf_pmu(u32 type, u64 config,
					  unsigned int cpu)
{
	struct perf_event_attr attributes = {
		.type = type,
		.size = sizeof(attributes),
		.config = config,
		.disabled = true,
	};
	struct perf_event *event;
	struct pmu *pmu;

	event = perf_event_create_kernel_counter(&attributes, cpu, NULL, NULL,
						 NULL);
	if (IS_ERR(event))
		return ERR_CAST(event);
	pmu = event->pmu;
	perf_event_release_kernel(event);
	return pmu;
}

static inline bool pmuctr_perf_context_has(struct perf_event_context *context,
					   const struct pmu *pmu)
{
	struct perf_event *event;

	list_for_each_entry_rcu(event, &context->event_list, event_entry)
		if (event->pmu == pmu &&
		    READ_ONCE(event->state) >= PERF_EVENT_STATE_OFF)
			return true;
	return false;
}

/* A task that perf counts is on no counter while it sleeps, but would lose. */
static inline bool pmuctr_perf_follows_a_task(const struct pmu *pmu)
{
	struct task_struct *process, *task;
	bool found = false;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		struct perf_event_context *context = perf_context(task);

		found = found ||
			(context && pmuctr_perf_context_has(context, pmu));
	}
	rcu_read_unlock();
	return found;
}

#endif
