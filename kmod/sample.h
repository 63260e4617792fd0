/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_SAMPLE_H
#define PMUCTR_SAMPLE_H

#include "slot.h"

struct pmuctr_recording;

/* Fills in the results of @options, and returns the size of the largest sample. */
u32 pmuctr_sample_lay_out(struct pmuctr_recording *options);

/* The rest is for slots that record. From an event's last sample to its next: */
static inline u64 pmuctr_sample_step(const struct pmuctr_tally *event)
{
	return max_t(u64, event->setting.period, event->spacing);
}

/* At a child's birth. */
void pmuctr_sample_inherit(struct pmuctr_slot *child);

/* On the slot's CPU, as pmuctr_overflow_interval() and _tick() are. */
s32 pmuctr_sample_interval(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			   struct pt_regs *regs);
void pmuctr_sample_tick(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			struct pt_regs *regs);
/* It has run for @time while it gave way. */
void pmuctr_sample_note_wait(struct pmuctr_slot *slot, u64 time);

#endif
