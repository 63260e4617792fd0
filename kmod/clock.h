/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_CLOCK_H
#define PMUCTR_CLOCK_H

#include "slot.h"

/* For a running slot that has clocks. As it starts: */
void pmuctr_clocks_resume(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);
/* In the CPU's timer. */
void pmuctr_clocks_tick(struct pmuctr_slot *slot);

/* For any loaded slot: its next overflow by pmuctr_clock(), or U64_MAX. */
u64 pmuctr_clocks_due(const struct pmuctr_slot *slot);

#endif
