// SPDX-License-Identifier: GPL-2.0
/* From a counter's interrupt to a thread's alarm, within a budget. */
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/timex.h>

#include "compat/mm.h"
#include "context.h"
#include "counter.h"
#include "overflow.h"

#define WINDOWS_PER_SECOND 1000
/* The handler is only part of an interrupt's cost, above all in a guest. */
#define HANDLER_SHARE_OF_WINDOW 8
/* One or two may be a hypervisor's pause; more, interrupts as long as windows. */
#define SLOW_WINDOWS 3
/* More than a loop's overflows take to drift across an interrupt's skid. */
#define LONG_RUN_OF_SWITCHES U8_MAX

static unsigned int max_interrupt_rate = 50000;
module_param(max_interrupt_rate, uint, 0644);
MODULE_PARM_DESC(max_interrupt_rate,
		 "Overflow interrupts per second on one CPU before throttling");

static u64 window_ticks(void)
{
	return div_u64(pmuctr_pmu.tick_hz, WINDOWS_PER_SECOND);
}

/*
 * The way from the handler to the signal takes in an interrupt's exit and entry,
 * so it shows their cost on a slow machine. It has twice the handler's budget,
 * and no single delay uses that up.
 */
void pmuctr_charge_for_alarm(void)
{
	u64 ticks = get_cycles() - this_cpu_read(pmuctr_cpus.alarm_raised_at);

	this_cpu_add(pmuctr_cpus.spent,
		     min(ticks, window_ticks() / HANDLER_SHARE_OF_WINDOW) / 2);
}

void pmuctr_overflow_clear(struct pmuctr_slot *slot)
{
	struct pmuctr_context *context = slot->context;

	if (!context->alarm.last_signal)
		return;
	memset(context->overflows, 0,
	       slot->event_count * sizeof(*context->overflows));
	memset(slot->page->overflow, 0,
	       slot->event_count * sizeof(*slot->page->overflow));
}

static u64 user_pc(struct task_struct *task, struct pt_regs *regs)
{
	unsigned long pc;

	if (!regs || !user_mode(regs))
		regs = task_pt_regs(task);
	pc = instruction_pointer(regs);
	/* Entry code may have been halfway through saving the registers. */
	return pc < TASK_SIZE_MAX ? pc : 0;
}

static bool is_over_budget(struct pmuctr_cpu *cpu, u64 now)
{
	u64 elapsed = now - cpu->window_start;

	if (elapsed >= window_ticks()) {
		bool slow = cpu->spent > elapsed / HANDLER_SHARE_OF_WINDOW;

		cpu->slow_windows =
			slow ? min(cpu->slow_windows + 1, SLOW_WINDOWS) : 0;
		cpu->window_start = now;
		cpu->overflows = 0;
		cpu->spent = 0;
		return cpu->slow_windows == SLOW_WINDOWS;
	}
	return cpu->overflows >=
		       READ_ONCE(max_interrupt_rate) / WINDOWS_PER_SECOND ||
	       cpu->spent > window_ticks() / HANDLER_SHARE_OF_WINDOW;
}

/* Did the kernel count much of the interval on its own way here? */
static bool is_late(const struct pmuctr_tally *event, u64 interval,
		    struct pt_regs *regs)
{
	return regs && !user_mode(regs) &&
	       event->count - event->next_overflow > interval / 4;
}

/*
 * Is each overflow causing the next, at a rate that is within the budget? Then
 * interrupts come late twice running, or every switch finds one without any.
 */
static bool is_stuck(struct pmuctr_overflows *past, bool late, bool at_switch,
		     u64 now)
{
	bool long_run = past->at_switch == LONG_RUN_OF_SWITCHES;
	bool again = (late || at_switch) &&
		     (past->late || long_run ||
		      (past->at_switch && now - past->at < window_ticks()));

	past->late = late;
	past->at_switch = at_switch ? past->at_switch + !long_run : 0;
	past->at = now;
	return again;
}

/*
 * Spacing overflows out, unlike masking them for a while, needs no timer.
 * Doubling ends any storm in 31 steps.
 */
static void throttle(struct pmuctr_overflows *past,
		     const struct pmuctr_tally *event, struct pt_regs *regs)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	u64 interval = max_t(u64, past->spacing, event->setting.period);
	u64 now = get_cycles();
	bool stuck = is_stuck(past, is_late(event, interval, regs), !regs, now);

	if (is_over_budget(cpu, now) || stuck) {
		past->spacing = min_t(u64, 2 * interval, PMUCTR_MAX_INTERVAL);
		past->spaced_at = now;
	} else if (past->spacing && !cpu->slow_windows &&
		   now - past->spaced_at >= window_ticks()) {
		past->spacing /= 2;
		past->spaced_at = now;
	}
	cpu->overflows++;
}

static void record(struct pmuctr_slot *slot, struct pmuctr_tally *event,
		   struct pt_regs *regs)
{
	unsigned int index = event->setting.index;
	struct pmuctr_overflow *shown = &slot->page->overflow[index];
	struct pmuctr_overflows *past = &slot->context->overflows[index];
	u64 period = event->setting.period;
	u64 periods = div64_u64(event->count, period);

	throttle(past, event, regs);
	past->count++;
	event->next_overflow =
		max((periods + 1) * period, event->count + past->spacing);
	WRITE_ONCE(shown->pc, user_pc(slot->task, regs));
	WRITE_ONCE(shown->lost, periods - past->count);
	WRITE_ONCE(shown->count, past->count);
	pmuctr_alarm_raise(&slot->context->alarm, slot->task);
}

/*
 * How far a stopped event may count before it interrupts. An overflow that fell
 * due as the thread was switched out is found here at its return, so that no
 * signal wakes a thread that went to sleep.
 */
s32 pmuctr_overflow_interval(struct pmuctr_slot *slot,
			     struct pmuctr_tally *event, struct pt_regs *regs)
{
	if (event->count >= event->next_overflow)
		record(slot, event, regs);
	else
		slot->context->overflows[event->setting.index].at_switch = 0;
	return clamp_t(u64, event->next_overflow - event->count,
		       event->setting.hw.min_interval, PMUCTR_MAX_INTERVAL);
}

/* The sign tells an overflow: perf's NMI handler may have taken the flag. */
static int serve_list(struct pmuctr_slot *slot, struct pt_regs *regs)
{
	struct pmuctr_tally *event;
	int served = 0;

	for (; slot; slot = slot->next_loaded) {
		for_each_tally(event, slot) {
			if (!pmuctr_is_running(slot, event) ||
			    pmuctr_counter_read(&event->setting.hw) < 0)
				continue;
			pmuctr_slot_restart(slot, event, regs);
			served++;
		}
	}
	return served;
}

static int serve(struct pmuctr_cpu *cpu, struct pt_regs *regs)
{
	const struct pmuctr_kind *kind = pmuctr_this_kind();
	u64 began = get_cycles();
	int served;

	if (!cpu->ready || !kind->counters)
		return 0;
	/* First, so that an overflow behind our back interrupts again. */
	pmuctr_pmu.acknowledge(kind);
	served =
		serve_list(cpu->loaded, regs) + serve_list(cpu->resident, regs);
	cpu->spent += get_cycles() - began;
	return served;
}

void pmuctr_serve_deferred(struct pmuctr_cpu *cpu)
{
	do {
		pmuctr_cpu_enter(cpu);
		WRITE_ONCE(cpu->deferred, false);
		serve(cpu, NULL);
		barrier();
		WRITE_ONCE(cpu->busy, false);
	} while (READ_ONCE(cpu->deferred));
}

/* In the PMU's interrupt, an NMI on x86. Returns how many overflows it had. */
int pmuctr_interrupt(struct pt_regs *regs)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);

	if (!READ_ONCE(cpu->busy))
		return serve(cpu, regs);
	WRITE_ONCE(cpu->deferred, true);
	return 1;
}
