/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stand-in for /dev/pmuctr, under the library's real system calls. Nothing is
 * counted but fake_work(). Contexts do not compete for counters, children are
 * not followed, and no overflow is ever signalled.
 */
#ifndef FAKE_DRIVER_H
#define FAKE_DRIVER_H

#include <linux/pmuctr.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct fake {
	struct pmuctr_info info; /* set this before PAPI_library_init() */
	int refusal; /* the errno of each configuration, or 0 */
	uint32_t status; /* PMUCTR_STATUS_* to add to all counts */
	/* How often each has happened. */
	unsigned long refusals, counter_reads, module_reads, parkings;
};

extern struct fake fake;

/* Thread @tid runs for @ns. An event with code c happens c times in each. */
void fake_work(pid_t tid, uint64_t ns);

/* A context switch of every thread: the counters go into the offsets. */
void fake_switch(void);

/* Parks each context whose thread's hint allows that. */
void fake_park(void);

/* Whether threads may read their counters, from now on. */
void fake_allow_reads(bool allowed);

unsigned int fake_open_contexts(void);

#endif
