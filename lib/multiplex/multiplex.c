// SPDX-License-Identifier: BSD-3-Clause
/* The values of a rotating set: estimates since the last reset. */
#include <pmuctr.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "set/handle.h"
#include "base/clock.h"
#include "multiplex/multiplex.h"
#include "multiplex/rotation.h"

struct origin {
	struct pc_mark mark;
	/* The highest value reported since, which later ones do not go below. */
	long long floor;
};

/* From a start or a reset on. */
struct span {
	uint64_t time[PMUCTR_MAX_KINDS];
	struct origin *origins;
};

struct multiplex {
	struct pc_rotation rotation;
	/* A reset fills the idle one, so a handler never meets half of it. */
	struct span spans[2];
	struct span *span;
	struct origin origins[];
};

static const struct pc_mark start_mark;

static void release(struct pc_set *set, bool forked)
{
	struct multiplex *multiplex = set->engine_state;

	set->engine_state = NULL;
	if (multiplex)
		pc_rotation_destroy(&multiplex->rotation);
	free(multiplex);
}

static struct multiplex *create(const struct pc_set *set)
{
	size_t count = set->event_count;
	struct multiplex *multiplex =
		malloc(sizeof(*multiplex) + 2 * count * sizeof(struct origin));

	if (!multiplex || !pc_rotation_init(&multiplex->rotation, set)) {
		free(multiplex);
		return NULL;
	}
	multiplex->spans[0].origins = multiplex->origins;
	multiplex->spans[1].origins = multiplex->origins + count;
	return multiplex;
}

static int start(struct pc_set *set)
{
	struct multiplex *multiplex;
	struct span *span;

	for (int i = 0; i < set->event_count; i++) {
		if (set->events[i].period)
			return pc_fail_because(
				PAPI_ECNFLCT,
				"an event that takes turns on the counters cannot overflow in hardware; use the FORCE_SW flag, or no more events than fit at once");
	}
	if (!set->engine_state)
		set->engine_state = create(set);
	multiplex = set->engine_state;
	if (!multiplex)
		return pc_fail(PAPI_ENOMEM);
	span = multiplex->span = multiplex->spans;
	memset(span->time, 0, sizeof(span->time));
	memset(span->origins, 0, set->event_count * sizeof(struct origin));
	return pc_rotation_start(&multiplex->rotation);
}

/* A handler's read may come between the load and the store. */
static long long at_least_floor(struct origin *origin, long long value)
{
	long long floor = __atomic_load_n(&origin->floor, __ATOMIC_RELAXED);

	while (value > floor) {
		if (__atomic_compare_exchange_n(&origin->floor, &floor, value,
						false, __ATOMIC_RELAXED,
						__ATOMIC_RELAXED))
			return value;
	}
	/* A difference of terms that is truly negative stays so. */
	return floor ? floor : value;
}

static void read_event(struct pc_snapshot *snapshot, int index,
		       const struct span *span, struct span *next,
		       long long *values)
{
	const struct pc_set *set = snapshot->rotation->set;
	const struct pc_mark *then = &span->origins[index].mark;
	const struct pc_mark *now = pc_snapshot_mark(snapshot, index);

	if (values)
		values[index] =
			pc_estimate(set->events[index].event, then, now);
	if (!next)
		return;
	/* What PAPI_accum() cannot add yet is owed to its next call. */
	next->origins[index].mark =
		values && pc_never_counted(then, now) ? *then : *now;
	next->origins[index].floor = 0;
}

static int check_turns(const struct pc_rotation *rotation)
{
	int failure = __atomic_load_n(&rotation->failure, __ATOMIC_RELAXED);

	if (!failure)
		return PAPI_OK;
	return pc_fail_because(
		PAPI_ECLOST,
		"the events stopped taking turns (%s), so their estimates are stale; keep the privileges that the set was started with, and start it again",
		strerrordesc_np(-failure));
}

/* Not an error: programs give up at one, and the other values are good. */
static void explain_not_counted(const struct pc_set *set,
				const long long *values)
{
	int missed = 0;

	for (int i = 0; i < set->event_count; i++)
		missed += values[i] == PMUCTR_NOT_COUNTED;
	if (!missed)
		return;
	pc_debug_suspend();
	pc_fail_because(
		PAPI_ECLOST,
		"%d of the %d multiplexed events never had a turn, and have no value; measure for longer, or fewer events at once",
		missed, set->event_count);
	pc_debug_resume();
}

static int read_values(struct pc_set *set, long long *values, bool reset)
{
	struct multiplex *multiplex = set->engine_state;
	struct span *span = __atomic_load_n(&multiplex->span, __ATOMIC_ACQUIRE);
	struct span *next = NULL;
	struct pc_snapshot snapshot;
	int error;

	if (reset)
		next = &multiplex->spans[span == multiplex->spans];
	do {
		error = pc_snapshot_take(&snapshot, &multiplex->rotation);
		if (error)
			return error;
		for (int i = 0; i < set->event_count; i++)
			read_event(&snapshot, i, span, next, values);
	} while (pc_snapshot_is_stale(&snapshot));

	if (next) {
		memcpy(next->time, snapshot.summary.time, sizeof(next->time));
		__atomic_store_n(&multiplex->span, next, __ATOMIC_RELEASE);
	}
	if (!values)
		return PAPI_OK;
	for (int i = 0; i < set->event_count; i++) {
		if (set->events[i].event->linear)
			values[i] =
				at_least_floor(&span->origins[i], values[i]);
	}
	/* PAPI_accum() and PAPI_stop() end a span; a read may just be early. */
	if (reset || !snapshot.turn.group)
		explain_not_counted(set, values);
	error = check_turns(&multiplex->rotation);
	return error ? error :
		       pc_set_check_counts(set, &snapshot.summary, span->time);
}

static int stop(struct pc_set *set, long long *values)
{
	struct multiplex *multiplex = set->engine_state;
	int error = pc_rotation_stop(&multiplex->rotation);

	if (error)
		return error;
	return read_values(set, values, false);
}

const struct pc_engine pc_rotating_engine = {
	.start = start,
	.read = read_values,
	.stop = stop,
	.release = release,
};

int pc_rotating_totals(struct pc_set *set, long long *values)
{
	const struct multiplex *multiplex = set->engine_state;
	struct pc_snapshot snapshot;

	do {
		int error = pc_snapshot_take(&snapshot, &multiplex->rotation);

		if (error)
			return error;
		for (int i = 0; i < set->event_count; i++)
			values[i] = pc_estimate(set->events[i].event,
						&start_mark,
						pc_snapshot_mark(&snapshot, i));
	} while (pc_snapshot_is_stale(&snapshot));
	return PAPI_OK;
}

/* The state of a set that rotates, or did when it last ran; else NULL. */
static const struct multiplex *rotated(const struct pc_set *set)
{
	return set->engine == &pc_rotating_engine ? set->engine_state : NULL;
}

static int rotated_totals(const struct pc_set *set,
			  struct pc_multiplex_total *totals)
{
	const struct multiplex *multiplex = set->engine_state;
	struct pc_snapshot snapshot;

	do {
		int error = pc_snapshot_take(&snapshot, &multiplex->rotation);

		if (error)
			return error;
		for (int i = 0; i < set->event_count; i++) {
			const struct pc_mark *now =
				pc_snapshot_mark(&snapshot, i);

			totals[i] = (struct pc_multiplex_total){
				pc_event_value(set->events[i].event,
					       now->account.counts, NULL,
					       now->software),
				now->account.ran,
				now->software[PC_SOFTWARE_TIME],
				set->events[i].event->linear,
				true,
			};
		}
	} while (pc_snapshot_is_stale(&snapshot));
	return check_turns(&multiplex->rotation) ?:
		       pc_set_check_counts(set, &snapshot.summary, NULL);
}

static int exact_totals(struct pc_set *set, struct pc_multiplex_total *totals)
{
	long long values[PC_SET_MAX_EVENTS];
	int error = set->running ? pc_direct_totals(set, values) : PAPI_OK;
	uint64_t ns = pc_monotonic_ns();

	if (error && error != PAPI_ECLOST)
		return error;
	for (int i = 0; i < set->event_count; i++)
		totals[i] = (struct pc_multiplex_total){
			set->running ? values[i] : set->saved[i], ns, ns,
			set->events[i].event->linear, false
		};
	return error;
}

int pc_multiplex_totals(int handle, struct pc_multiplex_total *totals)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_SAMPLE, &set);

	if (error)
		return error;
	error = rotated(set) ? rotated_totals(set, totals) :
			       exact_totals(set, totals);
	pc_set_put(set);
	return error;
}

static double share(const struct pc_mark *then, const struct pc_mark *now)
{
	uint64_t ran = now->account.ran - then->account.ran;
	uint64_t elapsed = now->software[PC_SOFTWARE_TIME] -
			   then->software[PC_SOFTWARE_TIME];

	return ran < elapsed ? (double)ran / (double)elapsed : 1;
}

static int rotated_shares(const struct pc_set *set, double *shares)
{
	const struct multiplex *multiplex = set->engine_state;
	const struct origin *origins = multiplex->span->origins;
	struct pc_snapshot snapshot;

	do {
		int error = pc_snapshot_take(&snapshot, &multiplex->rotation);

		if (error)
			return error;
		for (int i = 0; i < set->event_count; i++)
			shares[i] = share(&origins[i].mark,
					  pc_snapshot_mark(&snapshot, i));
	} while (pc_snapshot_is_stale(&snapshot));
	return PAPI_OK;
}

int pmuctr_counted_share(int handle, double *shares)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT, &set);

	if (error)
		return error;
	if (!shares) {
		error = pc_fail_because(PAPI_EINVAL,
					"the array for the shares is NULL");
	} else if (rotated(set)) {
		error = rotated_shares(set, shares);
	} else {
		for (int i = 0; i < set->event_count; i++)
			shares[i] = 1;
	}
	pc_set_put(set);
	return error;
}
