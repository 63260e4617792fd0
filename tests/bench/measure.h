/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Timing and output.  Time is in ticks of rdtsc, or elsewhere in nanoseconds;
 * under QEMU's -icount shift=0 either is one instruction.
 */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stddef.h>
#include <stdint.h>

#include "tally.h"
#include "tasks.h"
#include "workloads.h"

#define MS 1000000ULL

struct cost {
	double time;
	double tallies[TALLIES];
};

/* Does an operation @times times, in a loop of its own. */
typedef void operation(long times);

uint64_t now(void);

/* The totals so far, less what asking took; subtract two. */
struct cost spent(void);
/* (@total - @base) / @times */
struct cost share(struct cost total, struct cost base, double times);

/* Of one operation, in the median of many batches of @times. */
struct cost measure(operation *loop, long times);
struct cost measure_least(operation *loop, long times);
/* The median of single operations, each after a sleep. */
struct cost measure_after_sleep(operation *loop, unsigned int milliseconds);

/* Runs about that many instructions, of the sort that is emulated fastest. */
void run_nops(uint64_t instructions);

/* Each prints one line: the name, then the figures. */
void report_cost(const char *name, struct cost cost);
void report_value(const char *name, double value);

/* The memory in use on the whole machine, in bytes. */
double memory_in_use(void);

/* Waits until the module has undone all that an earlier count made it do. */
void wait_for_quiet(void);

/* The fair scheduler's own work varies by more than a switch's costs. */
void use_real_time(bool use);

/* A program's cases.  The last has no name. */
struct benchmark {
	const char *name;
	void (*run)(long size);
};

/* The word after the case's name, for a case that takes no size; or "". */
extern const char *case_argument;

/* The main() of "PROGRAM CASE [SIZE]". */
int run_benchmark(const struct benchmark *cases, int argc, char **argv);

#endif
