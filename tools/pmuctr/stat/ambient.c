// SPDX-License-Identifier: BSD-3-Clause
/*
 * Events that belong to a package, and not to the command. Each has an event
 * set for each package, whose value goes to the row of that package's first CPU.
 */
#include <string.h>

#include "common/events.h"
#include "pmuctr/stat/counters.h"

#define NANO 1e9

struct gauge {
	int set;
	int event, row;
	bool real;
	double since;
};

static bool is_gauged(const struct planned_event *event)
{
	return event->ambient &&
	       resolve_event(event->code)->component != PC_SDE_COMPONENT;
}

static bool is_real(int code)
{
	PAPI_event_info_t info;

	describe_event(code, &info);
	return info.data_type == PAPI_DATATYPE_FP64;
}

int append_ambient(struct plan *plan, const char *label, const char *meaning,
		   int code)
{
	struct planned_event event = { .name = label,
				       .meaning = meaning,
				       .code = code,
				       .modes = plan->request->modes,
				       .kinds = resolve_event(code)->kinds,
				       .ambient = true };
	PAPI_event_info_t info;

	if (!is_gauged(&event))
		require_handover(plan->request, label);
	else if (plan->request->breakdown == PER_THREAD)
		die("%s belongs to a whole package, and to no thread; leave out --per-thread",
		    label);
	describe_event(code, &info);
	event.unit = format_text("%s", info.units);
	return append_event(plan, event);
}

static void start_gauge(struct counters *counters, int event, int code, int row)
{
	struct gauge gauge = { create_set_of(resolve_event(code)->component),
			       event, row, .real = is_real(code) };

	if (PAPI_add_event(gauge.set, code) || PAPI_start(gauge.set))
		die("%s", pmuctr_last_error());
	counters->gauges = resize(counters->gauges, counters->gauge_count + 1,
				  sizeof(gauge));
	counters->gauges[counters->gauge_count++] = gauge;
}

/* The code of @event in one package, or PAPI_NULL if it has no part there. */
static int code_in_package(const struct planned_event *event, int package)
{
	char whole[PAPI_MAX_STR_LEN], *name;
	const char *qualifier;
	int code;

	check(PAPI_event_code_to_name(event->code, whole), "name an event");
	qualifier = strchr(strstr(whole, ":::") + strlen(":::"), ':');
	name = format_text("%.*s:PACKAGE%d",
			   qualifier ? (int)(qualifier - whole) : INT_MAX,
			   whole, package);
	if (find_event(name, &code) || (qualifier && code != event->code))
		code = PAPI_NULL;
	free(name);
	return code;
}

static void start_in_package(struct counters *counters, int package, int row)
{
	for (int i = 0; i < counters->plan->event_count; i++) {
		const struct planned_event *event = &counters->plan->events[i];
		int code;

		if (!is_gauged(event) || event->pass != counters->pass)
			continue;
		code = package < 0 ? event->code :
				     code_in_package(event, package);
		if (code != PAPI_NULL)
			start_gauge(counters, i, code, row);
	}
}

static bool any_is_gauged(const struct plan *plan)
{
	for (int i = 0; i < plan->event_count; i++)
		if (is_gauged(&plan->events[i]))
			return true;
	return false;
}

void start_gauges(struct counters *counters)
{
	const struct numbers *cpus = &counters->request->cpus;
	int *packages, count = 0;

	if (!any_is_gauged(counters->plan))
		return;
	if (!cpus->count)
		start_in_package(counters, -1, 0);
	packages = allocate(cpus->count, sizeof(int));
	for (int i = 0; i < cpus->count; i++) {
		int first = 0;

		packages[count] = (int)pc_sysfs_number(
			PC_SYS_CPU "/cpu%d/topology/physical_package_id",
			cpus->items[i]);
		if (packages[count] < 0)
			die("cannot tell the package of CPU %d: it is not online, or /sys is not mounted",
			    cpus->items[i]);
		while (packages[first] != packages[count])
			first++;
		if (first == count)
			start_in_package(counters, packages[count++],
					 counters->plan->place_of[i]);
	}
	free(packages);
}

void stop_gauges(struct counters *counters)
{
	while (counters->gauge_count) {
		int set = counters->gauges[--counters->gauge_count].set;

		PAPI_stop(set, NULL);
		destroy_set(set);
	}
	free(counters->gauges);
	counters->gauges = NULL;
}

static void take_gauge(struct gauge *gauge, struct report *report)
{
	double now = seconds_now(), time = (now - gauge->since) * NANO;
	long long value = 0;
	int result = PAPI_accum(gauge->set, &value);
	struct figure *figure;

	gauge->since = now;
	if (result != PAPI_ECLOST)
		check(result, "read the energy");
	if (!report)
		return;
	figure = &report->rows[gauge->row].figures[gauge->event];
	figure->latest += gauge->real ? pc_real_of(value) : (long double)value;
	figure->real = gauge->real;
	figure->counted += time;
	figure->incomplete |= result != PAPI_OK;
	if (result)
		note_warning(report, pmuctr_last_error());
}

void take_gauges(struct counters *counters, struct report *report)
{
	for (int i = 0; i < counters->gauge_count; i++)
		take_gauge(&counters->gauges[i], report);
	/* In a row that no package's value goes to, the event is not counted. */
	for (int i = 0; report && i < counters->plan->event_count; i++) {
		for (int r = 0; is_gauged(&counters->plan->events[i]) &&
				r < report->row_count;
		     r++) {
			struct figure *figure = &report->rows[r].figures[i];

			figure->clock = figure->ran = figure->counted ?: 1;
		}
	}
}
