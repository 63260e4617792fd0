// SPDX-License-Identifier: BSD-3-Clause
#include "highlevel/implicit.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/api.h"
#include "base/error.h"

__thread struct pc_implicit pc_own_implicit;

static pthread_key_t exit_key;
static int key_error;

static void stop_at_thread_exit(void *unused)
{
	pc_debug_suspend();
	if (pc_own_implicit.user != PC_FOR_NOBODY &&
	    pc_implicit_held_by(pc_own_implicit.user))
		pc_implicit_stop(&pc_own_implicit, NULL);
	pc_debug_resume();
}

static void create_exit_key(void)
{
	key_error = pthread_key_create(&exit_key, stop_at_thread_exit);
}

static unsigned long kernel_thread_id(void)
{
	return gettid();
}

int pc_hl_init_library(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *threads = getenv("PAPI_HL_THREAD_MULTIPLE");
	int error;

	pthread_once(&once, create_exit_key);
	if (key_error)
		return pc_fail(PAPI_ENOMEM);
	error = pc_library_join();
	if (error)
		return error;
	if (threads && !strcmp(threads, "0"))
		return PAPI_OK;
	return PAPI_thread_init(kernel_thread_id);
}

void pc_hl_destroy_set(int *set)
{
	if (*set == PAPI_NULL)
		return;
	PAPI_cleanup_eventset(*set);
	PAPI_destroy_eventset(set);
}

int pc_hl_create_set(int *set, bool multiplex)
{
	int error;

	*set = PAPI_NULL;
	error = PAPI_create_eventset(set);
	if (!error && multiplex)
		error = PAPI_assign_eventset_component(*set, 0) ?:
				PAPI_set_multiplex(*set);
	if (error)
		pc_hl_destroy_set(set);
	return error;
}

int pc_implicit_stop(struct pc_implicit *held, long long *values)
{
	int error = PAPI_OK;

	if (held->set != PAPI_NULL)
		error = PAPI_stop(held->set, values);
	pc_hl_destroy_set(&held->set);
	while (held->beside_count) {
		int *set = &held->beside[--held->beside_count];

		PAPI_stop(*set, NULL);
		pc_hl_destroy_set(set);
	}
	*held = (struct pc_implicit){ .user = PC_FOR_NOBODY };
	return error;
}

int pc_implicit_start(enum pc_implicit_user user, const int *events,
		      int num_events, bool multiplex)
{
	bool taken = pc_own_implicit.user != PC_FOR_NOBODY &&
		     pc_implicit_held_by(pc_own_implicit.user);
	int set = PAPI_NULL;
	int error;

	if (taken && pc_own_implicit.pinned)
		return pc_fail_because(
			PAPI_EISRUN, "%s",
			pc_own_implicit.user == PC_FOR_REGIONS ?
				"this thread is inside a region; call PAPI_hl_region_end first" :
				"this thread has called PAPI_start_counters; call PAPI_stop_counters first");
	error = pc_hl_init_library();
	if (!error)
		error = PAPI_set_thr_specific(PAPI_TLS_HIGH_LEVEL,
					      &pc_own_implicit);
	if (!error && pthread_setspecific(exit_key, &pc_own_implicit))
		error = pc_fail(PAPI_ENOMEM);
	if (!error && num_events)
		error = pc_hl_create_set(&set, multiplex);
	for (int i = 0; !error && i < num_events; i++)
		error = PAPI_add_event(set, events[i]);
	/* The old set stops last, so that a bad event stops nothing. */
	if (!error && taken)
		pc_implicit_stop(&pc_own_implicit, NULL);
	if (!error && num_events)
		error = PAPI_start(set);
	if (error) {
		pc_hl_destroy_set(&set);
		return error;
	}
	pc_own_implicit =
		(struct pc_implicit){ user, set, .num_events = num_events };
	return PAPI_OK;
}

int pc_implicit_start_beside(struct pc_implicit *held, const int *events,
			     int num_events)
{
	int set, error = pc_hl_create_set(&set, false);

	for (int i = 0; !error && i < num_events; i++)
		error = PAPI_add_event(set, events[i]);
	if (!error)
		error = PAPI_start(set);
	if (error)
		pc_hl_destroy_set(&set);
	else
		held->beside[held->beside_count++] = set;
	return error;
}
