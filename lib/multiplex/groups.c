// SPDX-License-Identifier: BSD-3-Clause
#include "multiplex/groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

struct draft {
	const struct pc_set *set;
	unsigned int modes;
	struct pc_grouping grouping;
};

/* Writes @group with @event added to @result, if there are counters for it. */
static bool extend(const struct draft *draft, const struct pc_group *group,
		   const struct pc_set_event *event, struct pc_group *result)
{
	const struct pc_set *set = draft->set;
	struct pc_term terms[PMUCTR_MAX_EVENTS];

	*result = *group;
	for (int i = 0; i < event->event->term_count; i++) {
		uint8_t *place = &result->place[event->term_index[i]];

		if (*place != PC_ABSENT)
			continue;
		if (result->term_count == PMUCTR_MAX_EVENTS)
			return false;
		*place = result->term_count++;
	}
	if (result->term_count == group->term_count)
		return true;
	for (int i = 0; i < set->term_count; i++) {
		if (result->place[i] != PC_ABSENT)
			terms[result->place[i]] = set->terms[i];
	}
	return pc_assign(terms, result->term_count, draft->grouping.avoided,
			 PC_PLACE_FROM_TOP, draft->modes,
			 result->assignment) != PC_NO_FIT;
}

static int open_group(struct pc_grouping *grouping)
{
	struct pc_group *groups = reallocarray(
		grouping->groups, grouping->group_count + 1, sizeof(*groups));
	struct pc_group *group;

	if (!groups)
		return pc_fail(PAPI_ENOMEM);
	grouping->groups = groups;
	group = &groups[grouping->group_count++];
	memset(group, 0, sizeof(*group));
	memset(group->place, PC_ABSENT, sizeof(group->place));
	return PAPI_OK;
}

/* Adds @event to the first of the groups where it takes fewest new counters. */
static bool join_group(struct draft *draft, const struct pc_set_event *event)
{
	unsigned int fewest = UINT_MAX;
	struct pc_group *best = NULL;
	struct pc_group trial;

	for (int i = 0; i < draft->grouping.group_count; i++) {
		struct pc_group *group = &draft->grouping.groups[i];

		if (extend(draft, group, event, &trial) &&
		    trial.term_count - group->term_count < fewest) {
			fewest = trial.term_count - group->term_count;
			best = group;
		}
	}
	if (!best)
		return false;
	extend(draft, best, event, &trial);
	*best = trial;
	return true;
}

static int place(struct draft *draft, int index)
{
	const struct pc_set_event *event = &draft->set->events[index];
	int error;

	if (join_group(draft, event))
		return PAPI_OK;
	error = open_group(&draft->grouping);
	if (error || join_group(draft, event))
		return error;
	return pc_fail_because(
		PAPI_ECNFLCT,
		"event %d of the set cannot have a turn: others hold the counters that it needs; stop the other event sets or tools that count this target",
		index);
}

static void join_all_groups(struct draft *draft,
			    const struct pc_set_event *event)
{
	struct pc_group *groups = draft->grouping.groups;
	struct pc_group trial;

	for (int i = 0; i < draft->grouping.group_count; i++) {
		if (!extend(draft, &groups[i], event, &trial))
			return;
	}
	for (int i = 0; i < draft->grouping.group_count; i++) {
		extend(draft, &groups[i], event, &trial);
		groups[i] = trial;
	}
}

/* Higher for more terms and, among equals, for less choice of counter. */
static int difficulty(const struct pc_event *event)
{
	int choice = PMUCTR_MAX_COUNTERS;

	for (int i = 0; i < event->term_count; i++) {
		int counters = __builtin_popcountll(event->terms[i].counters);

		if (counters < choice)
			choice = counters;
	}
	return event->term_count * (PMUCTR_MAX_COUNTERS + 1) - choice;
}

static int hardest_first(const void *left, const void *right, void *argument)
{
	const struct pc_set_event *events = argument;
	int a = *(const int *)left, b = *(const int *)right;
	int harder = difficulty(events[b].event) - difficulty(events[a].event);

	return harder ? harder : a - b;
}

static bool has_all_terms(const struct pc_group *group,
			  const struct pc_set_event *event)
{
	for (int i = 0; i < event->event->term_count; i++) {
		if (group->place[event->term_index[i]] == PC_ABSENT)
			return false;
	}
	return true;
}

int pc_make_groups(const struct pc_set *set, unsigned int modes, uint64_t taken,
		   struct pc_grouping *grouping)
{
	struct draft draft = { .set = set,
			       .modes = modes,
			       .grouping.avoided = taken };
	int order[PC_SET_MAX_EVENTS];

	for (int i = 0; i < set->event_count; i++)
		order[i] = i;
	qsort_r(order, set->event_count, sizeof(*order), hardest_first,
		set->events);
	for (int i = 0; i < set->event_count; i++) {
		int error = place(&draft, order[i]);

		if (error) {
			free(draft.grouping.groups);
			return error;
		}
	}
	for (int i = 0; i < set->event_count; i++)
		join_all_groups(&draft, &set->events[i]);

	for (int i = 0; i < draft.grouping.group_count; i++) {
		struct pc_group *group = &draft.grouping.groups[i];

		for (int j = 0; j < set->event_count; j++)
			group->counts[j] =
				has_all_terms(group, &set->events[j]);
		draft.grouping.counters |=
			pc_counters_used(group->assignment, group->term_count);
	}
	*grouping = draft.grouping;
	return PAPI_OK;
}
