/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Event sets. A set lists events; each is a formula over terms, the native
 * events, which the events of a set share. While the set runs, an engine
 * supplies a rising total for each term. All else is common to the engines: a
 * reset moves the bases, and a value is its formula of (total - base).
 */
#ifndef PC_EVENTSET_H
#define PC_EVENTSET_H

#include <papi.h>
#include <stdbool.h>
#include <stdint.h>

#include "driver.h"
#include "lock.h"

/* Of one set. Only a multiplexed set can have more than fit the counters. */
#define PC_SET_MAX_EVENTS 192
#define PC_SET_MAX_TERMS 192

struct pc_event;
struct pc_set;
struct pc_term;
struct pc_thread;

/*
 * All are called with the set locked, by any thread, and return PAPI's codes.
 * @totals has an element for each term. A failure that still has figures to
 * give (partial, or short) writes them; otherwise @totals is left alone.
 */
struct pc_engine {
	/*
	 * Begins to count in set->context, which is open. The totals begin at
	 * set->base[], which holds zeros on entry.
	 */
	int (*start)(struct pc_set *set);
	/*
	 * Must be async-signal-safe, and may interrupt any other call on the
	 * set, itself included. @rebase: the totals become the new bases.
	 */
	int (*sample)(struct pc_set *set, uint64_t *totals, bool rebase);
	/* Takes the last totals. Counting is over even if it fails. */
	int (*stop)(struct pc_set *set, uint64_t *totals);
	/*
	 * Optional. Frees set->engine_state, once no sample can follow. With
	 * @forked, the engine was started by the parent and was never stopped.
	 */
	void (*release)(struct pc_set *set, bool forked);
};

/* Counts all terms at once, with their periods. */
extern const struct pc_engine pc_direct_engine;
/* From multiplex.c: takes a multiplexed set whose terms do not fit at once. */
extern const struct pc_engine pc_rotating_engine;

/*
 * Overflow and profiling hook into a set with this. All are called with the
 * set locked. A watched set never takes the tuned path, and is configured at
 * each start.
 */
struct pc_watcher {
	/* On the counted thread: set->context is open, the engine is next. */
	int (*starting)(struct pc_set *set);
	/*
	 * After the engine has stopped or failed to start; on any thread, and
	 * while set->context.page is still mapped. With @forked it is not.
	 */
	void (*stopped)(struct pc_set *set, bool forked);
	/* Event @index is about to go. May clear set->watcher. */
	void (*removing)(struct pc_set *set, int index);
	/* The set is being cleaned up: free set->watcher_state. */
	void (*release)(struct pc_set *set);
};

struct pc_set_event {
	int code;
	const struct pc_event *event;
	/* Where each term of its formula is among the set's. */
	uint8_t term[PAPI_MAX_INFO_TERMS];
	uint8_t term_count;
};

/* Terms placed on counters: the argument of one PMUCTR_IOC_CONFIGURE. */
struct pc_plan {
	int count;
	/* The set's term that each feeds. On unlike CPUs a term has several. */
	uint8_t term[PMUCTR_MAX_EVENTS];
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
};

enum pc_target {
	PC_TARGET_SELF, /* the thread that starts the set */
	PC_TARGET_TASK, /* attached, inheriting, or both */
	PC_TARGET_CPU,
};

/* Its memory is never freed, so a stale pointer to it may be locked. */
struct pc_set {
	struct pc_lock lock;
	int handle;
	bool exists;
	bool bound;
	bool running;
	/* The terms that are sampled are the values: no formula is needed. */
	bool plain;

	int event_count;
	int term_count;
	int capacity;
	struct pc_set_event *events;
	const struct pc_term **terms;
	/* Per term: events between overflows, or 0. The watcher sets them. */
	uint64_t *periods;
	/* Per term: its total at the last reset. */
	uint64_t *base;
	/* Per event: what PAPI_write() adds, and the values of the last stop. */
	long long *written;
	long long *saved;

	/*
	 * The bits of PAPI_state() beside RUNNING and STOPPED. The watcher owns
	 * OVERFLOWING, PROFILING and PAUSED.
	 */
	volatile int state;
	int domain;
	int granularity;
	bool inherit;
	/* With PAPI_MULTIPLEXING: the length of a turn, and the option flags. */
	int multiplex_ns;
	int multiplex_flags;

	enum pc_target target;
	int target_id;
	/* PMUCTR_OPEN_* and PMUCTR_CONFIG_* for a PC_TARGET_TASK. */
	uint32_t open_flags;
	uint32_t config_flags;
	/* With PC_TARGET_SELF, a copy of the thread's: use it only if running. */
	struct pc_context context;
	/* The thread that last started it; stale unless the set runs there. */
	struct pc_thread *thread;

	const struct pc_engine *engine;
	void *engine_state;
	const struct pc_watcher *watcher;
	void *watcher_state;
	/* The signal for the periods, or 0. The watcher sets it. */
	int signal;

	/* The direct engine's. page->overflow[i] is about term plan.term[i]. */
	struct pc_plan plan;
};

enum pc_access {
	/* Looks at the set. Allowed in a handler that interrupts a call. */
	PC_INSPECT,
	/* The same, and samples the counts. */
	PC_SAMPLE,
	/* Changes the set. Refused in a handler that interrupts a call. */
	PC_CHANGE,
	/* The same, and refused with PAPI_EISRUN if it runs. */
	PC_CHANGE_STOPPED,
};

/* Finds and locks a set. Returns PAPI's code; on success, pc_set_put() it. */
int pc_set_get(int handle, enum pc_access access, struct pc_set **set);
void pc_set_put(struct pc_set *set);

/* The index of an event in the set, or -1. */
int pc_set_find_event(const struct pc_set *set, int code);

/*
 * Places @count of the set's terms, listed in @terms (NULL: the first @count),
 * on counters outside @taken, in the set's domain and with their periods.
 * Software terms need none. False if they do not fit. Async-signal-safe.
 */
bool pc_plan_make(const struct pc_set *set, const uint8_t *terms, int count,
		  uint64_t taken, struct pc_plan *plan);

/* Adds what @plan counted to the totals of its terms. */
void pc_plan_add_counts(const struct pc_plan *plan,
			const struct pmuctr_counts *counts, uint64_t *totals);

/* If @term is a software one: true, with its count in @value. */
bool pc_term_software_count(const struct pc_term *term,
			    const struct pmuctr_counts *counts,
			    uint64_t *value);

/*
 * PAPI_OK, or PAPI_ECLOST with the reason if @counts are short: a task was
 * missed or revoked, or time passed on a kind of CPU where a term of @plan
 * rests. @since: the times at the last reset, or NULL for zeros.
 */
int pc_plan_check_counts(const struct pc_set *set, const struct pc_plan *plan,
			 const struct pmuctr_counts *counts,
			 const uint64_t *since);

/* The options PAPI_DEF_MPX_NS and PAPI_DEF_ITIMER, from option.c. */
int pc_default_multiplex_ns(void);
PAPI_itimer_option_t pc_default_itimer(void);

#endif
