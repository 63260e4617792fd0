// SPDX-License-Identifier: GPL-2.0
/* The cases that need pmuctr.h, and so run on this library alone. */
#include <pmuctr.h>

#include "lengths.h"
#include "sets.h"

static int set;
static long long values[2];

#define READS(count)                                        \
	static void reads_of_##count(long times)            \
	{                                                   \
		const int handle = set;                     \
                                                            \
		do                                          \
			pmuctr_read(handle, values, count); \
		while (--times);                            \
	}

READS(1)
READS(2)

static void bench_read(long events)
{
	MUST(events == 1 || events == 2);
	init_library();
	set = running_set(events);
	report_cost("read",
		    measure(events == 1 ? reads_of_1 : reads_of_2, 500));
	MUST(values[0] > 500);
}

#define CALIBRATED(length)                                            \
	REPORT_REGION("calibrated", length, pmuctr_begin(&region, 1), \
		      pmuctr_end(&region, values, 1), values[0])

static void bench_lengths(long unused)
{
	struct pmuctr_region region;

	init_library();
	set = running_set(1);
	OK(pmuctr_calibrate(&region, set, 1));
	EACH_LENGTH(CALIBRATED)
}

int main(int argc, char **argv)
{
	static const struct benchmark cases[] = { { "read", bench_read },
						  { "lengths", bench_lengths },
						  {} };

	return run_benchmark(cases, argc, argv);
}
