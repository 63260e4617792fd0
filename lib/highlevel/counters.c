// SPDX-License-Identifier: BSD-3-Clause
/* PAPI 5's *_counters calls: an event set without a handle. */
#include <stddef.h>

#include "base/error.h"
#include "highlevel/implicit.h"

int PAPI_num_counters(void)
{
	int error = pc_hl_init_library();

	return error ? error : PAPI_num_hwctrs();
}

int PAPI_start_counters(int *events, int number)
{
	int error;

	if (!events || number <= 0)
		return pc_fail_because(
			PAPI_EINVAL,
			"PAPI_start_counters needs an array of at least one event");
	error = pc_implicit_start(PC_FOR_COUNTERS, events, number, false);
	if (!error)
		pc_implicit_held_by(PC_FOR_COUNTERS)->pinned = true;
	return error;
}

static int check_room(const struct pc_implicit *held, const long long *values,
		      int number)
{
	if (!held)
		return pc_fail_because(
			PAPI_ENOTRUN,
			"this thread has no counters running; call PAPI_start_counters first");
	if (!values || number < held->num_events)
		return pc_fail_because(
			PAPI_EINVAL,
			"%d events are counting; pass an array of that many values",
			held->num_events);
	return PAPI_OK;
}

int PAPI_accum_counters(long long *values, int number)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_COUNTERS);
	int error = check_room(held, values, number);

	return error ? error : PAPI_accum(held->set, values);
}

int PAPI_read_counters(long long *values, int number)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_COUNTERS);
	int error = check_room(held, values, number);

	if (error)
		return error;
	/* One snapshot both reads and resets, so no event falls between. */
	for (int i = 0; i < held->num_events; i++)
		values[i] = 0;
	return PAPI_accum(held->set, values);
}

int PAPI_stop_counters(long long *values, int number)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_RATE);
	int error = PAPI_OK;

	/* In PAPI 5 this is also how PAPI_flops() and its kin are stopped. */
	if (held)
		return pc_implicit_stop(held, NULL);
	held = pc_implicit_held_by(PC_FOR_COUNTERS);
	if (!held || values || number)
		error = check_room(held, values, number);
	return error ? error : pc_implicit_stop(held, values);
}
