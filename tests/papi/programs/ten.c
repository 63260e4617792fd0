// SPDX-License-Identifier: GPL-2.0
/*
 * Prints what calibrated regions of 0, 10 and 1000 instructions read. It is
 * compiled as C and as C++, at each level of optimisation.
 */
#include <pmuctr.h>
#include <stdio.h>
#include <stdlib.h>

#include "workloads.h"

static void check(int error)
{
	if (error) {
		fprintf(stderr, "%s\n", pmuctr_last_error());
		exit(1);
	}
}

/* The least of three, since a read that is preempted is made again. */
#define MEASURE(length, count)                                      \
	do {                                                        \
		long long values[count] = { 0 }, least = LLONG_MAX; \
                                                                    \
		for (int round = 0; round < 3; round++) {           \
			pmuctr_begin(&region, count);               \
			workload_straight(length);                  \
			check(pmuctr_end(&region, values, count));  \
			if (values[0] < least)                      \
				least = values[0];                  \
		}                                                   \
		printf("%lld ", least);                             \
	} while (0)

#define MEASURE_SET(count)                                    \
	do {                                                  \
		check(PAPI_start(set));                       \
		check(pmuctr_calibrate(&region, set, count)); \
		MEASURE(0, count);                            \
		MEASURE(10, count);                           \
		MEASURE(1000, count);                         \
		check(PAPI_stop(set, NULL));                  \
	} while (0)

int main(void)
{
	struct pmuctr_region region;
	int set = PAPI_NULL;

	check(PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT);
	check(PAPI_create_eventset(&set));
	check(PAPI_add_event(set, PAPI_TOT_INS));
	MEASURE_SET(1);
	check(PAPI_add_event(set, PAPI_TOT_CYC));
	MEASURE_SET(2);
	puts("done");
	return 0;
}
