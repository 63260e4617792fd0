// SPDX-License-Identifier: BSD-3-Clause
/* What a stopped set is made of: its component, its events and their terms. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "events/machine.h"
#include "set/set.h"

#define FIRST_ROOM 4

int pc_set_bind(struct pc_set *set, const struct pc_component *component)
{
	void **part = &set->parts[component->info->CmpIdx];
	int error;

	if (pc_unlikely(!*part) && !(*part = calloc(1, component->part_size)))
		return pc_fail(PAPI_ENOMEM);
	set->component = component;
	error = component->bind(set);
	if (error)
		set->component = NULL;
	else
		pc_set_move(set, PC_BIND);
	return error;
}

void pc_set_change(struct pc_set *set)
{
	set->loan = PC_KEPT;
	set->component->change(set);
}

void pc_set_clean(struct pc_set *set)
{
	pc_set_change(set);
	if (set->watcher)
		set->watcher->clearing(set);
	set->component->unbind(set);
	set->event_count = 0;
	set->term_count = 0;
	set->saved_flaw = NULL;
	pc_set_move(set, PC_CLEAN);
	set->component = NULL;
}

int pc_set_find_event(const struct pc_set *set, int code)
{
	for (int i = 0; i < set->event_count; i++)
		if (set->events[i].event->code == code)
			return i;
	return -1;
}

/* A realloc() that never leaves a signal handler a pointer to freed memory. */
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

/* Appends those of the event's terms that the set lacks. */
static inline void share_terms(struct pc_set *set, struct pc_set_event *added)
{
	const struct pc_event *event = added->event;

	for (int i = 0; i < event->term_count; i++) {
		int term = 0;

		while (term < set->term_count &&
		       !pc_term_equal(&set->terms[term], &event->terms[i]))
			term++;
		if (term == set->term_count)
			set->terms[set->term_count++] = event->terms[i];
		added->term_index[i] = (uint8_t)term;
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
	return pc_fail_because(
		PAPI_ECOUNT,
		"an event set holds at most %d events, made of %d native ones; put %s in another",
		PC_SET_MAX_EVENTS, PC_SET_MAX_TERMS, name);
}

int pc_set_add(struct pc_set *set, const struct pc_event *event)
{
	int old_terms = set->term_count;
	struct pc_set_event *added;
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
	pc_set_change(set);
	added = &set->events[set->event_count];
	added->event = event;
	share_terms(set, added);
	error = set->term_count > PC_SET_MAX_TERMS ?
			refuse_event(set, event->code) :
			set->component->admit(set, event);
	if (pc_unlikely(error)) {
		set->term_count = old_terms;
		return error;
	}
	set->saved[set->event_count] = 0;
	atomic_signal_fence(memory_order_seq_cst);
	set->event_count++;
	return PAPI_OK;
}

void pc_set_remove(struct pc_set *set, int index)
{
	int after = set->event_count - index - 1;

	pc_set_change(set);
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

unsigned int pc_set_kinds(const struct pc_set *set)
{
	unsigned int presets = ~0U, natives = ~0U, by_hand = 0;
	unsigned int all = pc_machine.kinds;

	for (int i = 0; i < set->event_count; i++) {
		const struct pc_event *event = set->events[i].event;

		if (!event->term_count)
			continue;
		if (IS_NATIVE(event->code) && (event->kinds & all) != all) {
			natives = 0;
			by_hand |= event->kinds;
		} else {
			presets &= event->kinds;
		}
	}
	/* Whoever names a native event of each kind means to add them up. */
	return presets & (natives | by_hand);
}
