/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_OVERFLOW_H
#define PMUCTR_OVERFLOW_H

#include "slot.h"

/* Of one event, since it was configured. */
struct pmuctr_overflows {
	u64 count; /* the page shows it, but is never read back */
	u64 spaced_at; /* in ticks */
	u64 at; /* the last one's time */
	u32 spacing; /* the fewest events between two, while throttled */
	bool late; /* the last one's interrupt was */
	u8 at_switch; /* loads in a row that found one, with no interrupt */
	bool told; /* a ring's last word of it was that it is throttled */
};

/* From the callback of a change to the slot. With @by_epoch, the hint can end them. */
void pmuctr_overflow_clear(struct pmuctr_slot *slot, bool by_epoch);

s32 pmuctr_overflow_interval(struct pmuctr_slot *slot,
			     struct pmuctr_tally *event, struct pt_regs *regs);
/* For a clock that is due. */
void pmuctr_overflow_tick(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			  struct pt_regs *regs);

/* At each overflow, before the next is set: updates the spacing. */
void pmuctr_overflow_throttle(struct pmuctr_overflows *past,
			      const struct pmuctr_tally *event,
			      struct pt_regs *regs);

#endif
