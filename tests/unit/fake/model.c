// SPDX-License-Identifier: GPL-2.0
#include "model.h"

#include <papi.h>
#include <string.h>

#define FOR_EACH_SET(set)                           \
	for (struct model_set * (set) = model_sets; \
	     (set) < model_sets + MODEL_SETS; (set)++)

const struct model_event model_events[] = {
	{ "r0005", 1, true, 5 },
	{ "r0007", 2, true, 7 },
	{ "r000b", 4, true, 11 },
	{ "r0011", 8, true, 17 },
	{ "r0013", 16, true, 19 },
	{ "SUM", 1 | 2, false, 5 + 7 },
	{ "DIFFERENCE", 4 | 16, false, 11 - 19 },
	{ "perf::TASK-CLOCK", 0, false, 1 },
	{ "WEIGHTED", 2 | 8, false, 3 * 7 - 17 },
	{ "MEAN", 1 | 4, false, (5 + 11) / 2 },
	{ "TIMED", 1, false, 5 + 1 },
};

const char model_definitions[] =
	"EVENT,SUM,DERIVED_ADD,r0005,r0007\n"
	"EVENT,DIFFERENCE,DERIVED_SUB,r000b,r0013\n"
	"EVENT,WEIGHTED,DERIVED_INFIX,3*N0-N1,r0007,r0011\n"
	"EVENT,MEAN,DERIVED_INFIX,(N0+N1)/2,r0005,r000b\n"
	"EVENT,TIMED,DERIVED_ADD,r0005,perf::TASK-CLOCK\n";

struct model_set model_sets[MODEL_SETS + 1];
int model_counters;
static bool registered[MODEL_THREADS];

static int need_stopped(const struct model_set *set)
{
	return !set->exists ? PAPI_ENOEVST : set->running ? PAPI_EISRUN : 0;
}

static int need_bound(const struct model_set *set)
{
	return !set->exists ? PAPI_ENOEVST : set->bound ? 0 : PAPI_ENOCMP;
}

static int position(const struct model_set *set, int event)
{
	for (int i = 0; i < set->count; i++)
		if (set->events[i] == event)
			return i;
	return -1;
}

bool model_is_armed(const struct model_set *set)
{
	return memchr(set->armed, true, sizeof(set->armed));
}

static void clear(struct model_set *set)
{
	memset(set->values, 0, sizeof(set->values));
}

int model_create(int thread, int *handle)
{
	for (*handle = 0; model_sets[*handle].exists; ++*handle)
		;
	model_sets[*handle] =
		(struct model_set){ .exists = true, .creator = thread };
	registered[thread] = true;
	return PAPI_OK;
}

int model_destroy(struct model_set *set)
{
	int error = need_stopped(set) ?: set->count ? PAPI_EINVAL : PAPI_OK;

	if (!error)
		*set = (struct model_set){ 0 };
	return error;
}

int model_cleanup(struct model_set *set)
{
	int error = need_stopped(set);

	if (!error)
		*set = (struct model_set){ .exists = true,
					   .creator = set->creator };
	return error;
}

bool model_fits(const struct model_set *set, int event)
{
	unsigned int terms = model_events[event].terms;

	for (int i = 0; i < set->count; i++)
		terms |= model_events[set->events[i]].terms;
	return __builtin_popcount(terms) <= model_counters;
}

bool model_takes_turns(const struct model_set *set)
{
	return set->count && !model_fits(set, set->events[0]);
}

int model_add(struct model_set *set, int event)
{
	if (need_stopped(set))
		return need_stopped(set);
	set->bound = true;
	if (position(set, event) >= 0 ||
	    !(set->multiplexed || model_fits(set, event)))
		return PAPI_ECNFLCT;
	set->values[set->count] = 0;
	set->events[set->count++] = event;
	return PAPI_OK;
}

int model_remove(struct model_set *set, int event)
{
	int at = position(set, event);

	if (need_stopped(set) || at < 0)
		return need_stopped(set) ?: PAPI_EINVAL;
	set->armed[event] = false;
	for (set->count--; at < set->count; at++) {
		set->events[at] = set->events[at + 1];
		set->values[at] = set->values[at + 1];
	}
	return PAPI_OK;
}

int model_attach(struct model_set *set, bool attach)
{
	int error = need_bound(set) ?: need_stopped(set);

	if (error || set->attached == attach)
		return error ?: PAPI_EINVAL;
	if (model_is_armed(set))
		return PAPI_ECOMBO;
	set->attached = attach;
	return PAPI_OK;
}

int model_multiplex(struct model_set *set)
{
	int error = need_bound(set) ?: need_stopped(set);

	if (error || set->multiplexed)
		return error ?: PAPI_EINVAL;
	set->multiplexed = true;
	return PAPI_OK;
}

/* One counter has, and so has the clock, which takes none. */
static bool has_own_interrupt(const struct model_event *event)
{
	return event->plain || !event->terms;
}

int model_arm(struct model_set *set, int event, bool arm)
{
	int error = need_bound(set) ?: need_stopped(set);

	if (error || set->attached)
		return error ?: PAPI_EINVAL;
	if (position(set, event) < 0)
		return PAPI_ENOEVNT;
	if (arm ? !has_own_interrupt(&model_events[event]) : !set->armed[event])
		return PAPI_EINVAL;
	set->armed[event] = arm;
	return PAPI_OK;
}

int model_start(struct model_set *set, int thread, bool module_refuses)
{
	int error = need_bound(set) ?: need_stopped(set);

	if (error || !set->count)
		return error ?: PAPI_EINVAL;
	FOR_EACH_SET(other)
	if (!set->attached && other->running && other->counted == thread)
		return PAPI_EISRUN;
	if (module_refuses)
		return PAPI_ENOMEM;
	clear(set);
	set->running = true;
	set->lost = false;
	set->counted = set->attached ? MODEL_TARGET : thread;
	return PAPI_OK;
}

int model_read(struct model_set *set, long long *values)
{
	if (need_bound(set))
		return need_bound(set);
	memcpy(values, set->values, set->count * sizeof(*values));
	return set->lost ? PAPI_ECLOST : PAPI_OK;
}

int model_stop(struct model_set *set, long long *values)
{
	if (need_bound(set) || !set->running)
		return need_bound(set) ?: PAPI_ENOTRUN;
	set->running = false;
	return model_read(set, values);
}

int model_reset(struct model_set *set)
{
	if (need_bound(set) || (set->running && set->lost))
		return need_bound(set) ?: PAPI_ECLOST;
	clear(set);
	set->lost = false;
	return PAPI_OK;
}

int model_accum(struct model_set *set, long long *values)
{
	long long latest[MODEL_EVENTS] = { 0 };
	int error = model_read(set, latest);

	for (int i = 0; i < set->count; i++)
		values[i] += latest[i];
	model_reset(set);
	return error;
}

int model_write(struct model_set *set, const long long *values)
{
	int error = set->running ? model_reset(set) : need_bound(set);

	if (!error && set->running)
		memcpy(set->values, values, sizeof(set->values));
	return error;
}

int model_state(const struct model_set *set, int *state)
{
	if (!set->exists)
		return PAPI_ENOEVST;
	*state = (set->running ? PAPI_RUNNING : PAPI_STOPPED) |
		 (set->attached ? PAPI_ATTACHED : 0) |
		 (set->multiplexed ? PAPI_MULTIPLEXING : 0) |
		 (model_is_armed(set) ? PAPI_OVERFLOWING : 0);
	return PAPI_OK;
}

void model_work(int thread, long long ns)
{
	FOR_EACH_SET(set)
	for (int i = 0; i < set->count; i++)
		if (set->running && set->counted == thread)
			set->values[i] +=
				ns * model_events[set->events[i]].rate;
}

void model_exit(int thread)
{
	registered[thread] = false;
	FOR_EACH_SET(set)
	{
		if (set->counted == thread)
			set->counted = MODEL_NOBODY;
		if (set->creator == thread)
			set->creator = MODEL_NOBODY;
	}
}

int model_unregister(int thread)
{
	if (!registered[thread])
		return PAPI_EMISC;
	registered[thread] = false;
	FOR_EACH_SET(set)
	{
		if (set->counted == thread)
			set->counted = MODEL_NOBODY;
		if (set->creator == thread &&
		    (!set->running || set->counted == MODEL_NOBODY ||
		     set->counted == MODEL_TARGET))
			*set = (struct model_set){ 0 };
	}
	return PAPI_OK;
}

void model_fork(void)
{
	FOR_EACH_SET(set)
	{
		if (set->running && set->counted != MODEL_NOBODY) {
			clear(set);
			set->lost = true;
			set->counted = MODEL_NOBODY;
		}
	}
}

void model_shutdown(void)
{
	memset(model_sets, 0, sizeof(model_sets));
	memset(registered, 0, sizeof(registered));
}
