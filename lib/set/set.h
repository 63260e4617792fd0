/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An event set: its events, its state and its component. Each event is a
 * formula over terms, the raw counts, which the events of a set share. Unless
 * it says otherwise, a function here needs the set locked.
 */
#pragma once

#include <stdatomic.h>

#include "base/lock.h"
#include "events/event.h"
#include "set/component.h"
#include "set/state.h"

#pragma GCC visibility push(hidden)

/* Overflow's hooks in a set, at the start of its own state for that set. */
struct pc_watcher {
	/* On the counted thread, between the component's claim and start. */
	int (*starting)(struct pc_set *set);
	/*
	 * On any thread, between the component's stop or failed start and its
	 * release; or in a @forked child. PAPI_stop() passes its error on.
	 */
	int (*stopped)(struct pc_set *set, bool forked);
	/* Event @index is about to go. May clear set->watcher. */
	void (*removing)(struct pc_set *set, int index);
	/* All events are about to go. Clears set->watcher. */
	void (*clearing)(struct pc_set *set);
	/* After how many of event @index the component sends @signal, or 0. */
	uint64_t (*period)(const struct pc_set *set, int index);
	/*
	 * Sees to it that @handler catches @signal in this thread. The component
	 * calls it before it starts, unless it has made sure of that itself.
	 */
	int (*catch_signal)(void);
	/* On the counted thread: a polled event has just changed, at @pc. */
	void (*poll)(struct pc_set *set, void *pc);
	uintptr_t handler;
	int signal; /* 0 if no event has a period */
	volatile int state_bits; /* its bits of PAPI_state() */
};

struct pc_set_event {
	const struct pc_event *event;
	/* Where each of its terms is among the set's. */
	uint8_t term_index[PC_MAX_TERMS];
	/* What PAPI_write() adds to its value. */
	long long written;
};

/* Whether the set's thread may use it with no lock, on the fast path. */
enum pc_loan {
	PC_KEPT,
	PC_LENDABLE, /* the component is asked to lend it as a call ends */
	PC_LENT, /* the component must reclaim it before a call uses it */
};

/* A set's memory is never freed, so a stale pointer to it may be locked. */
struct pc_set {
	/* The state is first: arm64's atomic accesses then need no add. */
	enum pc_state state;
	struct pc_lock lock;
	int handle;
	atomic_uint creator; /* the token of a thread */
	enum pc_loan loan;

	const struct pc_component *component; /* NULL until it is bound */
	void *parts[PC_COMPONENTS]; /* each component's own state, once used */
	struct pc_watcher *watcher; /* NULL unless an event is armed */

	int event_count, event_room;
	int term_count, term_room;
	struct pc_set_event *events;
	struct pc_term *terms;

	long long *saved; /* for each event, its value at the last stop */
	const char *saved_flaw; /* why those are not to be trusted, or NULL */
	bool written; /* some event has a value from PAPI_write() */
	bool estimates; /* the component multiplexed the last run */
};

/* Needs no lock: the fast path, which has none, may be changing the state. */
PC_INLINE enum pc_state pc_set_state(const struct pc_set *set)
{
	return __atomic_load_n(&set->state, __ATOMIC_RELAXED);
}

/* The only writer of the state. The fences order it for signal handlers. */
PC_INLINE void pc_set_move(struct pc_set *set, enum pc_move move)
{
#ifdef PC_CHECK_MOVES
	if (!(pc_moves[move].from >> pc_set_state(set) & 1))
		__builtin_trap();
#endif
	atomic_signal_fence(memory_order_seq_cst);
	__atomic_store_n(&set->state, pc_moves[move].to, __ATOMIC_RELAXED);
	atomic_signal_fence(memory_order_seq_cst);
}

/* The bits of enum pc_nature, for the set's event @index. */
PC_INLINE unsigned int pc_set_nature(const struct pc_set *set, int index)
{
	return set->component->nature ?
		       set->component->nature(set->events[index].event) :
		       0;
}

/* events.c. Call pc_set_change() before the events or the options change. */
int pc_set_bind(struct pc_set *set, const struct pc_component *component);
void pc_set_change(struct pc_set *set);
int pc_set_add(struct pc_set *set, const struct pc_event *event);
void pc_set_remove(struct pc_set *set, int index);
void pc_set_clean(struct pc_set *set);
/* The index of an event in the set, or -1. */
int pc_set_find_event(const struct pc_set *set, int code);
/*
 * Where event @index, a clock, is among its component's overflows: after the
 * terms, and the clocks before it that have a period. The set has a watcher.
 */
static inline int pc_set_clock_place(const struct pc_set *set, int index)
{
	int place = set->term_count;

	for (int i = 0; i < index; i++)
		place += pc_event_is_clock(set->events[i].event) &&
			 set->watcher->period(set, i);
	return place;
}

/* The kinds of CPU on which every event of the set is accounted for. */
unsigned int pc_set_kinds(const struct pc_set *set);

/* counting.c: PAPI's calls on any set from any thread. They lock it. */
int pc_start(int handle);
int pc_stop(int handle, long long *values);
int pc_read(int handle, long long *values);
int pc_accum(int handle, long long *values);
int pc_reset(int handle);

/* counting.c: the steps of those calls, for a set that is locked already. */
int pc_set_read(struct pc_set *set, long long *values, bool reset);
int pc_set_end(struct pc_set *set);
int pc_set_stop(struct pc_set *set);
void pc_set_after_fork(struct pc_set *set);

#pragma GCC visibility pop
