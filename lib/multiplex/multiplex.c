// SPDX-License-Identifier: BSD-3-Clause
/* The values of a rotating set: estimates since the last reset. */
#include <pmuctr.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "multiplex/rotation.h"

struct origin {
	struct pc_mark mark;
	/* The highest value reported since, which later ones do not go below. */
	long long floor;
};

/* The time since the start or the last reset. */
struct span {
	uint64_t time[PMUCTR_MAX_KINDS];
	struct origin *origins;
};

struct pc_multiplex {
	struct pc_rotation rotation;
	/* A reset fills the idle span, so a handler never meets half of it. */
	struct span spans[2];
	struct span *span;
	struct origin origins[];
};

void pc_multiplex_free(struct pc_multiplex *multiplex)
{
	pc_rotation_destroy(&multiplex->rotation);
	free(multiplex);
}

static struct pc_multiplex *create(const struct pc_set *set)
{
	size_t size = 2 * sizeof(struct origin) * set->event_count;
	struct pc_multiplex *multiplex = calloc(1, sizeof(*multiplex) + size);

	if (!multiplex ||
	    !(multiplex->rotation.ledger = pc_ledger_create(set))) {
		free(multiplex);
		return NULL;
	}
	multiplex->spans[0].origins = multiplex->origins;
	multiplex->spans[1].origins = multiplex->origins + set->event_count;
	return multiplex;
}

int pc_multiplex_start(struct pc_multiplex **multiplex,
		       const struct pc_multiplex_job *job)
{
	struct span *span;

	if (!*multiplex && !(*multiplex = create(job->set)))
		return pc_fail(PAPI_ENOMEM);
	span = (*multiplex)->span = (*multiplex)->spans;
	memset(span->time, 0, sizeof(span->time));
	memset(span->origins, 0, job->set->event_count * sizeof(struct origin));
	return pc_rotation_start(&(*multiplex)->rotation, job);
}

/* Raises the floor atomically, since a handler's read may raise it too. */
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
	const struct pc_set *set = snapshot->rotation->job.set;
	const struct pc_mark *then = &span->origins[index].mark;
	const struct pc_mark *now = pc_snapshot_mark(snapshot, index);

	if (values)
		values[index] =
			pc_value_between(set->events[index].event, then, now);
	if (!next)
		return;
	/* What PAPI_accum() cannot add yet is owed to its next call. */
	next->origins[index].mark =
		values && pc_never_counted(then, now) ? *then : *now;
	next->origins[index].floor = 0;
}

static int check_counts(const struct pc_snapshot *snapshot,
			const uint64_t *since)
{
	const struct pc_rotation *rotation = snapshot->rotation;
	int failure = __atomic_load_n(&rotation->failure, __ATOMIC_RELAXED);

	if (!failure)
		return pc_driver_check_counts(&snapshot->summary,
					      pc_set_kinds(rotation->job.set),
					      since);
	return pc_fail_because(
		PAPI_ECLOST,
		"the events stopped taking turns (%s), so their estimates are stale; keep the privileges that the set was started with, and start it again",
		strerrordesc_np(-failure));
}

/* Leaves a reason but returns no error, at which programs would give up. */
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

int pc_multiplex_read(struct pc_multiplex *multiplex, long long *values,
		      bool reset)
{
	const struct pc_set *set = multiplex->rotation.job.set;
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
	return check_counts(&snapshot, span->time);
}

int pc_multiplex_stop(struct pc_multiplex *multiplex, long long *values)
{
	int error = pc_rotation_stop(&multiplex->rotation);

	return error ? error : pc_multiplex_read(multiplex, values, false);
}

static const struct pc_mark start_mark;

int pc_multiplex_totals(const struct pc_multiplex *multiplex, long long *values)
{
	const struct pc_set *set = multiplex->rotation.job.set;
	struct pc_snapshot snapshot;
	int error;

	do {
		error = pc_snapshot_take(&snapshot, &multiplex->rotation);
		for (int i = 0; !error && i < set->event_count; i++)
			values[i] = pc_value_between(
				set->events[i].event, &start_mark,
				pc_snapshot_mark(&snapshot, i));
	} while (!error && pc_snapshot_is_stale(&snapshot));
	return error;
}

static struct pc_seen seen_between(const struct pc_event *event,
				   const struct pc_mark *then,
				   const struct pc_mark *now)
{
	return (struct pc_seen){ pc_event_value(event, now->account.counts,
						NULL, now->software),
				 now->account.ran - then->account.ran,
				 now->software[PC_SOFTWARE_TIME] -
					 then->software[PC_SOFTWARE_TIME],
				 event->linear, true };
}

int pc_multiplex_seen(const struct pc_multiplex *multiplex, bool since_reset,
		      struct pc_seen *seen)
{
	const struct pc_set *set = multiplex->rotation.job.set;
	const struct origin *origins = multiplex->span->origins;
	struct pc_snapshot snapshot;
	int error;

	do {
		error = pc_snapshot_take(&snapshot, &multiplex->rotation);
		for (int i = 0; !error && i < set->event_count; i++)
			seen[i] = seen_between(set->events[i].event,
					       since_reset ? &origins[i].mark :
							     &start_mark,
					       pc_snapshot_mark(&snapshot, i));
	} while (!error && pc_snapshot_is_stale(&snapshot));
	return error || since_reset ? error : check_counts(&snapshot, NULL);
}
