// SPDX-License-Identifier: BSD-3-Clause
/*
 * Counts all of a set's terms at once. The module's counters only ever rise;
 * starting and resetting note where they stand.
 */

/* The snapshot is not unrolled here, where the number of events varies. */
#define PMUCTR_EACH(i, count) for ((i) = 0; (i) < (count); (i)++)

#include <string.h>

#include "cpu/part.h"

/* Reads the hardware, if the caller is the counted thread and is allowed to. */
static bool sample_page(const struct pc_set *set, uint64_t *terms)
{
	const struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_thread *thread = pc_own_thread();
	uint32_t outer;
	bool done;

	if (!cpu->direct.reads_page || cpu->thread != thread)
		return false;
	outer = pmuctr_enter(&thread->view.reading);
	done = pmuctr_snapshot(thread->view.page, thread->loaded.counters,
			       cpu->direct.first, set->term_count, terms);
	pmuctr_leave(&thread->view.reading, outer);
	return done;
}

static void take_counts(const struct pc_set *set,
			const struct pmuctr_counts *counts,
			struct pc_totals *totals)
{
	memcpy(totals->term, counts->value + pc_cpu_part(set)->direct.first,
	       set->term_count * sizeof(*totals->term));
	memcpy(totals->time, counts->time, sizeof(totals->time));
	pc_software_counts(counts, totals->software);
}

/* Page reads need no times: the page closes once an event has rested. */
static inline void clear_times(struct pc_totals *totals)
{
	memset(totals->software, 0, sizeof(totals->software));
	memset(totals->time, 0, sizeof(totals->time));
}

static void evaluate(const struct pc_set *set, const struct pc_totals *now,
		     const struct pc_totals *base, long long *values)
{
	const struct pc_cpu_part *cpu = pc_cpu_part(set);
	/* While the set is lent, its thread has the bases. */
	const volatile uint64_t *base_terms =
		set->loan == PC_LENT ? cpu->thread->view.base : base->term;
	uint64_t terms[PMUCTR_MAX_EVENTS], software[PC_SOFTWARE_SOURCES];

	if (!values)
		return;
	if (cpu->direct.plain) {
		for (int i = 0; i < set->event_count; i++)
			values[i] = (long long)(now->term[i] - base_terms[i]);
		return;
	}
	for (int i = 0; i < set->term_count; i++)
		terms[i] = now->term[i] - base_terms[i];
	for (int i = 0; cpu->direct.uses_software && i < PC_SOFTWARE_SOURCES;
	     i++)
		software[i] = now->software[i] - base->software[i];
	for (int i = 0; i < set->event_count; i++) {
		const struct pc_set_event *added = &set->events[i];

		values[i] = added->event->plain ?
				    (long long)terms[added->term_index[0]] :
				    pc_event_value(added->event, terms,
						   added->term_index, software);
	}
}

/* Fills @now and any @values, even if the module cannot be asked. */
__attribute__((noinline)) static int ask_module(struct pc_set *set, bool stop,
						const struct pc_totals *base,
						struct pc_totals *now,
						long long *values)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pmuctr_counts counts;
	int error = stop ? pc_driver_stop(&cpu->context, &counts) :
			   pc_driver_read(&cpu->context, 0, &counts);

	if (error) {
		memmove(now, base, sizeof(*now));
		if (values)
			memset(values, 0, set->event_count * sizeof(*values));
		return pc_driver_fail(error);
	}
	take_counts(set, &counts, now);
	evaluate(set, now, base, values);
	if (!values)
		return PAPI_OK;
	/* A context that stands still with no reason given has been parked. */
	if (!stop && cpu->direct.stays &&
	    pc_unlikely(!(counts.status &
			  (PMUCTR_STATUS_COUNTING | PMUCTR_STATUS_ENDED |
			   PMUCTR_STATUS_REVOKED))))
		return pc_fail_because(
			PAPI_ECLOST,
			"the counts are short: the module took the set for stopped, and freed its counters; stop it and start it again in a new thread");
	return pc_driver_check_counts(&counts, pc_set_kinds(set), base->time);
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

int pc_direct_read(struct pc_set *set, long long *values, bool reset)
{
	struct pc_direct *direct = &pc_cpu_part(set)->direct;
	struct pc_totals now, *base = direct->base;
	struct pc_totals *spare = &direct->bases[base == direct->bases];
	int error = sample(set, base, reset ? spare : &now, values);

	if (reset) {
		atomic_signal_fence(memory_order_seq_cst);
		direct->base = spare;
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

int pc_direct_stop(struct pc_set *set, long long *values)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_totals now;

	if (cpu->direct.stays)
		return pc_direct_read(set, values, false);
	return ask_module(set, true, cpu->direct.base, &now, values);
}

int pc_direct_start(struct pc_set *set)
{
	struct pc_totals *base = pc_cpu_part(set)->direct.base;

	if (!pc_load_prepare(set))
		return PC_NO_ROOM;
	clear_times(base);
	if (pc_load_is_present(set) && sample_page(set, base->term))
		return PAPI_OK;
	for (int i = 0; i < set->term_count; i++)
		base->term[i] = 0;
	return pc_load(set);
}
