/* SPDX-License-Identifier: BSD-3-Clause */
/* Timing PAPI's calls, for papi_cost and papi_multiplex_cost. */
#ifndef TOOLS_TIMING_H
#define TOOLS_TIMING_H

#include "common/statistics.h"

#define MAX_ITERATIONS 100000000

enum operation {
	EMPTY_LOOP,
	START_STOP,
	READ,
	READ_TS,
	ACCUM,
	RESET,
	OPERATION_COUNT,
};

/*
 * Does @operation @iterations times on the stopped @set, and stores in @costs
 * how far PAPI_get_real_cyc() moved each time.
 */
struct statistics time_operation(enum operation operation, int set,
				 long long *costs, long iterations);

/* Prints the lines that scripts read, from "min cycles" on. */
void print_cost(const struct statistics *cost);

#endif
