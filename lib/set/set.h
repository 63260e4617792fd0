/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Event sets. A set lists events; each is a formula over terms, the hardware
 * counts, which the events of a set share. While the set runs, one engine
 * counts it.
 */
#ifndef PC_EVENTSET_H
#define PC_EVENTSET_H

#include <papi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "driver/driver.h"
#include "events/event.h"
#include "base/lock.h"

#pragma GCC visibility push(hidden)

/* Of one set. Only a multiplexed set can have more than fit the counters. */
#define PC_SET_MAX_EVENTS 192
#define PC_SET_MAX_TERMS 256

struct pc_set;
struct pc_thread;

/*
 * All are called with the set locked, by any thread, and return PAPI's codes.
 * @values has an element for each event. They are written on success and with
 * PAPI_ECLOST, which says that they are short.
 */
struct pc_engine {
	/* Counts from zero in set->context, which is open. */
	int (*start)(struct pc_set *set);
	/*
	 * The values since the start or the last @reset. Async-signal-safe:
	 * without @reset it may interrupt any call on the set, itself included.
	 * For a plain reset @values is NULL, and short counts are no error.
	 */
	int (*read)(struct pc_set *set, long long *values, bool reset);
	/* The last values. Counting is over even if it fails. */
	int (*stop)(struct pc_set *set, long long *values);
	/*
	 * Optional. Frees set->engine_state, when the set's events or options
	 * change or it is cleaned up, and in place of stop in a @forked child.
	 */
	void (*release)(struct pc_set *set, bool forked);
};

/* Counts all terms at once, with their periods. */
extern const struct pc_engine pc_direct_engine;

/* Its values since the start, whatever resets came between. Signal-safe. */
int pc_direct_totals(struct pc_set *set, long long *values);

/* From multiplex/: takes a multiplexed set whose terms do not fit at once. */
extern const struct pc_engine pc_rotating_engine;

/* Called before a multiplexed set begins to inherit, and at shutdown. */
int pc_rotator_prepare(void);
void pc_rotator_shutdown(void);

/*
 * Overflow and profiling hook into a set with this. All are called with the
 * set locked. A watched set never takes the fast path, and is configured at
 * each start.
 */
struct pc_watcher {
	/* On the counted thread: set->context is open, the engine is next. */
	int (*starting)(struct pc_set *set);
	/*
	 * After the engine has stopped or failed to start; on any thread, and
	 * while set->context.page is still mapped. With @forked it is not.
	 * PAPI_stop() passes its error on, with the values.
	 */
	int (*stopped)(struct pc_set *set, bool forked);
	/* Event @index is about to go. May clear set->watcher. */
	void (*removing)(struct pc_set *set, int index);
	/* The set is being cleaned up: free set->watcher_state. */
	void (*release)(struct pc_set *set);
};

struct pc_set_event {
	const struct pc_event *event;
	/* Where each of its terms is among the set's. */
	uint8_t term_index[PC_MAX_TERMS];
	/* The direct engine's overflow period for its terms, or 0. */
	uint64_t period;
	/* What PAPI_write() adds to its value. */
	long long written;
};

enum pc_target {
	PC_TARGET_SELF, /* the thread that starts the set */
	PC_TARGET_TASK, /* attached, inheriting, or both */
	PC_TARGET_CPU,
};

/* What a context has counted since it was configured. */
struct pc_totals {
	uint64_t term[PMUCTR_MAX_EVENTS];
	uint64_t software[PC_SOFTWARE_SOURCES];
	uint64_t time[PMUCTR_MAX_KINDS];
};

/* The direct engine's state. */
struct pc_direct {
	/* The plan is up to date; and was made around someone's counters. */
	bool planned;
	bool displaced;
	/* It was made for a set that had a watcher. */
	bool watched;
	/* Term i is on counter i. */
	bool in_order;
	/* The rest is up to date with the plan. */
	bool studied;
	/* Event i is term i. */
	bool plain;
	bool uses_software;
	/* The counted thread can do without the module. */
	bool reads_page;
	/* The configuration stays loaded after stop, for the next start. */
	bool stays;
	/* It shares no configuration with another set. */
	bool alone;
	/* Term i is the module's event first + i. */
	uint8_t first;
	/* One of the two, so that a signal handler never sees half a reset. */
	struct pc_totals *volatile base;
	struct pmuctr_event plan[PMUCTR_MAX_EVENTS];
	struct pc_totals bases[2];
};

/* Its memory is never freed, so a stale pointer to it may be locked. */
struct pc_set {
	struct pc_lock lock;
	int handle;
	atomic_bool exists;
	bool bound;
	volatile bool running;
	/* It runs, but its thread is gone: saved[] has the last values. */
	bool ended;
	/* Some event has a value from PAPI_write(). */
	bool written;
	/* It may take the fast path; and set->thread may be on that now. */
	bool lendable;
	bool lent;
	/* The lock token of the thread that created it. */
	atomic_uint creator;

	int event_count;
	int term_count;
	struct pc_set_event *events;
	struct pc_term *terms;
	/* Per event: the values of the last stop. */
	long long *saved;
	/* Why those are not to be trusted, or NULL. */
	const char *saved_flaw;
	/* The room in events[] and saved[], and in terms[]. */
	int event_room;
	int term_room;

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
	/* The CPU or the thread id; 0 for the thread that opens the context. */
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
	/* The signal for the periods, or 0. The watcher sets both. */
	int signal;

	struct pc_direct direct;
};

/* The index of an event in the set, or -1. */
int pc_set_find_event(const struct pc_set *set, int code);

/* The set's domain, as the @modes of pc_assign(). */
static inline unsigned int pc_set_modes(const struct pc_set *set)
{
	return (set->domain & PAPI_DOM_USER ? PMUCTR_EVENT_USER : 0) |
	       (set->domain & PAPI_DOM_KERNEL ? PMUCTR_EVENT_KERNEL : 0);
}

/*
 * PAPI_OK, or PAPI_ECLOST with the reason if @counts are short: a task was
 * missed or revoked, or time has passed on a kind of CPU where an event of the
 * set rests. @since: the times at the last reset, or NULL for zeros.
 */
int pc_set_check_counts(const struct pc_set *set,
			const struct pmuctr_counts *counts,
			const uint64_t *since);

/* The options PAPI_DEF_MPX_NS and PAPI_DEF_ITIMER, from option.c. */
int pc_default_multiplex_ns(void);
PAPI_itimer_option_t pc_default_itimer(void);

#pragma GCC visibility pop

#endif
