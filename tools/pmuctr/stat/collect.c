// SPDX-License-Identifier: BSD-3-Clause
/* From the event sets to the rows of a report. */
#include <string.h>

#include "common/events.h"
#include "api/commands.h"
#include "pmuctr/stat/counters.h"

/* One event of a pass, added up over one or more sources. */
struct total {
	long long value;
	long long time; /* that they ran */
	long long time_with_value; /* of those where the event had a turn */
	double time_counted;
	bool incomplete;
};

/* Returns whether @result says that the counts are incomplete. */
static bool note_loss(struct report *report, int result)
{
	if (result != PAPI_ECLOST)
		check(result, "read the counters");
	else if (!report->warning)
		report->warning = format_text("%s", pmuctr_last_error());
	return result == PAPI_ECLOST;
}

static void read_source(const struct source *source, const struct pass *pass,
			struct report *report, struct total *totals)
{
	long long values[PC_SET_MAX_EVENTS] = {};
	double shares[PC_SET_MAX_EVENTS];
	bool incomplete;

	if (pass->multiplexed)
		note_loss(report, pmuctr_counted_share(source->set, shares));
	incomplete = note_loss(report, PAPI_accum(source->set, values));
	for (int i = 0; i < pass->count; i++) {
		double share = pass->multiplexed ? shares[i] : 1;
		long long time = values[CLOCK_INDEX];

		totals[i].time += time;
		totals[i].incomplete |= incomplete;
		if (share > 0) {
			totals[i].value += values[i];
			totals[i].time_with_value += time;
			totals[i].time_counted += time * share;
		}
	}
}

static void add_totals(const struct counters *counters, struct row *row,
		       const struct total *totals)
{
	for (int i = 0; i < counters->plan->event_count; i++) {
		const struct planned_event *event = &counters->plan->events[i];
		const struct total *total = &totals[event->index];
		struct figure *figure = &row->figures[i];

		if (event->pass != counters->pass)
			continue;
		figure->incomplete |= total->incomplete;
		if (total->time_counted == total->time)
			add_run(figure, total->value, 1);
		else if (total->time_counted > 0)
			add_run(figure,
				pc_scale_count(total->value,
					       total->time_with_value,
					       total->time),
				total->time_counted / total->time);
	}
}

/* Row @index is that of @count sources from there on, in every run. */
static void collect_row(const struct counters *counters, struct report *report,
			int index, int count)
{
	const struct pass *pass = &counters->plan->passes[counters->pass];
	struct total totals[PC_SET_MAX_EVENTS] = {};

	for (int i = index; i < index + count; i++)
		read_source(&counters->sources[i], pass, report, totals);
	if (index == report->row_count)
		add_row(report, counters->sources[index].id, "");
	add_totals(counters, &report->rows[index], totals);
}

static void collect_tasks(const struct counters *counters,
			  struct source *source, struct report *report)
{
	int count = counters->plan->passes[counters->pass].count;
	struct total totals[PC_SET_MAX_EVENTS] = {};
	long long values[PC_SET_MAX_EVENTS], *previous;
	struct pmuctr_counts task;

	for (size_t n = 0;; n++) {
		int result =
			pc_set_read_task(source->set, n + 1, &task, values);

		if (result == PAPI_ENOEVNT)
			break;
		if (n == source->task_count) {
			source->previous = resize(source->previous,
						  ++source->task_count,
						  count * sizeof(*previous));
			memset(source->previous + n * count, 0,
			       count * sizeof(*previous));
		}
		previous = source->previous + n * count;
		for (int i = 0; i < count; i++) {
			totals[i].incomplete = note_loss(report, result);
			totals[i].value = values[i] - previous[i];
			previous[i] = values[i];
		}
		if (totals[CLOCK_INDEX].value ||
		    !counters->request->interval_ms)
			add_totals(counters,
				   add_row(report, task.tid, task.name),
				   totals);
	}
	/* A child that was missed has no row of its own to say so. */
	note_loss(report, pc_set_read_task(source->set, 0, &task, NULL));
}

void collect_counts(struct counters *counters, struct report *report)
{
	enum breakdown breakdown = counters->request->breakdown;

	if (breakdown == IN_TOTAL) {
		collect_row(counters, report, 0, counters->source_count);
		return;
	}
	for (int i = 0; i < counters->source_count; i++) {
		if (breakdown == PER_CPU)
			collect_row(counters, report, i, 1);
		else
			collect_tasks(counters, &counters->sources[i], report);
	}
}
