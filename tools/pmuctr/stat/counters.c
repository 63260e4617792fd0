// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/counters.h"

#include "common/events.h"
#include "api/commands.h"

#define ATTACH_TRIES 10

static int aim(const struct request *request, int set, int id)
{
	PAPI_option_t cpu = { .cpu = { set, id } };
	unsigned int how = PC_FOLLOW_CHILDREN;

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
	PAPI_option_t domain = { .domain = { .eventset = set,
					     .domain = PAPI_DOM_USER } };

	if (counters->request->kernel)
		domain.domain.domain |= PAPI_DOM_KERNEL;
	check(PAPI_set_opt(PAPI_DOMAIN, &domain), "count in that mode");
	if (pass->multiplexed)
		check(PAPI_multiplex_init() ?: PAPI_set_multiplex(set),
		      "multiplex");
	for (int i = 0; i < pass->count; i++)
		check(PAPI_add_event(set, pass->codes[i]), "count the events");
	return set;
}

static void start_source(struct counters *counters, int id)
{
	const struct request *request = counters->request;
	int set = fill_set(counters);

	if (aim(request, set, id) == PAPI_OK && PAPI_start(set) == PAPI_OK) {
		counters->sources = resize(counters->sources,
					   counters->source_count + 1,
					   sizeof(*counters->sources));
		counters->sources[counters->source_count++] =
			(struct source){ .set = set, .id = id };
	} else if (request->pids.count && task_has_ended(id)) {
		destroy_set(set);
	} else {
		die("%s", pmuctr_last_error());
	}
}

static void list_threads(const struct request *request, struct numbers *threads)
{
	for (int i = 0; i < request->pids.count; i++)
		list_tasks(request->pids.items[i], threads);
}

/*
 * A thread that appears meanwhile is counted only if its creator already was,
 * and we cannot tell. Attaching to it might count it twice, so begin again.
 */
static void start_threads(struct counters *counters)
{
	for (int tries = 1;; tries++) {
		struct numbers threads = {};
		int listed;

		list_threads(counters->request, &threads);
		listed = threads.count;
		for (int i = 0; i < listed; i++)
			start_source(counters, threads.items[i]);
		list_threads(counters->request, &threads);
		free(threads.items);
		if (threads.count == listed)
			break;
		if (tries == ATTACH_TRIES) {
			warn_user(
				"threads keep starting; those of the last moment may go uncounted");
			break;
		}
		stop_counters(counters);
	}
	if (!counters->source_count)
		die("the process has ended, or is a kernel thread");
}

static void require_counts(const struct plan *plan, const char *cure)
{
	for (int i = 0; i < plan->event_count; i++)
		if (!resolve_event(plan->events[i].code)->linear)
			die("%s is not a count, so its parts do not add up; %s",
			    plan->events[i].name, cure);
}

void start_counters(struct counters *counters, int child)
{
	const struct request *request = counters->request;
	const struct plan *plan = counters->plan;

	for (int i = 0; i < request->cpus.count; i++)
		start_source(counters, request->cpus.items[i]);
	if (request->pids.count)
		start_threads(counters);
	if (counts_command(request))
		start_source(counters, child);

	if (request->breakdown == IN_TOTAL && counters->source_count > 1)
		require_counts(plan, request->cpus.count ? "add --per-cpu" :
							   "add --per-thread");
	if (request->breakdown == PER_THREAD && request->interval_ms)
		require_counts(plan, "leave out -I or --per-thread");
}

void stop_counters(struct counters *counters)
{
	while (counters->source_count) {
		struct source *source =
			&counters->sources[--counters->source_count];

		/* Whatever it could say, the last collection has said. */
		PAPI_stop(source->set, NULL);
		destroy_set(source->set);
		free(source->previous);
	}
	free(counters->sources);
	counters->sources = NULL;
}
