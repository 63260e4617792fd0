/* SPDX-License-Identifier: BSD-3-Clause */
/* The armed events of a set. All of this is guarded by the set's lock. */
#ifndef PC_WATCH_H
#define PC_WATCH_H

#include <signal.h>
#include <time.h>

#include "set/set.h"
#include "overflow/histogram.h"

#define PC_OVERFLOW_SIGNAL (SIGRTMIN + 2)

/* Each has a bit of the overflow vector. */
#define PC_MAX_TRAPS 64

struct pc_trap {
	int index; /* of its event in the set */
	int threshold;
	uint64_t bit;
	struct pc_histogram *histogram; /* NULL: it calls the handler */

	/* Since the start. */
	uint64_t periods; /* thresholds known to have passed */
	uint64_t raised; /* those that were signalled */
	uint64_t handled; /* those that were then delivered or given up */
	uint64_t delivered;
	uint64_t weighed; /* the periods that samples have stood for */
	uintptr_t pc; /* where the latest was raised */
	uint64_t term_raised[PMUCTR_MAX_KINDS];
};

/* set->watcher_state */
struct pc_watch {
	PAPI_overflow_handler_t handler;
	bool polled; /* by @timer, and not by the counters' interrupts */
	bool active; /* from start to stop */
	timer_t timer;
	int trap_count;
	struct pc_trap traps[PC_MAX_TRAPS];
};

/* From deliver.c: the set's side of &struct pc_watcher. */
int pc_watch_starting(struct pc_set *set);
int pc_watch_stopped(struct pc_set *set, bool forked);

/* Gives each trap its bit of the overflow vector. */
void pc_watch_number_traps(const struct pc_set *set);

#endif
