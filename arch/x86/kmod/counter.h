/* SPDX-License-Identifier: GPL-2.0 */
/* Starting, stopping and reading one counter of Intel or AMD; see pmu.h. */
#ifndef PMUCTR_COUNTER_H
#define PMUCTR_COUNTER_H

#include "cpu.h"
#include "x86.h"

#define RDPMC_FIXED BIT(30)

/* A counter out of use holds PMUCTR_REST, which saves a write at each switch. */
static __always_inline void
pmuctr_counter_start(const struct pmuctr_hw_event *event, s32 value)
{
	if (unlikely(event->counter >= PMUCTR_FIXED)) {
		intel_fixed_start(event, value);
		return;
	}
	/* The PPR's order: the Merge event is enabled before its partner. */
	if (unlikely(event->pair))
		amd_merge(event);
	if (unlikely(value != PMUCTR_REST))
		write_count(event->counter, value);
	write_select(event->counter, event->control);
}

static __always_inline s32
pmuctr_counter_stop(const struct pmuctr_hw_event *event)
{
	unsigned int counter = event->counter;
	s32 value;

	if (unlikely(counter >= PMUCTR_FIXED))
		return intel_fixed_stop(event);
	write_select(counter, 0);
	value = native_read_pmc(counter);
	write_count(counter, PMUCTR_REST);
	if (unlikely(value >= 0))
		x86_overflow_seen(counter);
	if (unlikely(event->pair))
		amd_unmerge(event);
	return value;
}

static inline s32 pmuctr_counter_read(const struct pmuctr_hw_event *event)
{
	if (event->counter < PMUCTR_FIXED)
		return native_read_pmc(event->counter);
	return native_read_pmc(RDPMC_FIXED | (event->counter - PMUCTR_FIXED));
}

/* The right to rdpmc belongs to the address space; see rdpmc.c. */
static inline void pmuctr_user_access(bool open)
{
}

static inline bool pmuctr_user_access_is_guests(void)
{
	return false;
}

static inline bool pmuctr_put_is_near(const struct pmuctr_cpu *cpu,
				      const struct task_struct *task)
{
	return false;
}

static inline void pmuctr_follow_put(struct task_struct *task)
{
}

#endif
