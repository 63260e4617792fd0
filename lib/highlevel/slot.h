/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A thread runs one event set at a time, so regions, the rate calls and the
 * *_counters calls share one per thread, its slot, and take it from each other.
 */
#ifndef PC_SLOT_H
#define PC_SLOT_H

#include <papi.h>
#include <stdbool.h>
#include <stddef.h>

#include "init.h"

enum pc_slot_user {
	PC_SLOT_FREE,
	PC_SLOT_REGIONS,
	PC_SLOT_RATE,
	PC_SLOT_COUNTERS,
};

/* Only its own thread touches a slot. */
struct pc_slot {
	enum pc_slot_user user;
	int set; /* running; PAPI_NULL if the user has no events */
	int num_events;
	/* Stopping the set now would lose counts that the user expects. */
	bool pinned;
};

extern __thread struct pc_slot pc_own_slot
	__attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Initialises the library, and its threads, for a caller that has not. */
int pc_slot_init_library(void);

/*
 * The calling thread's slot if @user holds it, else NULL. PAPI_shutdown(),
 * PAPI_unregister_thread() and fork() all take it away.
 */
static inline struct pc_slot *pc_slot_held_by(enum pc_slot_user user)
{
	void *registered = NULL;

	if (pc_unlikely(pc_own_slot.user != user))
		return NULL;
	/* The library forgets this pointer when it frees the thread's sets. */
	if (pc_initialized())
		PAPI_get_thr_specific(PAPI_TLS_HIGH_LEVEL, &registered);
	if (pc_unlikely(!registered))
		pc_own_slot = (struct pc_slot){ .user = PC_SLOT_FREE };
	return registered;
}

/* Starts @events for @user, after stopping what the slot ran before. */
int pc_slot_start(enum pc_slot_user user, const int *events, int num_events,
		  bool multiplex);

/* @values may be NULL. */
int pc_slot_stop(struct pc_slot *slot, long long *values);

/* Makes an empty set of the CPU component, and disposes of a stopped one. */
int pc_slot_create_set(int *set, bool multiplex);
void pc_slot_destroy_set(int *set);

#endif
