// SPDX-License-Identifier: GPL-2.0
/* Events that overflow on a slot's time. They share the timer of the turns. */
#include <asm/irq_regs.h>

#include "clock.h"
#include "overflow.h"
#include "sample.h"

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

void pmuctr_clocks_resume(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	pmuctr_turn_timer_set(cpu, slot->started_at, time_left(slot));
}

u64 pmuctr_clocks_tick(struct pmuctr_slot *slot)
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
	return slot->started_at + time_left(slot);
}
