// SPDX-License-Identifier: BSD-3-Clause
/*
 * Which counters the direct engine uses, and whether the module must be told.
 * A thread's configuration stays loaded after stop, and serves any set with the
 * same terms. When two small sets take turns, it holds both side by side.
 */
#include <errno.h>

#include "cpu/part.h"
#include "base/library.h"

/* Two sets take more counters than one, so they share only while that pays. */
#define ALTERNATIONS_TO_MERGE 2
#define REPEATS_TO_PART 3

/* Others may take counters between one attempt and the next. */
#define MAX_PLACEMENTS 4

/* Completes a plan, and notes what follows from it. */
static inline void study_plan(struct pc_set *set)
{
	struct pc_direct *direct = &set->direct;
	unsigned int software = 0, modes = 0;
	bool plain = set->event_count == set->term_count;

	for (int i = 0; i < set->event_count; i++) {
		const struct pc_set_event *entry = &set->events[i];

		software |= entry->event->software;
		plain = plain && entry->event->plain &&
			entry->term_index[0] == i;
		if (pc_likely(!entry->period))
			continue;
		for (int k = 0; k < entry->event->term_count; k++)
			direct->plan[entry->term_index[k]].period =
				entry->period;
	}
	for (int i = 0; i < set->term_count; i++)
		modes |= direct->plan[i].flags;
	direct->plain = plain;
	direct->uses_software = software;
	direct->reads_page = set->target == PC_TARGET_SELF && !software;
	/* The right to count kernel mode is checked only when it is loaded. */
	direct->stays = direct->reads_page && !set->watcher &&
			!(modes & PMUCTR_EVENT_KERNEL);
	direct->studied = true;
}

static inline bool replan(struct pc_set *set, uint64_t taken)
{
	if (!pc_plan(set, taken))
		return false;
	study_plan(set);
	return true;
}

bool pc_plan_prepare(struct pc_set *set)
{
	struct pc_direct *direct = &set->direct;
	/* A watcher may have come, gone or changed the periods since. */
	bool stale = !direct->planned || set->watcher || direct->watched;

	direct->watched = set->watcher;
	direct->first = 0;
	if (pc_unlikely(stale))
		return replan(set, 0);
	if (!direct->studied)
		study_plan(set);
	return true;
}

static inline bool is_loaded_at(const struct pc_set *set,
				const struct pc_loaded *loaded, int first)
{
	const struct pmuctr_event *ours = set->direct.plan;
	const struct pmuctr_event *theirs = loaded->events + first;

	for (int left = set->term_count; left; left--, ours++, theirs++) {
		if (ours->code != theirs->code ||
		    ours->counter + first != theirs->counter ||
		    ours->kinds != theirs->kinds ||
		    ours->flags != theirs->flags)
			return false;
	}
	return true;
}

static inline bool can_share(const struct pc_set *set)
{
	const struct pc_direct *direct = &set->direct;

	return direct->stays && direct->in_order && !direct->alone &&
	       set->term_count && set->term_count <= PC_WINDOW &&
	       /* In order, only the last term can take a pair of counters. */
	       !(direct->plan[set->term_count - 1].flags & PMUCTR_EVENT_PAIR);
}

bool pc_plan_is_loaded(struct pc_set *set)
{
	struct pc_loaded *loaded;
	int spare;

	if (!set->direct.stays)
		return false;
	loaded = &set->thread->loaded;
	loaded->repeats = set == loaded->last ? loaded->repeats + 1 : 0;
	loaded->alternations = set != loaded->last &&
					       set == loaded->before_last ?
				       loaded->alternations + 1 :
				       0;
	loaded->before_last = loaded->last;
	loaded->last = set;

	spare = loaded->count - set->term_count;
	if (!loaded->merged)
		return !spare && is_loaded_at(set, loaded, 0);
	if (spare <= 0 || loaded->repeats >= REPEATS_TO_PART || !can_share(set))
		return false;
	if (is_loaded_at(set, loaded, 0))
		return true;
	set->direct.first = (uint8_t)spare;
	return spare <= PC_WINDOW && is_loaded_at(set, loaded, spare);
}

/* Loads the plan after the @first events that the thread has loaded already. */
static int load(struct pc_set *set, int first, uint64_t *taken)
{
	struct pc_direct *direct = &set->direct;
	struct pmuctr_config config = {
		.flags = set->config_flags |
			 (direct->reads_page ? PMUCTR_CONFIG_USER_READ : 0),
		.event_count = first + set->term_count,
		.signal = set->signal,
		.events = (uintptr_t)direct->plan,
	};
	struct pc_loaded *loaded =
		set->target == PC_TARGET_SELF ? &set->thread->loaded : NULL;
	int error;

	direct->first = (uint8_t)first;
	if (loaded) {
		for (int i = 0; i < set->term_count; i++) {
			struct pmuctr_event *event = &loaded->events[first + i];

			*event = direct->plan[i];
			event->counter += first;
			loaded->counters[first + i] = event->counter;
		}
		config.events = (uintptr_t)loaded->events;
	}
	error = pc_driver_configure(&set->context, &config);
	*taken = config.taken;
	if (loaded) {
		loaded->count =
			!error && direct->stays ? (int)config.event_count : 0;
		loaded->shareable = can_share(set);
		loaded->merged = first != 0;
	}
	return error;
}

/* Where the set could go beside what its thread has loaded, or 0. */
static int find_window(const struct pc_set *set)
{
	const struct pc_loaded *loaded;

	if (!can_share(set))
		return 0;
	loaded = &set->thread->loaded;
	if (loaded->alternations < ALTERNATIONS_TO_MERGE || loaded->merged ||
	    !loaded->shareable)
		return 0;
	for (int i = 0; i < set->term_count; i++)
		if (!(set->terms[i].counters >> (loaded->count + i) & 1))
			return 0;
	return loaded->count;
}

int pc_plan_load(struct pc_set *set)
{
	uint64_t taken;
	int first, error;

	if (pc_unlikely(set->direct.displaced))
		replan(set, 0);
	first = find_window(set);
	if (first && !load(set, first, &taken))
		return PAPI_OK;
	error = load(set, 0, &taken);
	for (int i = 1; error == -ENOSPC && i < MAX_PLACEMENTS; i++) {
		if (!replan(set, taken))
			return PC_NO_ROOM;
		error = load(set, 0, &taken);
	}
	return error ? pc_driver_fail(error) : PAPI_OK;
}
