/* SPDX-License-Identifier: BSD-3-Clause */
/* Lists of CPUs and processes, and what /proc says about a process. */
#ifndef TOOLS_SYSTEM_H
#define TOOLS_SYSTEM_H

#include <stdbool.h>

#define TASK_NAME_SIZE 16

/* Holds no number twice. All zeroes is the empty one. */
struct numbers {
	int *items;
	int count;
};

bool has_number(const struct numbers *numbers, int number);
void add_number(struct numbers *numbers, int number);

/* These add the value of @option: "0-3,8", or "120,345". */
void parse_cpus(const char *option, const char *text, struct numbers *cpus);
void parse_pids(const char *option, const char *text, struct numbers *pids);

struct numbers online_cpus(void);

/* The threads that the processes have now, in rising order. */
struct numbers list_threads(const struct numbers *pids);

/*
 * Calls @attach until no thread has started meanwhile. That undoes its last call,
 * and returns whether the threads' children are followed.
 */
void attach_to_threads(const struct numbers *pids,
		       bool (*attach)(void *data,
				      const struct numbers *threads),
		       void *data);

/* Adds the other processes that have @file open, as far as /proc lets us see. */
void list_holders(const char *file, struct numbers *holders);

/* Whether the thread has gone, or is a zombie. */
bool task_has_ended(int tid);

/* Whether the lists of -p and -t name kernel threads, and no others. */
bool only_kernel_threads(const struct numbers *pids,
			 const struct numbers *tids);
/* The modes to count in those, if the options have @asked for these, or for none. */
unsigned int choose_modes(unsigned int asked, const struct numbers *pids,
			  const struct numbers *tids);

/* On the monotonic clock. */
double seconds_now(void);

/* Prints "123 (name)". */
void print_task(int tid);

/* @pattern with the MPI rank for %r and our process id for %p; for free(). */
char *expand_file_name(const char *pattern);

#endif
