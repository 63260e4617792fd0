// SPDX-License-Identifier: BSD-3-Clause
/*
 * The engine that counts all of a set's terms at once. The module's counters
 * only ever rise; starting and resetting note where they stand.
 */
#include <errno.h>
#include <string.h>

#include "error.h"
#include "eventset/internal.h"
#include "init.h"

/* Others may take counters between one attempt and the next. */
#define MAX_PLACEMENTS 4

bool pc_direct_plan(struct pc_set *set, uint64_t taken)
{
	struct pc_direct *direct = &set->direct;
	/* Only a thread's own sets gain by the low counters: leave those. */
	enum pc_placement placement = set->target == PC_TARGET_SELF &&
						      !set->watcher ?
					      PC_PLACE_IN_ORDER :
					      PC_PLACE_FROM_TOP;
	enum pc_fit fit = PC_FIT;

	if (pc_unlikely(set->term_count > PMUCTR_MAX_EVENTS))
		fit = PC_NO_FIT;
	else if (pc_likely(set->term_count))
		fit = pc_assign(set->terms, set->term_count, taken, placement,
				pc_set_modes(set), direct->plan);
	direct->in_order = fit == PC_FIT_IN_ORDER;
	direct->displaced = taken != 0;
	direct->studied = false;
	direct->planned = fit != PC_NO_FIT;
	return direct->planned;
}

/* Completes a plan, and notes what follows from it. */
static inline void study_plan(struct pc_set *set)
{
	struct pc_direct *direct = &set->direct;
	unsigned int software = 0, modes = 0;
	bool plain = set->event_count == set->term_count;

	for (int i = 0; i < set->event_count; i++) {
		const struct pc_set_event *entry = &set->events[i];

		software |= entry->event->software;
		plain = plain && entry->event->plain && entry->slots[0] == i;
		for (int k = 0; entry->period && k < entry->event->term_count;
		     k++)
			direct->plan[entry->slots[k]].period = entry->period;
	}
	for (int i = 0; i < set->term_count; i++) {
		direct->counters[i] = direct->plan[i].counter;
		modes |= direct->plan[i].flags;
	}
	direct->plain = plain;
	direct->uses_software = software;
	direct->reads_page = set->target == PC_TARGET_SELF && !software;
	/* The right to count kernel mode is checked only when it is loaded. */
	direct->stays = direct->reads_page && !set->watcher &&
			!(modes & PMUCTR_EVENT_KERNEL);
	direct->studied = true;
}

static inline struct pc_totals *current_base(struct pc_set *set)
{
	return &set->direct.base[set->direct.base_index];
}

/* Only the counted thread may read the hardware. */
static bool sample_page(const struct pc_set *set, uint64_t *terms)
{
	struct pc_thread *thread = pc_local.thread;
	uint32_t outer;
	bool done;

	if (!set->direct.reads_page || set->thread != thread)
		return false;
	outer = thread->view.reading;
	thread->view.reading = outer + 1;
	done = pmuctr_snapshot(thread->view.page, set->direct.counters,
			       set->term_count, terms);
	thread->view.reading = outer;
	return done;
}

static void take_counts(const struct pc_set *set,
			const struct pmuctr_counts *counts,
			struct pc_totals *totals)
{
	memcpy(totals->term, counts->value,
	       set->term_count * sizeof(*totals->term));
	memcpy(totals->time, counts->time, sizeof(totals->time));
	pc_software_counts(counts, totals->software);
}

/* A page is readable only while no time has passed where an event rests. */
static inline void clear_times(struct pc_totals *totals)
{
	memset(totals->software, 0, sizeof(totals->software));
	memset(totals->time, 0, sizeof(totals->time));
}

static void evaluate(const struct pc_set *set, const struct pc_totals *now,
		     const struct pc_totals *base, long long *values)
{
	/* While the set is lent, its thread has the bases. */
	const volatile uint64_t *base_terms =
		set->lent ? set->thread->view.base : base->term;
	uint64_t terms[PMUCTR_MAX_EVENTS], software[PC_SOFTWARE_SOURCES];

	if (!values)
		return;
	if (set->direct.plain) {
		for (int i = 0; i < set->event_count; i++)
			values[i] = (long long)(now->term[i] - base_terms[i]);
		return;
	}
	for (int i = 0; i < set->term_count; i++)
		terms[i] = now->term[i] - base_terms[i];
	for (int i = 0; set->direct.uses_software && i < PC_SOFTWARE_SOURCES;
	     i++)
		software[i] = now->software[i] - base->software[i];
	for (int i = 0; i < set->event_count; i++)
		values[i] = pc_event_value(set->events[i].event, terms,
					   set->events[i].slots, software);
}

/* Fills @now and any @values, even if the module cannot be asked. */
__attribute__((noinline)) static int ask_module(struct pc_set *set, bool stop,
						const struct pc_totals *base,
						struct pc_totals *now,
						long long *values)
{
	struct pmuctr_counts counts;
	int error = stop ? pc_driver_stop(&set->context, &counts) :
			   pc_driver_read(&set->context, 0, &counts);

	if (error) {
		memmove(now, base, sizeof(*now));
		if (values)
			memset(values, 0, set->event_count * sizeof(*values));
		return pc_driver_fail(error);
	}
	take_counts(set, &counts, now);
	evaluate(set, now, base, values);
	return values ? pc_set_check_counts(set, &counts, base->time) : PAPI_OK;
}

static inline int sample(struct pc_set *set, const struct pc_totals *base,
			 struct pc_totals *now, long long *values)
{
	if (!sample_page(set, now->term))
		return ask_module(set, false, base, now, values);
	clear_times(now);
	evaluate(set, now, base, values);
	return PAPI_OK;
}

static int direct_read(struct pc_set *set, long long *values, bool reset)
{
	struct pc_direct *direct = &set->direct;
	struct pc_totals now;
	int error = sample(set, current_base(set),
			   reset ? &direct->base[!direct->base_index] : &now,
			   values);

	if (reset) {
		atomic_signal_fence(memory_order_seq_cst);
		direct->base_index = !direct->base_index;
	}
	return error;
}

static const struct pc_totals zero;

int pc_direct_totals(struct pc_set *set, long long *values)
{
	struct pc_totals now;

	/* A watched set never stays loaded, so it has counted from zero. */
	return sample(set, &zero, &now, values);
}

void pc_direct_values(const struct pc_set *set,
		      const struct pmuctr_counts *counts, long long *values)
{
	struct pc_totals now;

	take_counts(set, counts, &now);
	evaluate(set, &now, &zero, values);
}

static int direct_stop(struct pc_set *set, long long *values)
{
	struct pc_totals now;

	if (set->direct.stays)
		return direct_read(set, values, false);
	return ask_module(set, true, current_base(set), &now, values);
}

static inline bool is_loaded(const struct pc_set *set)
{
	const struct pc_thread *thread = set->thread;

	if (!set->direct.stays || thread->loaded_count != set->term_count)
		return false;
	for (int i = 0; i < set->term_count; i++) {
		const struct pmuctr_event *ours = &set->direct.plan[i];
		const struct pmuctr_event *loaded = &thread->loaded[i];

		if (ours->code != loaded->code ||
		    ours->counter != loaded->counter ||
		    ours->kinds != loaded->kinds ||
		    ours->flags != loaded->flags)
			return false;
	}
	return true;
}

static int load(struct pc_set *set, uint64_t *taken)
{
	struct pc_direct *direct = &set->direct;
	struct pmuctr_config config = {
		.flags = set->config_flags |
			 (direct->reads_page ? PMUCTR_CONFIG_USER_READ : 0),
		.event_count = set->term_count,
		.signal = set->signal,
		.events = (uintptr_t)direct->plan,
	};
	struct pc_totals *base = current_base(set);
	int error;

	for (int i = 0; i < set->term_count; i++)
		base->term[i] = 0;
	error = pc_driver_configure(&set->context, &config);
	*taken = config.taken;
	if (error || set->target != PC_TARGET_SELF)
		return error;
	set->thread->loaded_count = direct->stays ? set->term_count : 0;
	for (int i = 0; i < set->thread->loaded_count; i++)
		set->thread->loaded[i] = direct->plan[i];
	return 0;
}

static inline bool plan(struct pc_set *set, uint64_t taken)
{
	if (!pc_direct_plan(set, taken))
		return false;
	study_plan(set);
	return true;
}

static int direct_start(struct pc_set *set)
{
	struct pc_direct *direct = &set->direct;
	struct pc_totals *base = current_base(set);
	uint64_t taken;
	int error;

	/* A watcher may have come, gone or changed the periods since. */
	if (pc_unlikely(!direct->planned || set->watcher || direct->watched) &&
	    !plan(set, 0))
		return PC_NO_ROOM;
	direct->watched = set->watcher;
	if (!direct->studied)
		study_plan(set);
	clear_times(base);
	if (is_loaded(set) && sample_page(set, base->term))
		return PAPI_OK;
	if (pc_unlikely(direct->displaced))
		plan(set, 0);
	error = load(set, &taken);
	for (int i = 1; error == -ENOSPC && i < MAX_PLACEMENTS; i++) {
		if (!plan(set, taken))
			return PC_NO_ROOM;
		error = load(set, &taken);
	}
	return error ? pc_driver_fail(error) : PAPI_OK;
}

const struct pc_engine pc_direct_engine = {
	.start = direct_start,
	.read = direct_read,
	.stop = direct_stop,
};
