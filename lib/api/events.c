// SPDX-License-Identifier: BSD-3-Clause
/* The calls that find, list and describe events, of whichever component. */
#include <string.h>

#include "api/api.h"
#include "base/error.h"
#include "base/library.h"
#include "events/codes.h"

#define BLANKS " \t\r\n"

/* The processor has been asked first, so that its names pay for no other. */
__attribute__((noinline)) static int find_elsewhere(const char *name,
						    int *event)
{
	const char *end = strstr(name, ":::");

	for (int i = PC_CPU_COMPONENT + 1; i < PC_COMPONENTS; i++) {
		const struct pc_component *component = pc_components[i];
		const char *prefix = component->info->name;
		int error = PC_NOT_MINE;

		if (!component->find ||
		    (end && !pc_word_in(name, end - name, prefix)))
			continue;
		if (pc_component_use(i))
			error = component->find(end ? end + 3 : name, end,
						event);
		else if (end)
			error = pc_fail_because(PAPI_ECMP_DISABLED, "%s: %s",
						prefix, PC_TURNED_OFF);
		if (error != PC_NOT_MINE)
			return error;
	}
	return pc_events_fail_to_find(name);
}

static inline int find(const char *name, int *event)
{
	return pc_events_find(name, event) ? find_elsewhere(name, event) :
					     PAPI_OK;
}

/* Names often come from a list in a file or a variable. */
__attribute__((noinline)) static int find_trimmed(const char *name, int *event)
{
	size_t length;

	name += strspn(name, BLANKS);
	length = strlen(name);
	while (length && strchr(BLANKS, name[length - 1]))
		length--;
	if (!length)
		return pc_fail_because(PAPI_ENOEVNT, "the event name is empty");
	length = length < PAPI_HUGE_STR_LEN ? length : PAPI_HUGE_STR_LEN;
	return find(strndupa(name, length), event);
}

int PAPI_event_name_to_code(const char *name, int *event)
{
	if (!name || !event)
		return pc_fail(PAPI_EINVAL);
	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	if (*name <= ' ' || name[strlen(name) - 1] <= ' ')
		return find_trimmed(name, event);
	return find(name, event);
}

/* "No" is an ordinary answer to a query, but its reason is worth keeping. */
static int query(const char *name, int code)
{
	const struct pc_event *event;
	int error;

	pc_debug_suspend();
	error = name ? PAPI_event_name_to_code(name, &code) : PAPI_OK;
	if (!error)
		error = pc_event_resolve(code, &event);
	pc_debug_resume();
	if (error == PAPI_OK || error == PAPI_ENOINIT || error == PAPI_ENOMEM)
		return error;
	return PAPI_ENOEVNT;
}

int PAPI_query_event(int event)
{
	return query(NULL, event);
}

int PAPI_query_named_event(const char *name)
{
	return name ? query(name, 0) : pc_fail(PAPI_EINVAL);
}

/* The event of @code if it is not the processor's, else NULL. */
static const struct pc_event *event_elsewhere(int code)
{
	struct pc_entry *entry;

	if (!IS_NATIVE(code) || !pc_events_ready ||
	    pc_entry_with_code(code, &entry) ||
	    entry->event.component == PC_CPU_COMPONENT)
		return NULL;
	return &entry->event;
}

unsigned int pc_event_nature(int code)
{
	const struct pc_event *event = event_elsewhere(code);

	return event ? pc_components[event->component]->nature(event) : 0;
}

int pc_event_info(int code, PAPI_event_info_t *info)
{
	const struct pc_event *event = event_elsewhere(code);
	int error = pc_events_describe(code, info);
	unsigned int nature;

	if (error || !event)
		return error;
	nature = pc_event_nature(code);
	if (nature & PC_REAL)
		info->data_type = PAPI_DATATYPE_FP64;
	if (nature & PC_ADDRESS)
		info->data_type = PAPI_DATATYPE_BIT64;
	if (nature & PC_INSTANT) {
		info->value_type = PAPI_VALUETYPE_ABSOLUTE;
		info->timescope = PAPI_TIMESCOPE_POINT;
	}
	pc_components[event->component]->event_info(event, info);
	return PAPI_OK;
}

/* As for the processor's native events, the walk ends with PAPI_EINVAL. */
static int enumerate_elsewhere(int *event, int modifier, int index)
{
	const struct pc_component *component = pc_components[index];
	const struct pc_event *after = NULL;

	if (!component->next || !IS_NATIVE(*event) || !pc_component_use(index))
		return PAPI_ENOEVNT;
	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	if (modifier != PAPI_ENUM_FIRST) {
		after = event_elsewhere(*event);
		if (modifier != PAPI_ENUM_EVENTS || !after ||
		    after->component != index)
			return PAPI_EINVAL;
	}
	return component->next(after, event);
}

int pc_component_enumerate(int *event, int modifier, int component)
{
	if (!event)
		return pc_fail(PAPI_EINVAL);
	if (component < 0 || component >= PC_COMPONENTS)
		return pc_fail(PAPI_ENOCMP);
	if (component == PC_CPU_COMPONENT)
		return pc_events_enumerate(event, modifier);
	return enumerate_elsewhere(event, modifier, component);
}

int pc_event_enumerate(int *event, int modifier)
{
	const struct pc_event *other = NULL;

	/* A walk begins from a mask, which may happen to be some event's code. */
	if (event && modifier != PAPI_ENUM_FIRST)
		other = event_elsewhere(*event);
	return pc_component_enumerate(
		event, modifier, other ? other->component : PC_CPU_COMPONENT);
}
