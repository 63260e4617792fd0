/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A thread runs one event set at a time, so regions, the rate calls and the
 * *_counters calls share one per thread, its implicit set, and take it from
 * each other.
 */
#pragma once

#include <papi.h>
#include <stdbool.h>
#include <stddef.h>

#include "api/member.h"
#include "events/event.h"

enum pc_implicit_user {
	PC_FOR_NOBODY,
	PC_FOR_REGIONS,
	PC_FOR_RATE,
	PC_FOR_COUNTERS,
};

/* Only its own thread touches it. */
struct pc_implicit {
	enum pc_implicit_user user;
	int set; /* running; PAPI_NULL if the user has no events */
	int num_events;
	/* Stopping the set now would lose counts that the user expects. */
	bool pinned;
	/* Regions have a further set for each other component that they use. */
	unsigned char beside_count;
	int beside[PC_COMPONENTS - 1];
};

extern __thread struct pc_implicit pc_own_implicit
	__attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Initialises the library, and its threads, for a caller that has not. */
int pc_hl_init_library(void);

/*
 * The calling thread's implicit set if @user holds it, else NULL.
 * PAPI_shutdown(), PAPI_unregister_thread() and fork() all take it away.
 */
PC_INLINE struct pc_implicit *pc_implicit_held_by(enum pc_implicit_user user)
{
	const struct pc_member *member;

	if (pc_unlikely(pc_own_implicit.user != user))
		return NULL;
	pc_check_fork();
	member = pc_own_member();
	/* The library forgets this pointer when it frees the thread's sets. */
	if (pc_likely(member && member->data[PAPI_TLS_HIGH_LEVEL] &&
		      pc_initialized()))
		return &pc_own_implicit;
	pc_own_implicit = (struct pc_implicit){ .user = PC_FOR_NOBODY };
	return NULL;
}

/* Starts @events for @user, after stopping what it ran before. */
int pc_implicit_start(enum pc_implicit_user user, const int *events,
		      int num_events, bool multiplex);

/* Starts a set of @events beside the one that is @held. */
int pc_implicit_start_beside(struct pc_implicit *held, const int *events,
			     int num_events);

/* @values may be NULL. */
int pc_implicit_stop(struct pc_implicit *held, long long *values);

/* Makes an empty set of the CPU component, and disposes of a stopped one. */
int pc_hl_create_set(int *set, bool multiplex);
void pc_hl_destroy_set(int *set);
