/* SPDX-License-Identifier: BSD-3-Clause */
/* The armed events of a set. All of this is guarded by the set's lock. */
#pragma once

#include <signal.h>
#include <time.h>

#include "overflow/histogram.h"
#include "set/set.h"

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

struct pc_watch {
	struct pc_watcher watcher; /* first, for pc_watch_of() */
	PAPI_overflow_handler_t handler;
	bool polled; /* by @timer, and not by the counters' interrupts */
	bool active; /* from start to stop */
	timer_t timer;
	int trap_count;
	struct pc_trap traps[PC_MAX_TRAPS];
};

static inline struct pc_watch *pc_watch_of(const struct pc_set *set)
{
	return (struct pc_watch *)set->watcher;
}

/* The bit that PAPI gives an event: its first term's place in the set. */
static inline uint64_t pc_usual_bit(const struct pc_set_event *event)
{
	if (!event->event->term_count || event->term_index[0] >= PC_MAX_TRAPS)
		return 0;
	return 1ULL << event->term_index[0];
}

/* The options PAPI_DEF_ITIMER and PAPI_DEF_ITIMER_NS: how polling is timed. */
#define PC_DEFAULT_POLL_NS 10000000
extern atomic_int pc_poll_timer, pc_poll_ns;

/* From deliver.c: the set's side of &struct pc_watcher. */
int pc_watch_catch_signal(void);
int pc_watch_starting(struct pc_set *set);
int pc_watch_stopped(struct pc_set *set, bool forked);
void pc_watch_poll(struct pc_set *set, void *pc);

/* From deliver.c: gives each trap its bit of the overflow vector. */
void pc_watch_number_traps(const struct pc_set *set);
