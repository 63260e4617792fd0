/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Timing and output.  Time is in ticks of rdtsc, or on arm64 in nanoseconds;
 * under QEMU's -icount shift=0 either is one instruction.
 */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stddef.h>
#include <stdint.h>

#include "tasks.h"
#include "workloads.h"

/* The accesses to PMU registers are known only on the project's emulator. */
struct cost {
	double time;
	double reads, writes, rdpmcs;
};

/* Does an operation @times times, in a loop of its own. */
typedef void operation(long times);

uint64_t now(void);

/* The totals so far; subtract two. */
struct cost spent(void);
/* (@total - @base) / @times */
struct cost share(struct cost total, struct cost base, double times);

/* Of one operation, in the median of many batches of @times. */
struct cost measure(operation *loop, long times);
struct cost measure_least(operation *loop, long times);

/* Each prints one line: the name, then the figures. */
void report_cost(const char *name, struct cost cost);
void report_value(const char *name, double value);

/* The memory in use on the whole machine, in bytes. */
double memory_in_use(void);

/* Waits until an earlier program's idle counters have been given up. */
void wait_for_quiet(void);

/* A program's cases.  The last has no name. */
struct benchmark {
	const char *name;
	void (*run)(long size);
};

/* The main() of "PROGRAM CASE [SIZE]". */
int run_benchmark(const struct benchmark *cases, int argc, char **argv);

#endif
