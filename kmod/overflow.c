// SPDX-License-Identifier: GPL-2.0
/* From a counter's interrupt to a thread's signal, within a budget. */
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/timex.h>

#include "context.h"
#include "overflow.h"

#define WINDOWS_PER_SECOND 1000
/* The handler is only part of an interrupt's cost, above all in a guest. */
#define HANDLER_SHARE_OF_WINDOW 8
/* One or two may be a hypervisor's pause; more, interrupts as long as windows. */
#define SLOW_WINDOWS 3

static unsigned int max_interrupt_rate = 50000;
module_param(max_interrupt_rate, uint, 0644);
MODULE_PARM_DESC(max_interrupt_rate,
		 "Overflow interrupts per second on one CPU before throttling");

enum pace {
	PACE_STEADY,
	PACE_NEW_WINDOW,
	PACE_TOO_FAST
};

/* An irq_work: sending takes locks and wakes tasks, which an NMI must not. */
static void send_alarm(struct irq_work *work)
{
	struct pmuctr_context *context =
		container_of(work, struct pmuctr_context, alarm.work);
	struct pmuctr_alarm *alarm = &context->alarm;
	struct task_struct *task = context->root.task;
	unsigned long flags;

	/* The page's counts are out before we find a signal still pending. */
	smp_mb();
	spin_lock_irqsave(&alarm->lock, flags);
	/* SEND_SIG_PRIV arrives even past RLIMIT_SIGPENDING. */
	if (alarm->signal &&
	    !sigismember(&task->pending.signal, alarm->signal) &&
	    READ_ONCE(context->root.state) != PMUCTR_SLOT_ENDED)
		send_sig_info(alarm->signal, SEND_SIG_PRIV, task);
	spin_unlock_irqrestore(&alarm->lock, flags);
}

void pmuctr_alarm_init(struct pmuctr_alarm *alarm)
{
	init_irq_work(&alarm->work, send_alarm);
	spin_lock_init(&alarm->lock);
}

void pmuctr_alarm_set(struct pmuctr_alarm *alarm, int signal)
{
	unsigned long flags;

	if (READ_ONCE(alarm->signal) == signal)
		return;
	spin_lock_irqsave(&alarm->lock, flags);
	WRITE_ONCE(alarm->signal, signal);
	if (signal)
		WRITE_ONCE(alarm->last_signal, signal);
	spin_unlock_irqrestore(&alarm->lock, flags);
}

void pmuctr_overflow_clear(struct pmuctr_slot *slot)
{
	struct pmuctr_alarm *alarm = &slot->context->alarm;

	if (!alarm->last_signal)
		return;
	memset(alarm->events, 0, slot->event_count * sizeof(*alarm->events));
	memset(slot->page->overflow, 0,
	       slot->event_count * sizeof(*slot->page->overflow));
}

static void discard_pending(int signal)
{
	__sighandler_t handler;

	if (!signal || !sigismember(&current->pending.signal, signal))
		return;
	handler = rcu_dereference(current->sighand)
			  ->action[signal - 1]
			  .sa.sa_handler;
	kernel_sigaction(signal, SIG_IGN);
	kernel_sigaction(signal, handler);
}

/*
 * A pending signal outlives exec, but its handler does not, so it would kill
 * the new program. The exec tracepoint may not take the signal lock, which
 * sleeps on PREEMPT_RT; this runs when exec unmaps our page or closes our file.
 */
void pmuctr_alarms_silence_for_exec(void)
{
	struct pmuctr_slot *slot;

	if (!current->in_execve)
		return;
	rcu_read_lock();
	for_each_slot_of(slot, current) {
		if (!slot->page)
			continue;
		pmuctr_alarm_set(&slot->context->alarm, 0);
		discard_pending(READ_ONCE(slot->context->alarm.last_signal));
	}
	rcu_read_unlock();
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

static void record(struct pmuctr_slot *slot, struct pmuctr_tally *event,
		   struct pt_regs *regs)
{
	unsigned int index = event->setting.index;
	struct pmuctr_overflow *shown = &slot->page->overflow[index];
	struct pmuctr_alarm *alarm = &slot->context->alarm;
	u64 lost = div64_u64(event->count - event->due, event->setting.period);

	event->due += (lost + 1) * event->setting.period;
	alarm->events[index].lost += lost;
	alarm->events[index].count++;
	WRITE_ONCE(shown->pc, user_pc(slot->task, regs));
	WRITE_ONCE(shown->lost, alarm->events[index].lost);
	WRITE_ONCE(shown->count, alarm->events[index].count);
	irq_work_queue(&alarm->work);
}

/*
 * How far a stopped event may count before it interrupts. An overflow that fell
 * due as the thread was switched out is found here at its return, so that no
 * signal wakes a thread that went to sleep.
 */
s32 pmuctr_overflow_interval(struct pmuctr_slot *slot,
			     struct pmuctr_tally *event, struct pt_regs *regs)
{
	u32 least = max_t(u32, event->spacing, event->setting.hw.min_interval);

	if (event->count >= event->due)
		record(slot, event, regs);
	return clamp_t(u64, event->due - event->count, least,
		       PMUCTR_MAX_INTERVAL);
}

/*
 * Spacing interrupts out, unlike masking them for a while, needs no timer.
 * Doubling ends any storm in 31 steps.
 */
static void throttle(struct pmuctr_tally *event, enum pace pace)
{
	if (pace == PACE_TOO_FAST)
		event->spacing = min_t(u64,
				       2 * max_t(u64, event->spacing,
						 event->setting.period),
				       PMUCTR_MAX_INTERVAL);
	else if (pace == PACE_NEW_WINDOW)
		event->spacing /= 2;
}

static enum pace find_pace(struct pmuctr_cpu *cpu, u64 now)
{
	u64 window = div_u64(pmuctr_pmu.tick_hz, WINDOWS_PER_SECOND);
	u64 elapsed = now - cpu->window_start;

	if (elapsed >= window) {
		bool slow = cpu->spent > elapsed / HANDLER_SHARE_OF_WINDOW;

		cpu->slow_windows =
			slow ? min(cpu->slow_windows + 1, SLOW_WINDOWS) : 0;
		cpu->window_start = now;
		cpu->interrupts = 0;
		cpu->spent = 0;
		if (cpu->slow_windows == SLOW_WINDOWS)
			return PACE_TOO_FAST;
		return slow ? PACE_STEADY : PACE_NEW_WINDOW;
	}
	if (cpu->interrupts >=
		    READ_ONCE(max_interrupt_rate) / WINDOWS_PER_SECOND ||
	    cpu->spent > window / HANDLER_SHARE_OF_WINDOW)
		return PACE_TOO_FAST;
	return PACE_STEADY;
}

/* The sign tells an overflow: perf's NMI handler may have taken the flag. */
static int serve_list(struct pmuctr_slot *slot, struct pt_regs *regs,
		      enum pace pace)
{
	struct pmuctr_tally *event;
	int served = 0;

	for (; slot; slot = slot->next_loaded) {
		for_each_tally(event, slot) {
			if (!pmuctr_is_running(slot, event) ||
			    pmuctr_pmu.read(&event->setting.hw) < 0)
				continue;
			throttle(event, pace);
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
	enum pace pace;
	int served;

	if (!cpu->ready || !kind->counters)
		return 0;
	pace = find_pace(cpu, began);
	/* First, so that an overflow behind our back interrupts again. */
	pmuctr_pmu.acknowledge(kind);
	served = serve_list(cpu->loaded, regs, pace) +
		 serve_list(cpu->resident, regs, pace);
	cpu->interrupts++;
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
