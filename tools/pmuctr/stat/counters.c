// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/counters.h"

#include "common/events.h"

static bool inherits(const struct counters *counters)
{
	return !counters->request->no_inherit && !counters->childless;
}

static int aim(const struct counters *counters, int set, int id)
{
	const struct request *request = counters->request;
	PAPI_option_t cpu = { .cpu = { set, id } };
	unsigned int how = inherits(counters) ? PC_FOLLOW_CHILDREN : 0;

	if (request->cpus.count)
		return PAPI_set_opt(PAPI_CPU_ATTACH, &cpu);
	if (request->breakdown == PER_THREAD)
		how |= PC_FOLLOW_EACH_TASK;
	if (counts_command(request))
		how |= PC_FOLLOW_FROM_EXEC;
	return pc_set_follow(set, id, how);
}

static int fill_set(const struct counters *counters)
{
	const struct pass *pass = &counters->plan->passes[counters->pass];
	int set = create_set();
	PAPI_option_t domain = { .domain = { .eventset = set } };

	if (counters->request->modes & PMUCTR_EVENT_USER)
		domain.domain.domain |= PAPI_DOM_USER;
	if (counters->request->modes & PMUCTR_EVENT_KERNEL)
		domain.domain.domain |= PAPI_DOM_KERNEL;
	check(PAPI_set_opt(PAPI_DOMAIN, &domain), "count in that mode");
	if (pass->multiplexed)
		check(PAPI_multiplex_init() ?: PAPI_set_multiplex(set),
		      "multiplex");
	for (int i = 0; i < pass->count; i++)
		check(PAPI_add_event(set, pass->codes[i]), "count the events");
	return set;
}

/* Returns false if the module has no room to follow the task's children. */
static bool start_source(struct counters *counters, int id, int row)
{
	const struct request *request = counters->request;
	int set = fill_set(counters);
	int error = aim(counters, set, id)	 ?:
			    pc_set_give_way(set) ?:
						   PAPI_start(set);
	bool no_room = error == PAPI_ENOMEM && attaches(request) &&
		       inherits(counters);

	if (!error)
		counters->sources[counters->source_count++] =
			(struct source){ .set = set, .row = row };
	else if (no_room || (attaches(request) && task_has_ended(id)))
		destroy_set(set);
	else
		die("%s", pmuctr_last_error());
	return !no_room;
}

/* @rows is NULL if all are for the first. */
static bool try_sources(struct counters *counters, const struct numbers *ids,
			const int *rows)
{
	counters->sources = allocate(ids->count, sizeof(*counters->sources));
	for (int i = 0; i < ids->count; i++)
		if (!start_source(counters, ids->items[i], rows ? rows[i] : 0))
			return false;
	return true;
}

/* A task whose children are followed takes more of the user's limit. */
static void start_sources(struct counters *counters, const struct numbers *ids,
			  const int *rows)
{
	if (try_sources(counters, ids, rows))
		return;
	stop_counters(counters);
	counters->childless = true;
	try_sources(counters, ids, rows);
}

static bool restart_sources(void *counters, const struct numbers *threads)
{
	stop_counters(counters);
	start_sources(counters, threads, NULL);
	return inherits(counters);
}

static void require_counts(const struct plan *plan, const char *cure)
{
	for (int i = 0; i < plan->event_count; i++)
		if (plan->events[i].origin == FROM_SET &&
		    !resolve_event(plan->events[i].code)->linear)
			die("%s is not a count, so its parts do not add up; %s",
			    plan->events[i].name, cure);
}

void start_counters(struct counters *counters, int child)
{
	const struct request *request = counters->request;
	const struct plan *plan = counters->plan;

	if (request->cpus.count)
		start_sources(counters, &request->cpus, plan->place_of);
	else if (request->pids.count)
		attach_to_threads(&request->pids, restart_sources, counters);
	else if (request->tids.count)
		start_sources(counters, &request->tids, NULL);
	else
		start_sources(counters, &(struct numbers){ &child, 1 }, NULL);
	if (!counters->source_count)
		die("the process has ended");

	start_gauges(counters);
	if (request->breakdown == PER_THREAD) {
		if (request->interval_ms || request->delay_ms)
			require_counts(plan,
				       "leave out -I, -D or --per-thread");
	} else if (counters->source_count > plan->place_count) {
		require_counts(plan, request->cpus.count ? "use --per-cpu" :
							   "add --per-thread");
	}
}

void stop_counters(struct counters *counters)
{
	while (counters->source_count) {
		struct source *source =
			&counters->sources[--counters->source_count];

		/* Whatever it could say, the last collection has said. */
		PAPI_stop(source->set, NULL);
		destroy_set(source->set);
		forget_readings(source);
	}
	free(counters->sources);
	counters->sources = NULL;
	stop_gauges(counters);
}
