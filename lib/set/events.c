// SPDX-License-Identifier: BSD-3-Clause
/* The events of a set: adding, removing and listing them. */
#include <stdlib.h>
#include <string.h>

#include "set/component.h"
#include "base/error.h"
#include "cpu/part.h"
#include "base/library.h"

#define FIRST_ROOM 4

void pc_set_invalidate(struct pc_set *set)
{
	if (set->engine && set->engine->release)
		set->engine->release(set, false);
	set->engine = NULL;
	set->lendable = false;
	set->direct.planned = false;
}

int pc_set_bind(struct pc_set *set)
{
	int granularity = pc_default_granularity();
	int error = PAPI_OK;

	set->domain = pc_default_domain();
	set->granularity = PAPI_GRN_THR;
	if (pc_unlikely(granularity != PAPI_GRN_THR))
		error = pc_set_granularity(set, granularity);
	set->bound = !error;
	return error;
}

void pc_set_clean(struct pc_set *set)
{
	pc_set_invalidate(set);
	if (set->watcher)
		set->watcher->release(set);
	if (set->target != PC_TARGET_SELF)
		pc_driver_close(&set->context);
	set->watcher = NULL;
	set->signal = 0;
	set->event_count = 0;
	set->term_count = 0;
	set->saved_flaw = NULL;
	set->state = 0;
	set->inherit = false;
	set->direct.alone = false;
	set->target = PC_TARGET_SELF;
	set->target_id = 0;
	set->open_flags = 0;
	set->config_flags = 0;
	set->thread = NULL;
	set->bound = false;
}

int PAPI_cleanup_eventset(int handle)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE_STOPPED, &set);

	if (error)
		return error;
	pc_set_clean(set);
	pc_set_put(set);
	return PAPI_OK;
}

int PAPI_assign_eventset_component(int handle, int component)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE, &set);

	if (error)
		return error;
	error = pc_component_check(component);
	if (!error && set->bound)
		error = pc_fail_because(
			PAPI_EINVAL, "event set %d has its component already",
			handle);
	if (!error && component != PC_CPU_COMPONENT)
		error = pc_fail_because(
			PAPI_ECMP,
			"component %d has no events; the processor's is 0",
			component);
	if (!error)
		error = pc_set_bind(set);
	pc_set_put(set);
	return error;
}

int PAPI_get_eventset_component(int handle)
{
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_INSPECT, &set);

	if (error)
		return error;
	pc_set_put(set);
	return PC_CPU_COMPONENT;
}

int pc_set_find_event(const struct pc_set *set, int code)
{
	for (int i = 0; i < set->event_count; i++)
		if (set->events[i].event->code == code)
			return i;
	return -1;
}

/* Unlike realloc(), it never leaves a signal handler a pointer to freed memory. */
static bool enlarge(void *pointer, size_t size, int used, int room)
{
	void *old, *new = calloc(room, size);

	if (!new)
		return false;
	memcpy(&old, pointer, sizeof(old));
	if (used)
		memcpy(new, old, used * size);
	atomic_signal_fence(memory_order_seq_cst);
	memcpy(pointer, &new, sizeof(new));
	atomic_signal_fence(memory_order_seq_cst);
	free(old);
	return true;
}

__attribute__((noinline)) static int make_room(struct pc_set *set, int terms)
{
	int room = set->event_room ? 2 * set->event_room : FIRST_ROOM;

	if (set->event_count == set->event_room) {
		if (!enlarge(&set->events, sizeof(*set->events),
			     set->event_count, room) ||
		    !enlarge(&set->saved, sizeof(*set->saved), set->event_count,
			     room))
			return pc_fail(PAPI_ENOMEM);
		set->event_room = room;
	}
	if (terms > set->term_room) {
		room = 2 * terms + FIRST_ROOM;
		if (!enlarge(&set->terms, sizeof(*set->terms), set->term_count,
			     room))
			return pc_fail(PAPI_ENOMEM);
		set->term_room = room;
	}
	return PAPI_OK;
}

/* Appends those of the entry's terms that the set lacks. */
static inline void share_terms(struct pc_set *set, struct pc_set_event *entry)
{
	const struct pc_event *event = entry->event;

	for (int i = 0; i < event->term_count; i++) {
		int term = 0;

		while (term < set->term_count &&
		       !pc_term_equal(&set->terms[term], &event->terms[i]))
			term++;
		if (term == set->term_count)
			set->terms[set->term_count++] = event->terms[i];
		entry->term_index[i] = (uint8_t)term;
	}
}

__attribute__((cold)) static int refuse_event(const struct pc_set *set,
					      int code)
{
	char name[PAPI_MAX_STR_LEN] = "the event";

	PAPI_event_code_to_name(code, name);
	if (pc_set_find_event(set, code) >= 0)
		return pc_fail_because(PAPI_ECNFLCT,
				       "%s is in the event set already", name);
	if (set->event_count == PC_SET_MAX_EVENTS ||
	    set->term_count > PC_SET_MAX_TERMS)
		return pc_fail_because(
			PAPI_ECOUNT,
			"an event set holds at most %d events, made of %d native ones; put %s in another",
			PC_SET_MAX_EVENTS, PC_SET_MAX_TERMS, name);
	if (!set->event_count || (set->state & PAPI_MULTIPLEXING))
		return pc_fail_because(
			PAPI_ECNFLCT,
			"%s needs more counters at once than this processor has",
			name);
	return pc_fail_because(
		PAPI_ECNFLCT,
		"no counter is left for %s; count it in another run, or call PAPI_set_multiplex() first",
		name);
}

/* A multiplexed set only needs each event to fit by itself. */
__attribute__((noinline)) static bool fits_alone(const struct pc_set *set,
						 const struct pc_event *event)
{
	struct pmuctr_event plan[PC_MAX_TERMS];

	return set->term_count <= PC_SET_MAX_TERMS &&
	       (!event->term_count ||
		pc_assign(event->terms, event->term_count, 0, PC_PLACE_FROM_TOP,
			  pc_set_modes(set), plan));
}

static inline bool fits(struct pc_set *set, const struct pc_event *event)
{
	if (pc_unlikely(set->state & PAPI_MULTIPLEXING))
		return fits_alone(set, event);
	/* Every term has some counter. */
	return set->term_count <= 1 || pc_plan(set, 0);
}

static int add(struct pc_set *set, const struct pc_event *event)
{
	int old_terms = set->term_count;
	struct pc_set_event *entry;
	int error;

	if (pc_unlikely(pc_set_find_event(set, event->code) >= 0 ||
			set->event_count == PC_SET_MAX_EVENTS))
		return refuse_event(set, event->code);
	if (pc_unlikely(set->event_count == set->event_room ||
			old_terms + event->term_count > set->term_room)) {
		error = make_room(set, old_terms + event->term_count);
		if (error)
			return error;
	}
	pc_set_invalidate(set);
	entry = &set->events[set->event_count];
	entry->event = event;
	entry->period = 0;
	share_terms(set, entry);
	if (pc_unlikely(!fits(set, event))) {
		error = refuse_event(set, event->code);
		set->term_count = old_terms;
		return error;
	}
	set->saved[set->event_count] = 0;
	atomic_signal_fence(memory_order_seq_cst);
	set->event_count++;
	return PAPI_OK;
}

int PAPI_add_event(int handle, int code)
{
	const struct pc_event *event;
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE_STOPPED, &set);

	if (pc_unlikely(error))
		return error;
	/* As in PAPI, the code of any event binds the set, even if it fails. */
	if (!set->bound && (code & PAPI_UE_MASK))
		error = pc_set_bind(set);
	if (pc_likely(!error))
		error = pc_event_resolve(code, &event);
	if (pc_likely(!error))
		error = add(set, event);
	pc_set_put(set);
	return error;
}

static void remove_at(struct pc_set *set, int index)
{
	int after = set->event_count - index - 1;

	pc_set_invalidate(set);
	if (set->watcher)
		set->watcher->removing(set, index);
	set->event_count--;
	memmove(&set->events[index], &set->events[index + 1],
		after * sizeof(*set->events));
	memmove(&set->saved[index], &set->saved[index + 1],
		after * sizeof(*set->saved));
	set->term_count = 0;
	for (int i = 0; i < set->event_count; i++)
		share_terms(set, &set->events[i]);
}

int PAPI_remove_event(int handle, int code)
{
	struct pc_set *set;
	int index, error = pc_set_get(handle, PC_CHANGE_STOPPED, &set);

	if (error)
		return error;
	index = pc_set_find_event(set, code);
	if (index >= 0)
		remove_at(set, index);
	else
		error = pc_fail_because(PAPI_EINVAL,
					"event %#x is not in event set %d",
					code, handle);
	pc_set_put(set);
	return error;
}

typedef int (*event_call)(int handle, int code);

static int by_name(event_call call, int handle, const char *name)
{
	int code, error = PAPI_event_name_to_code(name, &code);

	return error ? error : call(handle, code);
}

int PAPI_add_named_event(int handle, const char *name)
{
	return by_name(PAPI_add_event, handle, name);
}

int PAPI_remove_named_event(int handle, const char *name)
{
	return by_name(PAPI_remove_event, handle, name);
}

/* After a partial success, PAPI returns how many were done. */
static int for_each(event_call call, int handle, const int *codes, int number)
{
	if (!codes || number <= 0)
		return pc_fail(PAPI_EINVAL);
	for (int i = 0; i < number; i++) {
		int error = call(handle, codes[i]);

		if (error)
			return i ? i : error;
	}
	return PAPI_OK;
}

int PAPI_add_events(int handle, int *codes, int number)
{
	return for_each(PAPI_add_event, handle, codes, number);
}

int PAPI_remove_events(int handle, int *codes, int number)
{
	return for_each(PAPI_remove_event, handle, codes, number);
}

int PAPI_num_events(int handle)
{
	struct pc_set *set;
	int count, error = pc_set_get(handle, PC_INSPECT, &set);

	if (error)
		return error;
	count = set->event_count;
	pc_set_put(set);
	return count;
}

int PAPI_list_events(int handle, int *codes, int *number)
{
	struct pc_set *set;
	int error;

	if (!number || *number < 0 || (*number && !codes))
		return pc_fail(PAPI_EINVAL);
	error = pc_set_get(handle, PC_INSPECT, &set);
	if (error)
		return error;
	for (int i = 0; i < *number && i < set->event_count; i++)
		codes[i] = set->events[i].event->code;
	if (!*number || *number > set->event_count)
		*number = set->event_count;
	pc_set_put(set);
	return PAPI_OK;
}
