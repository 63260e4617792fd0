// SPDX-License-Identifier: GPL-2.0
/* A group of perf_event's, used by hand: the rival where Debian has no PAPI. */
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cases.h"
#include "measure.h"

static int leader;
static struct {
	uint64_t count, values[4];
} group;

int open_perf_group(long events)
{
	static const uint64_t codes[] = { PERF_COUNT_HW_INSTRUCTIONS,
					  PERF_COUNT_HW_CPU_CYCLES,
					  PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
					  PERF_COUNT_HW_BRANCH_MISSES };
	int first = -1;

	MUST(events >= 1 && events <= 4);
	for (long i = 0; i < events; i++) {
		struct perf_event_attr attr = { .size = sizeof(attr),
						.config = codes[i],
						.read_format =
							PERF_FORMAT_GROUP,
						.exclude_kernel = 1 };
		int file = (int)syscall(SYS_perf_event_open, &attr, 0, -1,
					first, 0);

		MUST(file >= 0);
		first = i ? first : file;
	}
	return first;
}

static void reads(long times)
{
	while (times--)
		MUST(read(leader, &group, sizeof(group)) > 0);
}

/* As PAPI's start counts from zero, and its stop gives the values. */
static void starts_and_stops(long times)
{
	while (times--) {
		ioctl(leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
		ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
		ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
		reads(1);
	}
}

void bench_perf_calls(long events)
{
	leader = open_perf_group(events);
	report_cost("read", measure(reads, 100));
	report_cost("start-stop", measure(starts_and_stops, 100));
	MUST(group.count == (uint64_t)events && group.values[0]);
}
