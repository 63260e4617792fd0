// SPDX-License-Identifier: GPL-2.0
/* How much of a CPU's time overflow interrupts may take. */
#include <linux/moduleparam.h>
#include <linux/timex.h>

#include "budget.h"

/* The handler is only part of an interrupt's cost, above all in a guest. */
#define HANDLER_SHARE_OF_WINDOW 8
/* One or two may be a hypervisor's pause; more, interrupts as long as windows. */
#define SLOW_WINDOWS 3

static unsigned int max_interrupt_rate = 50000;
module_param(max_interrupt_rate, uint, 0644);
MODULE_PARM_DESC(max_interrupt_rate,
		 "Overflow interrupts per second on one CPU before throttling");

/*
 * The way from the handler to the signal takes in an interrupt's exit and entry,
 * so it shows their cost on a slow machine. It has twice the handler's budget,
 * and no single delay uses that up.
 */
void pmuctr_charge_for_alarm(void)
{
	u64 ticks = get_cycles() - this_cpu_read(pmuctr_cpus.alarm_raised_at);

	this_cpu_add(pmuctr_cpus.spent,
		     min(ticks,
			 pmuctr_window_ticks() / HANDLER_SHARE_OF_WINDOW) /
			     2);
}

bool pmuctr_is_over_budget(struct pmuctr_cpu *cpu, u64 now)
{
	u64 elapsed = now - cpu->window_start;

	if (elapsed >= pmuctr_window_ticks()) {
		bool slow = cpu->spent > elapsed / HANDLER_SHARE_OF_WINDOW;

		cpu->slow_windows =
			slow ? min(cpu->slow_windows + 1, SLOW_WINDOWS) : 0;
		cpu->window_start = now;
		cpu->overflows = 0;
		cpu->spent = 0;
		return cpu->slow_windows == SLOW_WINDOWS;
	}
	return cpu->overflows >= READ_ONCE(max_interrupt_rate) /
					 PMUCTR_WINDOWS_PER_SECOND ||
	       cpu->spent > pmuctr_window_ticks() / HANDLER_SHARE_OF_WINDOW;
}
