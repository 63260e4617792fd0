/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Starting and stopping one slot's counting, inline for the switch. A counter
 * of user mode stands still in the kernel, so it is left running, and changes
 * hands by being read. All of this comes after pmuctr_cpu_enter().
 */
#ifndef PMUCTR_RUN_H
#define PMUCTR_RUN_H

#include "counter.h"
#include "overflow.h"
#include "sample.h"
#include "slot.h"
#include "software.h"

static __always_inline void pmuctr_page_publish(struct pmuctr_slot *slot)
{
	if (slot->readable_kinds & slot->running_kind && !slot->vforked)
		WRITE_ONCE(slot->page->sequence, slot->sequence + 1);
}

static __always_inline void pmuctr_page_withdraw(struct pmuctr_slot *slot)
{
	slot->sequence += 2;
	WRITE_ONCE(slot->page->sequence, slot->sequence);
}

/* Adds what the counter has gained, and returns its value. */
static __always_inline s64 pmuctr_event_catch_up(struct pmuctr_cpu *cpu,
						 struct pmuctr_tally *event)
{
	s64 value = pmuctr_counter_read(cpu, event->setting.hw.counter);

	/* Only another's write makes a counter fall. */
	if (likely(value >= event->start))
		event->count += value - event->start;
	else
		pmuctr_lease_spoil();
	event->start = value;
	return value;
}

static __always_inline void pmuctr_event_start_at(struct pmuctr_cpu *cpu,
						  struct pmuctr_slot *slot,
						  struct pmuctr_tally *event,
						  s64 value)
{
	u64 flip = pmuctr_counter_flip(cpu, event->setting.hw.counter);
	struct pmuctr_origin *origin;

	event->start = value;
	if (!slot->page)
		return;
	origin = &slot->page->origin[event->setting.index];
	origin->offset = event->count - value - flip;
	if (PMUCTR_COUNTERS_FLIP)
		origin->flip = flip;
}

/* What to write to the counter of an event that is to count on. */
static __always_inline s64 pmuctr_event_first_value(struct pmuctr_cpu *cpu,
						    struct pmuctr_slot *slot,
						    struct pmuctr_tally *event,
						    struct pt_regs *regs)
{
	if (PMUCTR_KERNEL_ZEROES && unlikely(cpu->provisional))
		return 0;
	if (unlikely(event->setting.period))
		return slot->manner.records ?
			       -pmuctr_sample_interval(slot, event, regs) :
			       -pmuctr_overflow_interval(slot, event, regs);
	return pmuctr_counter_blank(cpu, event->setting.hw.counter);
}

/* @rewrite has the counters that must not go on from where they stand. */
static __always_inline void pmuctr_event_start(struct pmuctr_cpu *cpu,
					       struct pmuctr_slot *slot,
					       struct pmuctr_tally *event,
					       u64 rewrite)
{
	const struct pmuctr_hw_event *hw = &event->setting.hw;
	unsigned int counter = hw->counter;
	bool keep = !(rewrite & BIT_ULL(counter));
	s64 value;

	if (unlikely(cpu->counter[counter].control != hw->control)) {
		pmuctr_counter_set(cpu, hw);
		keep &= !hw->pair;
	}
	if (keep) {
		value = cpu->fresh & BIT_ULL(counter) ?
				cpu->counter[counter].value :
				pmuctr_counter_read(cpu, counter);
		keep = likely(pmuctr_counter_has_room(cpu, counter, value));
	}
	if (!keep) {
		value = pmuctr_event_first_value(cpu, slot, event, NULL);
		pmuctr_counter_write(cpu, counter, value);
	}
	pmuctr_event_start_at(cpu, slot, event, value);
}

/* load.c: what only an unusual slot needs. The first returns a @rewrite. */
u64 pmuctr_unusual_start(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);
void pmuctr_unusual_stop(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);

/* @runtime is the scheduler's for the task if it is being switched in, else 0. */
static __always_inline void
pmuctr_slot_run(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot, u64 runtime)
{
	u64 rewrite = cpu->private, counters = 0;
	u8 kind = BIT(cpu->kind);
	struct pmuctr_tally *event;

	/* From now on the counts are partial, which only an ioctl can tell. */
	if (!(slot->readable_kinds & kind & READ_ONCE(pmuctr_readable_kinds)))
		slot->readable_kinds = 0;
	slot->running_kind = kind;
	slot->runtime_at_start = runtime;
	slot->started_at = pmuctr_clock();
	if (slot->page) {
		slot->page->time_offset = slot->ran - slot->started_at;
		pmuctr_page_publish(slot);
	}
	if (unlikely(slot->manner.unusual))
		rewrite |= pmuctr_unusual_start(cpu, slot);

	for_each_tally(event, slot) {
		if (!(event->setting.unblocked_kinds & kind))
			continue;
		pmuctr_event_start(cpu, slot, event, rewrite);
		counters |= BIT_ULL(event->setting.hw.counter);
	}
	slot->counters = counters;
	cpu->used = true;
	cpu->in_use |= counters;
	cpu->soiled |= counters;
	if (counters & ~cpu->running)
		pmuctr_counters_run(cpu, counters & ~cpu->running);
}

static __always_inline void
pmuctr_slot_add_time(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot, u64 time)
{
	slot->time[cpu->kind] += time;
	slot->ran += time;
	if (unlikely(slot->blocked))
		pmuctr_turns_note_wait(slot, time);
}

static __always_inline void pmuctr_slot_halt(struct pmuctr_cpu *cpu,
					     struct pmuctr_slot *slot,
					     bool switching)
{
	struct pmuctr_tally *event;
	u64 time;

	if (unlikely(slot->manner.unusual))
		pmuctr_unusual_stop(cpu, slot);
	for_each_tally(event, slot)
		if (pmuctr_is_running(slot, event))
			cpu->counter[event->setting.hw.counter].value =
				pmuctr_event_catch_up(cpu, event);
	cpu->fresh |= slot->counters;
	cpu->in_use &= ~slot->counters;

	/* The scheduler's clock also covers the switch itself. */
	time = pmuctr_time_since_start(slot);
	if (switching && slot->runtime_at_start)
		time = max_t(s64, time,
			     slot->task->se.sum_exec_runtime -
				     slot->runtime_at_start);
	pmuctr_slot_add_time(cpu, slot, time);
	slot->running_kind = 0;
	if (slot->page)
		pmuctr_page_withdraw(slot);
}

#endif
