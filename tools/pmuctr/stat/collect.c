// SPDX-License-Identifier: BSD-3-Clause
/* From the event sets to the rows of a report. */
#include <math.h>
#include <sys/param.h>

#include "common/events.h"
#include "pmuctr/stat/counters.h"

#define ORDINARY_STATUS (PMUCTR_STATUS_COUNTING | PMUCTR_STATUS_ENDED)

/* What a set or a task has counted since it was started. */
struct reading {
	uint64_t time[PMUCTR_MAX_KINDS];
	long long *values; /* of a task */
};

/* What it has counted since the reading before. */
struct sample {
	long long values[PC_SET_MAX_EVENTS];
	double shares[PC_SET_MAX_EVENTS];
	uint64_t time[PMUCTR_MAX_KINDS]; /* all 0 where there is one kind */
	bool lost; /* every event is incomplete */
};

static const struct pass *pass_of(const struct counters *counters)
{
	return &counters->plan->passes[counters->pass];
}

static int unless_failed(int result)
{
	return result == PAPI_ECLOST ? result :
				       check(result, "read the counters");
}

/* Whether the target has been on a kind of core that lacks one of the events. */
static bool strayed(const struct plan *plan, const struct pmuctr_counts *counts)
{
	for (int i = 0; i < plan->event_count; i++)
		for (int kind = 0; kind < PMUCTR_MAX_KINDS; kind++)
			if (plan->events[i].origin == FROM_SET &&
			    counts->time[kind] &&
			    !(plan->events[i].kinds >> kind & 1))
				return true;
	return false;
}

/*
 * Returns whether @result makes all counts incomplete. The library also gives
 * PAPI_ECLOST for a set that strayed, which add_sample() judges by the event.
 */
static bool note_loss(const struct counters *counters, struct report *report,
		      int result, const struct pmuctr_counts *counts)
{
	if (unless_failed(result) != PAPI_ECLOST ||
	    (!(counts->status & ~ORDINARY_STATUS) &&
	     strayed(counters->plan, counts)))
		return false;
	note_warning(report, pmuctr_last_error());
	return true;
}

/* The nth of a source's readings, which may be the first beyond them. */
static struct reading *reading_at(struct source *source, unsigned int n)
{
	if (n == source->previous_count) {
		/* The room doubles, at each power of two. */
		if (!(n & (n - 1)))
			source->previous = resize(source->previous, 2UL * n,
						  sizeof(struct reading));
		source->previous[source->previous_count++] = (struct reading){};
	}
	return &source->previous[n];
}

void forget_readings(struct source *source)
{
	while (source->previous_count)
		free(source->previous[--source->previous_count].values);
	free(source->previous);
}

static void take_times(struct sample *sample, struct reading *previous,
		       const struct pmuctr_counts *counts)
{
	for (int kind = 0; kind < PMUCTR_MAX_KINDS; kind++) {
		uint64_t time = counts->time[kind];

		sample->time[kind] = time - MIN(time, previous->time[kind]);
		previous->time[kind] = time;
	}
}

static void take_shares(const struct source *source, struct sample *sample)
{
	for (int i = 0; i < PC_SET_MAX_EVENTS; i++)
		sample->shares[i] = 1;
	unless_failed(pmuctr_counted_share(source->set, sample->shares));
}

/* The part of the sample's clock that passed on @kinds. */
static double time_on(const struct sample *sample, unsigned int kinds)
{
	double on = 0, all = 0;

	for (unsigned int i = 0; i < pc_current_pmu()->kind_count; i++)
		all += (double)sample->time[i];
	for (unsigned int i = 0; i < pc_current_pmu()->kind_count; i++)
		if (kinds >> i & 1)
			on += (double)sample->time[i];
	if (!all) {
		on = __builtin_popcount(kinds);
		all = pc_current_pmu()->kind_count;
	}
	return (double)sample->values[CLOCK_INDEX] * (on / all);
}

/* Estimates are unbiased, zeros included, so they are simply added. */
static void add_part(struct figure *figure, const struct part *part,
		     const struct sample *sample)
{
	double ran = time_on(sample, part->kinds);

	figure->latest += sample->values[part->index];
	figure->ran += ran;
	figure->counted += ran * sample->shares[part->index];
}

static void add_sample(const struct counters *counters, struct report *report,
		       struct row *row, const struct sample *sample)
{
	for (int i = 0; i < counters->plan->event_count; i++) {
		const struct planned_event *event = &counters->plan->events[i];
		struct figure *figure = &row->figures[i];

		if (event->pass != counters->pass || event->ambient)
			continue;
		figure->clock += (double)sample->values[CLOCK_INDEX];
		figure->incomplete |= sample->lost || counters->childless;
		for (int p = 0; p < event->part_count; p++)
			add_part(figure, &event->parts[p], sample);
		if (event->origin == FROM_CORE_TIME) {
			double ran = time_on(sample, event->kinds);

			figure->latest += (long long)ran;
			figure->ran += ran;
			figure->counted += ran;
		}
		if (time_on(sample, event->blind_kinds) > 0) {
			figure->incomplete = true;
			note_warning(
				report,
				"the counts are partial: the task also ran on a kind of CPU that lacks one of the events; pin it to one kind (--pin), or choose events that all kinds have");
		}
	}
}

/* Takes a set's counts out of it, and adds them to @report if there is one. */
static void take_set(const struct counters *counters, struct source *source,
		     struct report *report)
{
	struct pmuctr_counts counts = {};
	struct sample sample = {};

	if (pc_current_pmu()->kind_count > 1) {
		unless_failed(pc_set_read_task(source->set, 0, &counts, NULL));
		take_times(&sample, reading_at(source, 0), &counts);
	}
	if (!report) {
		unless_failed(PAPI_reset(source->set));
		return;
	}
	take_shares(source, &sample);
	sample.lost = note_loss(counters, report,
				PAPI_accum(source->set, sample.values),
				&counts);
	add_sample(counters, report, &report->rows[source->row], &sample);
}

/* Turns a task's totals into what has come since its reading before. */
static void subtract(const struct pass *pass, struct sample *sample,
		     struct reading *previous)
{
	if (!previous->values)
		previous->values = allocate(pass->count, sizeof(long long));
	for (int i = 0; i < pass->count; i++) {
		long long total = sample->values[i];

		sample->values[i] -= previous->values[i];
		if (resolve_event(pass->codes[i])->linear)
			previous->values[i] = total;
	}
}

/* A set's share does not tell which of its threads went uncounted. */
static bool gave_way(const struct pass *pass, struct sample *sample)
{
	bool partly = false;

	for (int i = 0; i < pass->count; i++) {
		partly |= sample->shares[i] < 1;
		sample->shares[i] = 1;
	}
	return partly;
}

/* The same as take_set(), with a row for each task. */
static void take_tasks(const struct counters *counters, struct source *source,
		       struct report *report)
{
	struct sample sample = {};
	struct pmuctr_counts task;
	bool partly;
	int result;

	take_shares(source, &sample);
	partly = gave_way(pass_of(counters), &sample);
	if (partly)
		note_warning(
			report,
			"a program took the counters for a part of the time; count fewer events, or leave out --per-thread");
	for (unsigned int n = 0;
	     (result = pc_set_read_task(source->set, n + 1, &task,
					sample.values)) != PAPI_ENOEVNT;
	     n++) {
		sample.lost = note_loss(counters, report, result, &task) ||
			      partly;
		take_times(&sample, reading_at(source, n), &task);
		subtract(pass_of(counters), &sample, reading_at(source, n));
		if (report && (sample.values[CLOCK_INDEX] ||
			       !counters->request->interval_ms))
			add_sample(counters, report,
				   add_row(report, task.tid, task.name),
				   &sample);
	}
	/* A child that was missed has no row of its own to say so. */
	note_loss(counters, report,
		  pc_set_read_task(source->set, 0, &task, NULL), &task);
}

static double take_all(struct counters *counters, struct report *report)
{
	double longest = 0;

	take_gauges(counters, report);
	for (int i = 0; i < counters->source_count; i++) {
		struct source *source = &counters->sources[i];
		double before = seconds_now();

		if (counters->request->breakdown == PER_THREAD)
			take_tasks(counters, source, report);
		else
			take_set(counters, source, report);
		longest = fmax(longest, seconds_now() - source->since);
		source->since = before;
	}
	return longest;
}

void discard_counts(struct counters *counters)
{
	take_all(counters, NULL);
}

double collect_counts(struct counters *counters, struct report *report)
{
	begin_run(report, counters->pass);
	if (counters->childless)
		note_warning(
			report,
			"new threads and children are left out, as the module's max_tasks_per_user has no room to follow them; have it raised, or give -i");
	take_handover(counters, report);
	return take_all(counters, report);
}
