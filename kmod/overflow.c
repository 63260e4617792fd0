// SPDX-License-Identifier: GPL-2.0
/* Events with a period: when each overflows next, and its thread's alarm. */
#include <linux/math64.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/timex.h>

#include "budget.h"
#include "compat/mm.h"
#include "context.h"
#include "overflow.h"

/* More than a loop's overflows take to drift across an interrupt's skid. */
#define LONG_RUN_OF_SWITCHES U8_MAX

void pmuctr_overflow_clear(struct pmuctr_slot *slot, bool by_epoch)
{
	struct pmuctr_context *context = slot->context;

	if (!context->alarm.last_signal)
		return;
	if (by_epoch)
		WRITE_ONCE(context->alarm.first_epoch,
			   READ_ONCE(context->hint->epoch));
	WRITE_ONCE(context->alarm.epoch,
		   by_epoch ? &context->hint->epoch : NULL);
	memset(context->overflows, 0,
	       slot->event_count * sizeof(*context->overflows));
	memset(slot->page->overflow, 0,
	       slot->event_count * sizeof(*slot->page->overflow));
}

static u64 pc_to_show(struct task_struct *task,
		      const struct pmuctr_tally *event, struct pt_regs *regs)
{
	unsigned long pc;

	if (regs && event->setting.shows_kernel)
		return instruction_pointer(regs);
	if (!regs || !user_mode(regs))
		regs = task_pt_regs(task);
	pc = instruction_pointer(regs);
	/* Entry code may have been halfway through saving the registers. */
	return pc < TASK_SIZE_MAX ? pc : 0;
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
	bool again =
		(late || at_switch) &&
		(past->late || long_run ||
		 (past->at_switch && now - past->at < pmuctr_window_ticks()));

	past->late = late;
	past->at_switch = at_switch ? past->at_switch + !long_run : 0;
	past->at = now;
	return again;
}

/*
 * Spacing overflows out, unlike masking them for a while, needs no timer.
 * Doubling ends any storm in 31 steps.
 */
void pmuctr_overflow_throttle(struct pmuctr_overflows *past,
			      const struct pmuctr_tally *event,
			      struct pt_regs *regs)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	u64 interval = max_t(u64, past->spacing, event->setting.period);
	u64 now = get_cycles();
	bool stuck = is_stuck(past, is_late(event, interval, regs), !regs, now);

	if (pmuctr_is_over_budget(cpu, now) || stuck) {
		past->spacing = min_t(u64, 2 * interval, PMUCTR_MAX_INTERVAL);
		past->spaced_at = now;
	} else if (past->spacing && !cpu->slow_windows &&
		   now - past->spaced_at >= pmuctr_window_ticks()) {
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

	pmuctr_overflow_throttle(past, event, regs);
	past->count++;
	event->next_overflow =
		max((periods + 1) * period, event->count + past->spacing);
	WRITE_ONCE(shown->pc, pc_to_show(slot->task, event, regs));
	WRITE_ONCE(shown->lost, periods - past->count - event->unwanted);
	WRITE_ONCE(shown->count, past->count);
	pmuctr_alarm_raise(&slot->context->alarm, slot->task);
}

void pmuctr_overflow_tick(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			  struct pt_regs *regs)
{
	u64 period = event->setting.period;

	if (!pmuctr_alarm_is_wanted(&slot->context->alarm)) {
		event->next_overflow = event->count + PMUCTR_MAX_INTERVAL;
	} else if (pmuctr_has_mode(&event->setting, user_mode(regs))) {
		record(slot, event, regs);
	} else {
		u64 passed =
			div64_u64(event->count - event->next_overflow, period) +
			1;

		event->unwanted += passed;
		event->next_overflow += passed * period;
	}
}

/*
 * How far a stopped event may count before it interrupts. An overflow that fell
 * due as the thread was switched out is found here at its return, so that no
 * signal wakes a thread that went to sleep.
 */
s32 pmuctr_overflow_interval(struct pmuctr_slot *slot,
			     struct pmuctr_tally *event, struct pt_regs *regs)
{
	if (!pmuctr_alarm_is_wanted(&slot->context->alarm))
		return PMUCTR_MAX_INTERVAL;
	if (event->count >= event->next_overflow)
		record(slot, event, regs);
	else
		slot->context->overflows[event->setting.index].at_switch = 0;
	return clamp_t(u64, event->next_overflow - event->count,
		       event->setting.hw.min_interval, PMUCTR_MAX_INTERVAL);
}
