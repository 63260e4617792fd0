// SPDX-License-Identifier: BSD-3-Clause
/* The calls that arm events for overflow or profiling, and ask about them. */
#include <pmuctr.h>
#include <stdlib.h>

#include "overflow/watch.h"
#include "set/handle.h"

struct request {
	int code;
	int threshold;
	bool polled;
	/* A profile has @regions and @flags; an overflow has @handler. */
	bool profile;
	const PAPI_sprofil_t *regions;
	int region_count;
	int flags;
	PAPI_overflow_handler_t handler;
};

static struct pc_trap *find_trap(const struct pc_set *set, int index)
{
	struct pc_watch *watch = pc_watch_of(set);

	for (int i = 0; watch && i < watch->trap_count; i++) {
		if (watch->traps[i].index == index)
			return &watch->traps[i];
	}
	return NULL;
}

/* Brings the watcher into line with its traps, and frees it if none is left. */
static void publish(struct pc_set *set)
{
	struct pc_watch *watch = pc_watch_of(set);
	int state = 0;

	for (int i = 0; i < watch->trap_count; i++)
		state |= PAPI_OVERFLOWING |
			 (watch->traps[i].histogram ? PAPI_PROFILING : 0);
	watch->watcher.state_bits = state;
	watch->watcher.signal = watch->polled ? 0 : PC_OVERFLOW_SIGNAL;
	if (watch->trap_count)
		return;
	set->watcher = NULL;
	free(watch);
}

static void disarm(struct pc_set *set, struct pc_trap *trap)
{
	struct pc_watch *watch = pc_watch_of(set);
	struct pc_histogram *histogram = trap->histogram;

	*trap = watch->traps[--watch->trap_count];
	free(histogram);
}

static void removing(struct pc_set *set, int index)
{
	struct pc_watch *watch = pc_watch_of(set);
	struct pc_trap *trap = find_trap(set, index);

	if (trap)
		disarm(set, trap);
	for (int i = 0; i < watch->trap_count; i++)
		watch->traps[i].index -= watch->traps[i].index > index;
	publish(set);
}

static void clearing(struct pc_set *set)
{
	struct pc_watch *watch = pc_watch_of(set);

	for (int i = 0; i < watch->trap_count; i++)
		free(watch->traps[i].histogram);
	watch->trap_count = 0;
	publish(set);
}

static uint64_t period(const struct pc_set *set, int index)
{
	const struct pc_trap *trap = find_trap(set, index);

	return trap && !pc_watch_of(set)->polled ? trap->threshold : 0;
}

static const struct pc_watcher watcher = {
	.starting = pc_watch_starting,
	.stopped = pc_watch_stopped,
	.removing = removing,
	.clearing = clearing,
	.period = period,
	.catch_signal = pc_watch_catch_signal,
	.poll = pc_watch_poll,
};

static bool share_a_term(const struct pc_set_event *a,
			 const struct pc_set_event *b)
{
	for (int i = 0; i < a->event->term_count; i++) {
		for (int j = 0; j < b->event->term_count; j++) {
			if (a->term_index[i] == b->term_index[j])
				return true;
		}
	}
	return false;
}

static int check_other_traps(const struct pc_set *set, int index, bool polled)
{
	const struct pc_watch *watch = pc_watch_of(set);
	int others = 0;

	for (int i = 0; watch && i < watch->trap_count; i++) {
		int other = watch->traps[i].index;

		if (other == index)
			continue;
		if (watch->polled != polled)
			return pc_fail_because(
				PAPI_ECNFLCT,
				"a set cannot overflow both in hardware and by polling; give FORCE_SW for all of its armed events or for none");
		if (!polled &&
		    share_a_term(&set->events[index], &set->events[other]))
			return pc_fail_because(
				PAPI_ECNFLCT,
				"events %d and %d of the set are one counter, which has one threshold; arm only one of them",
				other, index);
		others++;
	}
	if (others == PC_MAX_TRAPS)
		return pc_fail_because(
			PAPI_ECOUNT, "at most %d events of a set can be armed",
			PC_MAX_TRAPS);
	return PAPI_OK;
}

static int check_request(const struct pc_set *set, int index,
			 const struct request *request)
{
	const struct pc_event *event = set->events[index].event;

	if (!request->polled && !event->plain && !pc_event_is_clock(event) &&
	    !(event->additive && event->term_count))
		return pc_fail_because(
			PAPI_EINVAL,
			"a derived event, or a software event that is no clock, has no counter of its own to overflow; give the FORCE_SW flag to poll it");
	if (!request->profile && !request->handler)
		return pc_fail_because(PAPI_EINVAL,
				       "the overflow handler is NULL");
	return check_other_traps(set, index, request->polled);
}

static int arm(struct pc_set *set, int index, const struct request *request)
{
	struct pc_watch *watch = pc_watch_of(set);
	struct pc_trap *trap = find_trap(set, index);
	struct pc_histogram *histogram = NULL;
	int error = check_request(set, index, request);

	if (!error && request->profile)
		error = pc_histogram_create(&histogram, request->regions,
					    request->region_count,
					    request->flags);
	if (error)
		return error;
	if (!watch) {
		watch = calloc(1, sizeof(*watch));
		if (!watch) {
			free(histogram);
			return pc_fail(PAPI_ENOMEM);
		}
		watch->watcher = watcher;
		set->watcher = &watch->watcher;
	}
	if (trap)
		disarm(set, trap);
	watch->traps[watch->trap_count] = (struct pc_trap){
		.index = index,
		.threshold = request->threshold,
		.histogram = histogram,
	};
	watch->trap_count++;
	watch->polled = request->polled;
	if (request->handler)
		watch->handler = request->handler;
	pc_watch_number_traps(set);
	publish(set);
	return PAPI_OK;
}

static int not_in_set(int code)
{
	return pc_fail_because(PAPI_ENOEVNT,
			       "event %#x is not in the set; add it first",
			       (unsigned int)code);
}

static int not_armed(int code)
{
	return pc_fail_because(
		PAPI_EINVAL,
		"event %#x is not armed; arm it with a threshold above 0",
		(unsigned int)code);
}

static int apply(struct pc_set *set, struct request *request)
{
	int index = pc_set_find_event(set, request->code);
	struct pc_trap *trap;
	int error;

	if (pc_set_state(set) == PC_UNBOUND)
		return pc_fail_because(
			PAPI_ENOCMP,
			"the event set is empty; add the event first");
	error = set->component->check_overflow(set);
	if (error)
		return error;
	if (index < 0)
		return not_in_set(request->code);
	if (request->threshold < 0)
		return pc_fail_because(
			PAPI_EINVAL,
			"the threshold is %d, but cannot be negative",
			request->threshold);
	request->polled |= !set->component->overflows;
	pc_set_change(set);
	if (request->threshold)
		return arm(set, index, request);
	trap = find_trap(set, index);
	if (!trap)
		return not_armed(request->code);
	disarm(set, trap);
	publish(set);
	return PAPI_OK;
}

static int submit(int handle, struct request *request)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE | PC_IF_STOPPED, &set);

	return error ? error : pc_set_put(set, apply(set, request));
}

int PAPI_overflow(int handle, int code, int threshold, int flags,
		  PAPI_overflow_handler_t handler)
{
	struct request request = {
		.code = code,
		.threshold = threshold,
		.polled = flags & PAPI_OVERFLOW_FORCE_SW,
		.handler = handler,
	};

	return submit(handle, &request);
}

int PAPI_sprofil(PAPI_sprofil_t *regions, int number, int handle, int code,
		 int threshold, int flags)
{
	struct request request = {
		.code = code,
		.threshold = threshold,
		.polled = flags & PAPI_PROFIL_FORCE_SW,
		.profile = true,
		.regions = regions,
		.region_count = number,
		.flags = flags,
	};

	return submit(handle, &request);
}

int PAPI_profil(void *buffer, unsigned int size, vptr_t offset,
		unsigned int scale, int handle, int code, int threshold,
		int flags)
{
	PAPI_sprofil_t region = { buffer, size, offset, scale };

	return PAPI_sprofil(&region, 1, handle, code, threshold, flags);
}

static int list_indices(const struct pc_set *set, uint64_t vector, int *indices,
			int *number)
{
	const struct pc_watch *watch = pc_watch_of(set);
	uint64_t unclaimed = vector;
	int found = 0;

	if (!vector || !indices || !number || *number < 1 || !set->event_count)
		return pc_fail_because(
			PAPI_EINVAL,
			"this needs a set with events, the handler's overflow vector, and room for at least one index");
	for (int i = 0; watch && i < watch->trap_count; i++)
		unclaimed &= ~watch->traps[i].bit;
	for (int i = 0; i < set->event_count && found < *number; i++) {
		const struct pc_trap *trap = find_trap(set, i);

		if (trap ? vector & trap->bit :
			   unclaimed & pc_usual_bit(&set->events[i]))
			indices[found++] = i;
	}
	*number = found;
	return PAPI_OK;
}

int PAPI_get_overflow_event_index(int handle, long long vector, int *indices,
				  int *number)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT, &set);

	return error ? error :
		       pc_set_put(set,
				  list_indices(set, vector, indices, number));
}

int pmuctr_overflow_counts(int handle, int code, long long *delivered,
			   long long *lost)
{
	const struct pc_trap *trap;
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT, &set);
	int index;

	if (error)
		return error;
	index = pc_set_find_event(set, code);
	trap = find_trap(set, index);
	if (!trap)
		error = index < 0 ? not_in_set(code) : not_armed(code);
	if (trap && delivered)
		*delivered = (long long)trap->delivered;
	if (trap && lost)
		*lost = (long long)(trap->periods - trap->delivered -
				    (trap->raised - trap->handled));
	return pc_set_put(set, error);
}
