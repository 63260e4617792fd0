// SPDX-License-Identifier: GPL-2.0
/* From a counter's interrupt to a thread's signal, within a budget. */
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/timex.h>

#include "context.h"
#include "counter.h"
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

static u64 window_ticks(void)
{
	return div_u64(pmuctr_pmu.tick_hz, WINDOWS_PER_SECOND);
}

/*
 * The way from the handler to the signal takes in an interrupt's exit and entry,
 * so it shows their cost on a slow machine. It has twice the handler's budget,
 * and no single delay uses that up.
 */
static void charge_for_alarm(void)
{
	u64 ticks = get_cycles() - this_cpu_read(pmuctr_cpus.alarm_raised_at);

	this_cpu_add(pmuctr_cpus.spent,
		     min(ticks, window_ticks() / HANDLER_SHARE_OF_WINDOW) / 2);
}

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
	charge_for_alarm();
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
	/* Found at a switch, with no interrupt at all. */
	if (!regs)
		return true;
	return !user_mode(regs) &&
	       event->count - event->next_overflow > interval / 4;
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
	bool late = is_late(event, interval, regs);
	/* Each may be causing the next, at a rate that is within the budget. */
	bool stuck = late && past->late;
	u64 now = get_cycles();

	past->late = late;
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

/*
 * The task is not executing, so the handler of a signal that is pending will
 * see this overflow too. On PREEMPT_RT the work preempts the task, whose return
 * may overflow again: without these checks it might never get any further.
 */
static void raise_alarm(struct pmuctr_alarm *alarm, struct task_struct *task)
{
	int signal = READ_ONCE(alarm->signal);

	if (!signal || sigismember(&task->pending.signal, signal) ||
	    __fatal_signal_pending(task) || task->flags & PF_EXITING)
		return;
	__this_cpu_write(pmuctr_cpus.alarm_raised_at, get_cycles());
	irq_work_queue(&alarm->work);
}

static void record(struct pmuctr_slot *slot, struct pmuctr_tally *event,
		   struct pt_regs *regs)
{
	unsigned int index = event->setting.index;
	struct pmuctr_overflow *shown = &slot->page->overflow[index];
	struct pmuctr_alarm *alarm = &slot->context->alarm;
	struct pmuctr_overflows *past = &alarm->events[index];
	u64 period = event->setting.period;
	u64 periods = div64_u64(event->count, period);

	throttle(past, event, regs);
	past->count++;
	event->next_overflow =
		max((periods + 1) * period, event->count + past->spacing);
	WRITE_ONCE(shown->pc, user_pc(slot->task, regs));
	WRITE_ONCE(shown->lost, periods - past->count);
	WRITE_ONCE(shown->count, past->count);
	raise_alarm(alarm, slot->task);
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
