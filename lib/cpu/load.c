// SPDX-License-Identifier: BSD-3-Clause
/*
 * Which counters a set that fits uses, and whether the module must be told.
 * A thread's configuration stays loaded after stop, and serves any set with the
 * same terms. When two small sets alternate, it holds both side by side.
 */
#include <errno.h>
#include <stddef.h>

#include "cpu/part.h"

/* When two sets merge and part: together they hold more counters than one. */
#define ALTERNATIONS_TO_MERGE 2
#define REPEATS_TO_PART 3

/* A load is tried this often, as others may take counters in between. */
#define MAX_PLACEMENTS 4

bool pc_load_assign(struct pc_set *set, uint64_t taken)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_direct *direct = &cpu->direct;
	/* The low counters, in order, are the quickest to read. */
	bool low = cpu->target == PMUCTR_TARGET_SELF;
	enum pc_fit fit = pc_assign(set->terms, set->term_count, taken,
				    low ? PC_PLACE_IN_ORDER : PC_PLACE_FROM_TOP,
				    pc_cpu_modes(cpu), direct->assignment);

	direct->in_order = fit == PC_FIT_IN_ORDER;
	direct->displaced = taken != 0;
	direct->studied = false;
	direct->assigned = fit != PC_NO_FIT;
	return direct->assigned;
}

/* Adds the periods to an assignment, and notes what follows from it. */
static inline void study(struct pc_set *set)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_direct *direct = &cpu->direct;
	unsigned int software = 0, modes = 0;
	bool plain = set->event_count == set->term_count;

	for (int i = 0; i < set->event_count; i++) {
		const struct pc_set_event *added = &set->events[i];
		uint64_t period = set->watcher ? set->watcher->period(set, i) :
						 0;

		software |= added->event->software;
		plain = plain && added->event->plain &&
			added->term_index[0] == i;
		if (pc_likely(!period))
			continue;
		for (int k = 0; k < added->event->term_count; k++)
			direct->assignment[added->term_index[k]].period =
				period;
	}
	for (int i = 0; i < set->term_count; i++)
		modes |= direct->assignment[i].flags;
	direct->plain = plain;
	direct->software = (uint8_t)software;
	direct->kernel = modes & PMUCTR_EVENT_KERNEL;
	direct->reads_page = cpu->target == PMUCTR_TARGET_SELF &&
			     !(software & ~PC_ON_PAGE);
	direct->stays = direct->reads_page && !set->watcher;
	direct->studied = true;
}

static inline bool reassign(struct pc_set *set, uint64_t taken)
{
	if (!pc_load_assign(set, taken))
		return false;
	study(set);
	return true;
}

bool pc_load_prepare(struct pc_set *set)
{
	struct pc_direct *direct = &pc_cpu_part(set)->direct;

	direct->first = 0;
	if (pc_unlikely(!direct->assigned))
		return reassign(set, 0);
	if (!direct->studied)
		study(set);
	return true;
}

/* The counter, in the lowest byte, with the kinds, the flags and the select. */
static inline uint64_t placement_of(const struct pmuctr_event *event)
{
	uint64_t word;

	__builtin_memcpy(&word,
			 (const char *)event +
				 offsetof(struct pmuctr_event, counter),
			 sizeof(word));
	return word;
}

static inline bool is_loaded_at(const struct pc_set *set,
				const struct pc_loaded *loaded, int first)
{
	const struct pmuctr_event *ours = pc_cpu_part(set)->direct.assignment;
	const struct pmuctr_event *theirs = loaded->assignment + first;

	for (int left = set->term_count; left; left--, ours++, theirs++) {
		if (ours->code != theirs->code ||
		    placement_of(ours) + first != placement_of(theirs))
			return false;
	}
	return true;
}

static inline bool can_share(const struct pc_set *set)
{
	const struct pc_direct *direct = &pc_cpu_part(set)->direct;

	return direct->stays && direct->in_order && !direct->alone &&
	       !direct->kernel && set->term_count &&
	       set->term_count <= PC_WINDOW &&
	       /* In order, only the last term can take a pair of counters. */
	       !(direct->assignment[set->term_count - 1].flags &
		 PMUCTR_EVENT_PAIR);
}

bool pc_load_is_present(struct pc_set *set)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_loaded *loaded;
	int spare;

	/* The module checks the right to count kernel mode, once for each set. */
	if (!cpu->direct.stays || (cpu->direct.kernel && !cpu->has_rights))
		return false;
	loaded = &cpu->thread->loaded;
	loaded->repeats = set == loaded->last ? loaded->repeats + 1 : 0;
	loaded->alternations = set != loaded->last &&
					       set == loaded->before_last ?
				       loaded->alternations + 1 :
				       0;
	loaded->before_last = loaded->last;
	loaded->last = set;

	spare = loaded->count - set->term_count;
	if (!loaded->merged)
		return !spare && !loaded->rota && is_loaded_at(set, loaded, 0);
	if (spare <= 0 || loaded->repeats >= REPEATS_TO_PART || !can_share(set))
		return false;
	if (is_loaded_at(set, loaded, 0))
		return true;
	cpu->direct.first = (uint8_t)spare;
	return spare <= PC_WINDOW && is_loaded_at(set, loaded, spare);
}

uint32_t pc_load_flags(const struct pc_set *set, unsigned int software)
{
	const struct pc_cpu_part *cpu = pc_cpu_part(set);
	uint32_t flags = cpu->config_flags;

	if (cpu->has_rights)
		flags |= PMUCTR_CONFIG_SAME_RIGHTS;
	if (software &&
	    pc_software_is_traced(software, cpu->target == PMUCTR_TARGET_CPU))
		flags |= PMUCTR_CONFIG_TRACE;
	return flags;
}

/* Puts the armed clocks after the terms, which the set has to itself. */
static int add_clocks(const struct pc_set *set, struct pmuctr_config *config)
{
	const struct pc_cpu_part *cpu = pc_cpu_part(set);

	for (int i = 0; i < set->event_count; i++) {
		struct pmuctr_event clock = { .flags = PMUCTR_EVENT_CLOCK |
						       pc_cpu_modes(cpu) };

		if (pc_event_is_clock(set->events[i].event))
			clock.period = set->watcher->period(set, i);
		if (!clock.period)
			continue;
		if (config->event_count == PMUCTR_MAX_EVENTS)
			return -E2BIG;
		cpu->thread->loaded.assignment[config->event_count++] = clock;
	}
	return 0;
}

/* Loads the set after the @first events that the thread has loaded already. */
static int load(struct pc_set *set, int first, struct pmuctr_config *config)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_direct *direct = &cpu->direct;
	struct pc_loaded *loaded =
		cpu->target == PMUCTR_TARGET_SELF ? &cpu->thread->loaded : NULL;
	int error;

	config->event_count = first + set->term_count;
	config->events = (uintptr_t)direct->assignment;
	direct->first = (uint8_t)first;
	if (loaded) {
		for (int i = 0; i < set->term_count; i++) {
			loaded->assignment[first + i] = direct->assignment[i];
			loaded->assignment[first + i].counter += first;
		}
		config->events = (uintptr_t)loaded->assignment;
	}
	error = config->signal && direct->software ? add_clocks(set, config) :
						     0;
	if (!error)
		error = pc_driver_configure(&cpu->context, config);
	if (loaded) {
		loaded->count =
			!error && direct->stays ? (int)config->event_count : 0;
		loaded->rota = 0;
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
	loaded = &pc_cpu_part(set)->thread->loaded;
	if (loaded->alternations < ALTERNATIONS_TO_MERGE || loaded->merged ||
	    !loaded->shareable)
		return 0;
	for (int i = 0; i < set->term_count; i++)
		if (!(set->terms[i].counters >> (loaded->count + i) & 1))
			return 0;
	return loaded->count;
}

int pc_load(struct pc_set *set)
{
	struct pc_direct *direct = &pc_cpu_part(set)->direct;
	struct pmuctr_config config = {
		.flags = pc_load_flags(set, direct->software) |
			 (direct->reads_page ? PMUCTR_CONFIG_USER_READ : 0),
	};
	int first, error;

	if (set->watcher && set->watcher->signal) {
		config.signal = set->watcher->signal;
		config.handler = set->watcher->handler;
		if (direct->kernel || direct->software)
			config.flags |= PMUCTR_CONFIG_KERNEL_ADDRESSES;
	}
	if (pc_unlikely(direct->displaced))
		reassign(set, 0);
	first = find_window(set);
	if (first && !load(set, first, &config))
		return PAPI_OK;
	error = load(set, 0, &config);
	if (pc_unlikely(error == -ENOMSG) && set->watcher) {
		error = set->watcher->catch_signal();
		if (error)
			return error;
		config.handler = 0;
		error = load(set, 0, &config);
	}
	for (int i = 1; error == -ENOSPC && i < MAX_PLACEMENTS; i++) {
		if (!reassign(set, config.taken))
			return PC_NO_ROOM;
		error = load(set, 0, &config);
	}
	return error ? pc_driver_fail_config(error, &config) : PAPI_OK;
}
