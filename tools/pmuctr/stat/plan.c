// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/plan.h"

#include <string.h>

#include "common/events.h"
#include "api/commands.h"

#define DEFAULT_GROUP "basic"

/* The module keeps faults, switches and migrations for tasks only. */
static bool suits_target(const struct request *request, int code)
{
	return !request->cpus.count ||
	       !(resolve_event(code)->software & ~(1 << PC_SOFTWARE_TIME));
}

static unsigned int modes_of(const struct request *request,
			     const struct pc_event *event)
{
	if (event->modes)
		return event->modes;
	return request->kernel ? PC_MODES : PMUCTR_EVENT_USER;
}

/* Whether they count the same, modes apart: "cycles:k" and PAPI_TOT_CYC do. */
static bool count_alike(const struct pc_event *a, const struct pc_event *b)
{
	if (a == b)
		return true;
	if (a->term_count != b->term_count || a->software != b->software ||
	    (a->term_count && !(a->additive && b->additive)))
		return false;
	for (int i = 0; i < a->term_count; i++)
		if (a->terms[i].code != b->terms[i].code ||
		    a->terms[i].kinds != b->terms[i].kinds)
			return false;
	return true;
}

/* The planned event that counts what @name does in @modes, or -1. */
static int find_planned(const struct request *request, const struct plan *plan,
			const char *name, unsigned int modes)
{
	int code;

	if (find_event(name, &code))
		return -1;
	for (int i = 0; i < plan->event_count; i++) {
		const struct pc_event *event =
			resolve_event(plan->events[i].code);

		if (count_alike(event, resolve_event(code)) &&
		    (!event->term_count || modes_of(request, event) == modes))
			return i;
	}
	return -1;
}

static void add_event(const struct request *request, struct plan *plan,
		      const char *name)
{
	int code = require_event(name);
	const struct pc_event *event = resolve_event(code);
	bool is_clock =
		count_alike(event, resolve_event(require_event(CLOCK_EVENT)));

	if (!suits_target(request, code))
		die("%s is counted for a command or -p, not for CPUs", name);
	for (int i = 0; i < plan->event_count; i++)
		if (!strcmp(plan->events[i].name, name))
			return;
	plan->events = resize(plan->events, plan->event_count + 1,
			      sizeof(*plan->events));
	plan->events[plan->event_count++] = (struct planned_event){
		.name = name, .code = code, .unit = is_clock ? "ns" : ""
	};
}

static bool is_available(const struct request *request, const char *name)
{
	int code;

	return !find_event(name, &code) && suits_target(request, code);
}

static void add_unless_counted(const struct request *request, struct plan *plan,
			       const char *name)
{
	unsigned int modes = request->kernel ? PC_MODES : PMUCTR_EVENT_USER;

	if (find_planned(request, plan, name, modes) < 0)
		add_event(request, plan, name);
}

/* The first event that @metric needs and cannot have, or NULL. */
static const char *missing_operand(const struct request *request,
				   const struct metric *metric)
{
	for (const char *const *name = metric->operands; *name; name++)
		if (!is_available(request, *name))
			return *name;
	return NULL;
}

static const struct group *find_group(const char *name)
{
	char known[1024] = "";

	for (const struct group *group = groups; group->name; group++) {
		size_t length = strlen(known);

		if (!strcasecmp(group->name, name))
			return group;
		snprintf(known + length, sizeof(known) - length, "%s%s",
			 length ? ", " : "", group->name);
	}
	die("there is no group '%s'; there are %s", name, known);
}

static void add_group(const struct request *request, struct plan *plan,
		      const char *group_name)
{
	const struct group *group = find_group(group_name);
	const char *served = NULL, *missing = NULL;

	for (const char *const *name = group->events; *name; name++)
		if (is_available(request, *name))
			add_unless_counted(request, plan, *name);
	for (const struct metric *m = metrics; m->name; m++) {
		if (m->group != group || (served && !strcmp(served, m->name)))
			continue;
		if (missing_operand(request, m)) {
			missing = missing ?: missing_operand(request, m);
			continue;
		}
		for (const char *const *name = m->operands; *name; name++)
			add_unless_counted(request, plan, *name);
		served = m->name;
	}
	if (!served)
		die("this processor has the events for no metric of group '%s'; 'pmuctr explain %s' says why",
		    group->name, missing);
}

static void add_choice(const struct request *request, struct plan *plan,
		       struct choice choice)
{
	bool empty = true;
	const char *name;

	while ((name = strsep(&choice.names, ", \t\r\n"))) {
		if (!*name)
			continue;
		(choice.groups ? add_group : add_event)(request, plan, name);
		empty = false;
	}
	if (empty)
		die_of_usage("%s needs a name", choice.groups ? "-g" : "-e");
}

/* Plans @metric if its events are all counted, and in the same modes. */
static void add_metric(const struct request *request, struct plan *plan,
		       const struct metric *metric)
{
	for (int i = 0; i < plan->metric_count; i++)
		if (!strcmp(plan->metrics[i].metric->name, metric->name))
			return;
	for (unsigned int modes = 1; modes <= PC_MODES; modes++) {
		struct planned_metric planned = { .metric = metric };
		const char *name;
		int index = 0;

		while (index >= 0 &&
		       (name = metric->operands[planned.operand_count])) {
			index = find_planned(request, plan, name, modes);
			planned.operands[planned.operand_count++] = index;
		}
		if (index < 0)
			continue;
		plan->metrics = resize(plan->metrics, plan->metric_count + 1,
				       sizeof(planned));
		plan->metrics[plan->metric_count++] = planned;
		return;
	}
}

/* Puts @event in @pass, unless it must fit at once and does not. */
static bool join_pass(struct pass *pass, struct planned_event *event,
		      bool must_fit)
{
	for (event->index = 0; event->index < pass->count; event->index++)
		if (pass->codes[event->index] == event->code)
			return true;
	pass->codes[pass->count] = event->code;
	if (!events_fit(pass->codes, pass->count + 1)) {
		if (must_fit)
			return false;
		pass->multiplexed = true;
	}
	pass->count++;
	return true;
}

static void divide_into_passes(const struct request *request, struct plan *plan)
{
	plan->passes = allocate(plan->event_count, sizeof(*plan->passes));
	for (int i = 0; i < plan->event_count; i++) {
		struct planned_event *event = &plan->events[i];

		if (!events_fit(&event->code, 1))
			die("%s alone needs more counters than there are",
			    event->name);
		for (;; event->pass++) {
			struct pass *pass = &plan->passes[event->pass];

			if (event->pass == plan->pass_count) {
				pass->codes = allocate(plan->event_count + 2,
						       sizeof(int));
				pass->codes[pass->count++] =
					require_event(CLOCK_EVENT);
				plan->pass_count++;
			}
			if (join_pass(pass, event, request->exact))
				break;
		}
	}
}

void make_plan(const struct request *request, struct plan *plan)
{
	for (int i = 0; i < request->choice_count; i++)
		add_choice(request, plan, request->choices[i]);
	if (!request->choice_count)
		add_group(request, plan, DEFAULT_GROUP);
	if (plan->event_count >= PC_SET_MAX_EVENTS)
		die("at most %d events can be counted", PC_SET_MAX_EVENTS - 1);
	for (const struct metric *metric = metrics; metric->name; metric++)
		add_metric(request, plan, metric);
	divide_into_passes(request, plan);

	if (request->breakdown == PER_THREAD && plan->passes->multiplexed)
		die("--per-thread cannot multiplex, and these events do not fit at once; choose fewer");
	if (request->kernel && !(pc_driver_flags() & PMUCTR_INFO_KERNEL))
		die("-k needs CAP_PERFMON; use sudo, or load the module with allow_kernel=1");
}
