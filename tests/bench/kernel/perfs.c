// SPDX-License-Identifier: GPL-2.0
/* The same read by perf_event_read_local(), which is not exported. */
#include <linux/perf_event.h>

#include "measure.h"

static unsigned long address, read;
module_param(address, ulong, 0);
module_param(read, ulong, 0444);

static struct perf_event *events[2];
static u64 values[2];

static noinline void reads(unsigned int times)
{
	typeof(&perf_event_read_local) read_local = (void *)address;

	do {
		read_local(events[0], &values[0], NULL, NULL);
		read_local(events[1], &values[1], NULL, NULL);
	} while (--times);
}

static struct perf_event *open_event(u64 config)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE,
					.size = sizeof(attr),
					.config = config,
					.pinned = 1,
					.exclude_user = 1 };

	/* The guest has one CPU. */
	return perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL);
}

static int __init load(void)
{
	unsigned int i;

	events[0] = open_event(PERF_COUNT_HW_INSTRUCTIONS);
	events[1] = open_event(PERF_COUNT_HW_CPU_CYCLES);
	if (address && !IS_ERR(events[0]) && !IS_ERR(events[1]))
		read = measure(reads);
	for (i = 0; i < ARRAY_SIZE(events); i++)
		if (!IS_ERR(events[i]))
			perf_event_release_kernel(events[i]);
	return values[0] > TIMES && values[1] > TIMES ? 0 : -ENODATA;
}

module_init(load);
