/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_OVERFLOW_H
#define PMUCTR_OVERFLOW_H

#include <linux/irq_work.h>
#include <linux/spinlock.h>

#include "slot.h"

/* Of one event, since it was configured. */
struct pmuctr_overflows {
	u64 count; /* the page shows it, but is never read back */
	u64 spaced_at; /* in ticks */
	u32 spacing; /* the fewest events between two, while throttled */
	bool late; /* the last one */
};

struct pmuctr_alarm {
	struct irq_work work;
	spinlock_t lock; /* held from reading the signal to having sent it */
	int signal;
	int last_signal; /* stays after a stop: one may still be pending */
	struct pmuctr_overflows events[PMUCTR_MAX_EVENTS];
};

void pmuctr_alarm_init(struct pmuctr_alarm *alarm);
void pmuctr_alarm_set(struct pmuctr_alarm *alarm, int signal);
/* From the callback of a change to the slot. */
void pmuctr_overflow_clear(struct pmuctr_slot *slot);
void pmuctr_alarms_silence_for_exec(void);

s32 pmuctr_overflow_interval(struct pmuctr_slot *slot,
			     struct pmuctr_tally *event, struct pt_regs *regs);

#endif
