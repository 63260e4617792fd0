// SPDX-License-Identifier: BSD-3-Clause
/* The events that the module counts without a counter, by perf's names. */
#include <string.h>

#include "events/native.h"

#define SOURCE(source) (1U << (source))

static const struct {
	const char *names;
	unsigned int sources;
	const char *description;
} events[] = {
	{ "TASK-CLOCK PERF_COUNT_SW_TASK_CLOCK", SOURCE(PC_SOFTWARE_TIME),
	  "Nanoseconds that the task ran, in any mode" },
	{ "CPU-CLOCK PERF_COUNT_SW_CPU_CLOCK", SOURCE(PC_SOFTWARE_TIME),
	  "Nanoseconds that the task ran, or the CPU was counted" },
	{ "PAGE-FAULTS FAULTS PERF_COUNT_SW_PAGE_FAULTS",
	  SOURCE(PMUCTR_MINOR_FAULTS) | SOURCE(PMUCTR_MAJOR_FAULTS),
	  "Page faults that the kernel served for the task" },
	{ "MINOR-FAULTS PERF_COUNT_SW_PAGE_FAULTS_MIN",
	  SOURCE(PMUCTR_MINOR_FAULTS), "Page faults that needed no I/O" },
	{ "MAJOR-FAULTS PERF_COUNT_SW_PAGE_FAULTS_MAJ",
	  SOURCE(PMUCTR_MAJOR_FAULTS), "Page faults that waited for I/O" },
	{ "CONTEXT-SWITCHES CS PERF_COUNT_SW_CONTEXT_SWITCHES",
	  SOURCE(PMUCTR_SWITCHES), "Times that the task left a CPU" },
	{ "CPU-MIGRATIONS MIGRATIONS PERF_COUNT_SW_CPU_MIGRATIONS",
	  SOURCE(PMUCTR_MIGRATIONS),
	  "Times that the task moved to another CPU" },
};

#define EVENT_COUNT (sizeof(events) / sizeof(*events))

const char *pc_software_name(unsigned int source)
{
	static const char *const names[PC_SOFTWARE_SOURCES] = {
		[PMUCTR_MINOR_FAULTS] = "perf::MINOR-FAULTS",
		[PMUCTR_MAJOR_FAULTS] = "perf::MAJOR-FAULTS",
		[PMUCTR_SWITCHES] = "perf::CONTEXT-SWITCHES",
		[PMUCTR_MIGRATIONS] = "perf::CPU-MIGRATIONS",
		[PC_SOFTWARE_TIME] = "perf::TASK-CLOCK",
	};

	return names[source];
}

const char *pc_software_names(unsigned int index)
{
	return index < EVENT_COUNT ? events[index].names : NULL;
}

static void push_sources(struct pc_entry *entry, unsigned int sources)
{
	for (unsigned int source = 0; source < PC_SOFTWARE_SOURCES; source++) {
		if (!(sources & SOURCE(source)))
			continue;
		pc_entry_push(entry,
			      (struct pc_step){ PC_STEP_SOFTWARE, source, 0 });
		if (sources & (SOURCE(source) - 1))
			pc_entry_push(entry,
				      (struct pc_step){ .operation = '+' });
	}
	if (sources == SOURCE(PC_SOFTWARE_TIME))
		entry->units = "ns";
}

bool pc_entry_push_software(struct pc_entry *entry, const char *name)
{
	for (size_t i = 0; i < EVENT_COUNT; i++) {
		if (!pc_word_in(name, strlen(name), events[i].names))
			continue;
		pc_entry_set(entry, &entry->description, events[i].description);
		push_sources(entry, events[i].sources);
		return true;
	}
	return false;
}
