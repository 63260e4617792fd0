// SPDX-License-Identifier: BSD-3-Clause
#include "common/events.h"

#include "api/commands.h"

static bool other_cpu;

void start_library(const char *cpu)
{
	check(PAPI_library_init(PAPI_VER_CURRENT), "start the library");
	if (cpu && pc_select_cpu(cpu) != PAPI_OK)
		die("%s", pmuctr_last_error());
	other_cpu = cpu;
}

void start_describing_library(const char *cpu)
{
	start_library(cpu);
	if (counting_problem())
		die("%s; or name a processor with --cpu", counting_problem());
}

void start_counting_library(void)
{
	start_library(NULL);
	if (counting_problem())
		die("%s", counting_problem());
}

bool describing_other_cpu(void)
{
	return other_cpu;
}

const char *counting_problem(void)
{
	return pc_current_pmu() ? NULL : pc_driver_disabled_reason(NULL);
}

const char *find_event(const char *name, int *code)
{
	const struct pc_event *event;

	if (PAPI_event_name_to_code(name, code) != PAPI_OK ||
	    pc_event_resolve(*code, &event) != PAPI_OK)
		return pmuctr_last_error();
	return NULL;
}

int require_event(const char *name)
{
	int code;
	const char *problem = find_event(name, &code);

	if (problem)
		die("%s", problem);
	return code;
}

const struct pc_event *resolve_event(int code)
{
	const struct pc_event *event;

	if (pc_event_resolve(code, &event) != PAPI_OK)
		die("%s", pmuctr_last_error());
	return event;
}

void describe_event(int code, PAPI_event_info_t *info)
{
	check(PAPI_get_event_info(code, info), "describe an event");
}

static bool has_term(const struct pc_term *terms, int count,
		     const struct pc_term *term)
{
	for (int i = 0; i < count; i++)
		if (pc_term_equal(&terms[i], term))
			return true;
	return false;
}

bool events_fit(const int *codes, int count)
{
	struct pmuctr_event placed[PMUCTR_MAX_EVENTS];
	struct pc_term terms[PMUCTR_MAX_EVENTS];
	int term_count = 0;

	for (int i = 0; i < count; i++) {
		const struct pc_event *event;

		if (pc_event_resolve(codes[i], &event) != PAPI_OK)
			return false;
		/* Other components' events take no counter. */
		for (int t = 0; !event->component && t < event->term_count;
		     t++) {
			if (has_term(terms, term_count, &event->terms[t]))
				continue;
			if (term_count == PMUCTR_MAX_EVENTS)
				return false;
			terms[term_count++] = event->terms[t];
		}
	}
	return pc_assign(terms, term_count, 0, PC_PLACE_FROM_TOP,
			 PMUCTR_EVENT_USER, placed) != PC_NO_FIT;
}

int create_set_of(int component)
{
	int set = PAPI_NULL;

	check(PAPI_create_eventset(&set), "create an event set");
	check(PAPI_assign_eventset_component(set, component),
	      "create an event set");
	return set;
}

int create_set(void)
{
	return create_set_of(PC_CPU_COMPONENT);
}

void destroy_set(int set)
{
	check(PAPI_cleanup_eventset(set), "empty an event set");
	check(PAPI_destroy_eventset(&set), "destroy an event set");
}
