/* SPDX-License-Identifier: GPL-2.0 */
/* Workloads whose misses and mispredictions follow from the caches' sizes. */
#ifndef WORKLOADS_MISSES_H
#define WORKLOADS_MISSES_H

#include <stdbool.h>
#include <stddef.h>

#define LINE_BYTES 64
/* Each step lands on another page, and in another set of L1. */
#define PAGE_STRIDE (4096 + LINE_BYTES)

/* Places that a workload visits in turn, for ever. */
struct tour {
	char *start;
	size_t stride, places, next;
};

/* A step's code lies within one line. */
typedef void tour_steps(struct tour *tour, long steps);

/* A step is one access, and one conditional branch that is taken. */
struct tour tour_of_data(size_t stride, size_t places);
tour_steps tour_load, tour_store, tour_prefetch;

/* A step is a conditional branch that is not taken, and a jump. */
struct tour tour_of_code(size_t stride, size_t places);
tour_steps tour_execute;

/*
 * A step loads a byte and skips an instruction if it is 0, as half of them are.
 * Then it takes the loop's branch. It must go once round, from the start.
 */
struct tour tour_of_choices(size_t places, bool sorted);
tour_steps tour_choose;

/* These load each element of one square matrix of 4-byte numbers. */
#define MATRIX_SIDE 256
void matrix_by_rows(void);
void matrix_by_columns(void);

#endif
