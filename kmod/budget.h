/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_BUDGET_H
#define PMUCTR_BUDGET_H

#include <linux/math64.h>

#include "cpu.h"

/* The budget is kept for each window of time. */
#define PMUCTR_WINDOWS_PER_SECOND 1000

static inline u64 pmuctr_window_ticks(void)
{
	return div_u64(pmuctr_pmu.tick_hz, PMUCTR_WINDOWS_PER_SECOND);
}

/* At each overflow, on its CPU. @now is in ticks. */
bool pmuctr_is_over_budget(struct pmuctr_cpu *cpu, u64 now);
/* On the CPU that raised the alarm, once it has been sent. */
void pmuctr_charge_for_alarm(void);

#endif
