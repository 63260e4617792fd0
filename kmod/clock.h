/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_CLOCK_H
#define PMUCTR_CLOCK_H

#include "slot.h"

/* For a running slot that has clocks. As it starts: */
void pmuctr_clocks_resume(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);
/* In the CPU's timer. Returns when the next is due, by pmuctr_clock(). */
u64 pmuctr_clocks_tick(struct pmuctr_slot *slot);

#endif
