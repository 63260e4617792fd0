// SPDX-License-Identifier: GPL-2.0
/* Events that overflow on a slot's time. They share the timer of the turns. */
#include <asm/irq_regs.h>

#include "clock.h"
#include "overflow.h"
#include "sample.h"

/* The kernel programs no timer to fire sooner; see cev_delta2ns(). */
#define SHORTEST_DELAY_NS 1000

/* From the slot's start to its next overflow. */
static u64 time_left(const struct pmuctr_slot *slot)
{
	const struct pmuctr_tally *event;
	u64 due = U64_MAX;

	for_each_tally(event, slot)
		if (pmuctr_is_clock(&event->setting))
			due = min(due, event->next_overflow);
	return max_t(s64, due - slot->ran, 0);
}

u64 pmuctr_clocks_due(const struct pmuctr_slot *slot)
{
	if (!slot->manner.clocks || !slot->running_kind)
		return U64_MAX;
	return slot->started_at + time_left(slot);
}

/*
 * For a clock of user mode. What is due by @ran falls into the kernel's switch,
 * but the timer would take long enough to find the task in user mode.
 */
static void pass_over_switch(const struct pmuctr_slot *slot,
			     struct pmuctr_tally *event, u64 ran)
{
	u64 step = slot->manner.records ? pmuctr_sample_step(event) :
					  event->setting.period;
	u64 passed = div64_u64(ran - event->next_overflow, step) + 1;

	event->count = ran;
	event->next_overflow += passed * step;
	if (!slot->manner.records)
		event->unwanted += passed;
}

void pmuctr_clocks_resume(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	/* A timer that fires only at the kernel's tick misses user mode too. */
	bool exact = hrtimer_resolution <= PMUCTR_TIMER_SLACK_NS;
	u64 ran = slot->ran + SHORTEST_DELAY_NS;
	struct pmuctr_tally *event;

	for_each_tally(event, slot)
		if (exact && pmuctr_is_clock(&event->setting) &&
		    !event->setting.in_kernel && ran >= event->next_overflow)
			pass_over_switch(slot, event, ran);
	/* With any least delay, the start of each slice would never be seen. */
	pmuctr_turn_timer_set(cpu, slot->started_at, time_left(slot));
}

void pmuctr_clocks_tick(struct pmuctr_slot *slot)
{
	u64 ran = slot->ran + pmuctr_time_since_start(slot);
	struct pt_regs *regs = get_irq_regs();
	struct pmuctr_tally *event;

	for_each_tally(event, slot) {
		if (!regs || !pmuctr_is_clock(&event->setting) ||
		    ran + PMUCTR_TIMER_SLACK_NS < event->next_overflow)
			continue;
		event->count = max(ran, event->next_overflow);
		if (slot->manner.records)
			pmuctr_sample_tick(slot, event, regs);
		else
			pmuctr_overflow_tick(slot, event, regs);
	}
}
