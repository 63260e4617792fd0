// SPDX-License-Identifier: BSD-3-Clause
#include "papi/timing.h"

#include <papi.h>
#include <stdlib.h>

#include "common/cli.h"

/* A macro, so that nothing but the call stands between the two readings. */
#define TIME_EACH(call)                                    \
	for (long i = 0; i < iterations && !result; i++) { \
		long long before = PAPI_get_real_cyc();    \
                                                           \
		result = (call);                           \
		costs[i] = PAPI_get_real_cyc() - before;   \
	}

static int time_calls(enum operation operation, int set, long long *values,
		      long long *costs, long iterations)
{
	int result = PAPI_OK;
	long long cycles;

	switch (operation) {
	case START_STOP:
		TIME_EACH(PAPI_start(set) ?: PAPI_stop(set, values));
		break;
	case READ:
		TIME_EACH(PAPI_read(set, values));
		break;
	case READ_TS:
		TIME_EACH(PAPI_read_ts(set, values, &cycles));
		break;
	case ACCUM:
		TIME_EACH(PAPI_accum(set, values));
		break;
	case RESET:
		TIME_EACH(PAPI_reset(set));
		break;
	default:
		TIME_EACH(PAPI_OK);
	}
	return result;
}

struct statistics time_operation(enum operation operation, int set,
				 long long *costs, long iterations)
{
	long long *values = allocate(PAPI_num_events(set), sizeof(*values));
	struct statistics cost = {};

	check(PAPI_start(set), "start counting");
	if (operation == START_STOP)
		check(PAPI_stop(set, NULL), "stop counting");
	/* The first call brings in its pages, and is not kept. */
	check(time_calls(operation, set, values, costs, 1), "time a call");
	check(time_calls(operation, set, values, costs, iterations),
	      "time a call");
	if (operation != START_STOP)
		check(PAPI_stop(set, NULL), "stop counting");
	free(values);

	for (long i = 0; i < iterations; i++)
		statistics_add(&cost, costs[i]);
	return cost;
}

void print_cost(const struct statistics *cost)
{
	printf("min cycles   : %.0f\n", cost->min);
	printf("max cycles   : %.0f\n", cost->max);
	printf("mean cycles  : %f\n", cost->mean);
	printf("std deviation: %f\n", statistics_deviation(cost));
}
