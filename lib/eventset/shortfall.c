// SPDX-License-Identifier: BSD-3-Clause
/* Counts that the module knows to be short must never pass for right ones. */
#include "error.h"
#include "eventset/internal.h"
#include "init.h"

/* The kinds of CPU on which every event of the set is accounted for. */
static unsigned int covered_kinds(const struct pc_set *set)
{
	unsigned int presets = ~0U, natives = ~0U, by_hand = 0;
	const struct pmuctr_info *info = pc_driver_info();
	unsigned int all = info ? (1U << info->kind_count) - 1 : 0;

	for (int i = 0; i < set->event_count; i++) {
		const struct pc_event *event = set->events[i].event;

		if (!event->term_count)
			continue;
		if (IS_NATIVE(event->code) && (event->kinds & all) != all) {
			natives = 0;
			by_hand |= event->kinds;
		} else {
			presets &= event->kinds;
		}
	}
	/* Whoever names a native event of each kind means to add them up. */
	return presets & (natives | by_hand);
}

int pc_set_check_counts(const struct pc_set *set,
			const struct pmuctr_counts *counts,
			const uint64_t *since)
{
	unsigned int visited = 0;

	if (pc_unlikely(counts->status & PMUCTR_STATUS_REVOKED))
		return pc_fail_because(
			PAPI_ECLOST,
			"the counts are short: either a task executed a set-user-ID or unreadable program (count it as the user that it becomes), or perf_event or a KVM guest took the PMU (end that program or guest, and run this one again)");
	if (pc_unlikely(counts->status & PMUCTR_STATUS_MISSED))
		return pc_fail_because(
			PAPI_ECLOST,
			"the counts are short: a child could not be counted, for lack of memory or counters or because of the module's limit of tasks (see pmuctr(4))");
	if (pc_unlikely(counts->status & PMUCTR_STATUS_GUEST))
		return pc_fail_because(
			PAPI_ECLOST,
			"the counts are incomplete: a task ran a KVM guest, whose events these counters cannot tell from the task's own; count threads that run no vCPU, or whole CPUs");
	for (int kind = 0; kind < PMUCTR_MAX_KINDS; kind++)
		if (counts->time[kind] > (since ? since[kind] : 0))
			visited |= 1U << kind;
	if (pc_unlikely(visited & ~covered_kinds(set)))
		return pc_fail_because(
			PAPI_ECLOST,
			"the counts are partial: the task also ran on a kind of CPU that lacks one of the events; pin it to one kind (taskset), or choose events that all kinds have");
	return PAPI_OK;
}
