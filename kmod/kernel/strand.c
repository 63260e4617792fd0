// SPDX-License-Identifier: GPL-2.0
/* Keeping handlers and other tasks out of the counts of an open execution. */
#include <linux/hash.h>
#include <linux/interrupt.h>
#include <trace/events/irq.h>

#include "compat/sched.h"
#include "hook.h"
#include "kernel/survey.h"

/* @sign is 1 as the strand begins to wait, and -1 as it goes on. */
static void shift(const struct pmuctr_station *station,
		  struct pmuctr_strand *strand, s64 sign)
{
	u64 counts[SURVEY_EVENTS];
	unsigned int i;

	if (!strand->open)
		return;
	/* Without a reading, its executions go unmeasured. */
	if (!pmuctr_station_read(station, counts)) {
		strand->open = 0;
		return;
	}
	for (i = 0; i < station->event_count; i++)
		strand->offset[i] += sign * counts[i];
	strand->interruptions += sign > 0;
}

static void enter_handler(struct pmuctr_station *station)
{
	shift(station, pmuctr_running_strand(station), 1);
	station->depth++;
	pmuctr_running_strand(station)->open = 0;
}

/* The probes may have come on inside the handler. */
static void leave_handler(struct pmuctr_station *station)
{
	if (!station->depth)
		return;
	station->depth--;
	shift(station, pmuctr_running_strand(station), -1);
}

/* For a handler whose counts cannot be taken off. */
static void note_intruder(struct pmuctr_station *station)
{
	pmuctr_running_strand(station)->interruptions++;
}

/* Only an NMI finds the station busy, and so at both its entry and its exit. */
static __always_inline void follow(void (*step)(struct pmuctr_station *))
{
	struct pmuctr_station *station;
	unsigned long flags;

	raw_local_irq_save(flags);
	station = raw_cpu_read(pmuctr_station);
	if (station && READ_ONCE(station->busy)) {
		note_intruder(station);
	} else if (station) {
		pmuctr_station_enter(station);
		step(station);
		pmuctr_station_leave(station);
	}
	raw_local_irq_restore(flags);
}

/* With no berth free, the task's executions go unmeasured. */
static void moor(struct pmuctr_survey *survey, struct task_struct *task,
		 const struct pmuctr_strand *strand)
{
	unsigned int i, bucket = hash_ptr(task, BERTH_BITS);

	for (i = 0; i < BERTHS_IN_BUCKET; i++) {
		if (!cmpxchg(&survey->berth_of[bucket][i], NULL, task)) {
			/* The scheduler orders this before the task's next switch. */
			survey->berths[bucket][i] = *strand;
			return;
		}
	}
}

static void unmoor(struct pmuctr_survey *survey, const struct task_struct *task,
		   struct pmuctr_strand *strand)
{
	unsigned int i, bucket = hash_ptr(task, BERTH_BITS);

	strand->open = 0;
	for (i = 0; i < BERTHS_IN_BUCKET; i++) {
		if (READ_ONCE(survey->berth_of[bucket][i]) == task) {
			*strand = survey->berths[bucket][i];
			/* The copy comes before the next moor()'s cmpxchg(). */
			smp_store_release(&survey->berth_of[bucket][i], NULL);
			return;
		}
	}
}

static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      SWITCH_PROBE_ARGUMENTS(next))
{
	struct pmuctr_station *station = raw_cpu_read(pmuctr_station);
	struct pmuctr_strand *strand;

	if (!station)
		return;
	pmuctr_station_enter(station);
	station->depth = 0;
	strand = pmuctr_running_strand(station);
	shift(station, strand, 1);
	/* A task that has exited may never come back for its berth. */
	if (strand->open && !prev->exit_state)
		moor(station->survey, prev, strand);
	unmoor(station->survey, next, strand);
	shift(station, strand, -1);
	pmuctr_station_leave(station);
}

/* Control-flow integrity wants a probe of each tracepoint's own type. */
static void on_irq_entry(void *unused, int irq, struct irqaction *action)
{
	follow(enter_handler);
}

static void on_irq_exit(void *unused, int irq, struct irqaction *action,
			int result)
{
	follow(leave_handler);
}

/* On PREEMPT_RT a softirq is part of a task, and can be switched out. */
static void on_softirq_entry(void *unused, unsigned int vector)
{
	follow(IS_ENABLED(CONFIG_PREEMPT_RT) ? note_intruder : enter_handler);
}

static void on_softirq_exit(void *unused, unsigned int vector)
{
	follow(leave_handler);
}

static void on_vector_entry(void *unused, int vector)
{
	follow(enter_handler);
}

static void on_vector_exit(void *unused, int vector)
{
	follow(leave_handler);
}

/* x86 tells of an NMI's handlers only once each has run. */
static void on_nmi(void *unused, void *handler, s64 nanoseconds, int handled)
{
	follow(note_intruder);
}

/* An exit's probe comes on before its entry's, and goes off after it. */
static struct pmuctr_hook hooks[] = {
	{ "sched_switch", on_switch },
	{ "irq_handler_exit", on_irq_exit },
	{ "irq_handler_entry", on_irq_entry },
	{ "softirq_exit",
	  IS_ENABLED(CONFIG_PREEMPT_RT) ? NULL : on_softirq_exit },
	{ "softirq_entry", on_softirq_entry },
	/* The rest are x86's. */
	{ "nmi_handler", on_nmi },
	{ "local_timer_exit", on_vector_exit },
	{ "local_timer_entry", on_vector_entry },
	{ "reschedule_exit", on_vector_exit },
	{ "reschedule_entry", on_vector_entry },
	{ "call_function_exit", on_vector_exit },
	{ "call_function_entry", on_vector_entry },
	{ "call_function_single_exit", on_vector_exit },
	{ "call_function_single_entry", on_vector_entry },
	{ "irq_work_exit", on_vector_exit },
	{ "irq_work_entry", on_vector_entry },
	{ "x86_platform_ipi_exit", on_vector_exit },
	{ "x86_platform_ipi_entry", on_vector_entry },
	{ "spurious_apic_exit", on_vector_exit },
	{ "spurious_apic_entry", on_vector_entry },
	{ "error_apic_exit", on_vector_exit },
	{ "error_apic_entry", on_vector_entry },
	{ "threshold_apic_exit", on_vector_exit },
	{ "threshold_apic_entry", on_vector_entry },
	{ "deferred_error_apic_exit", on_vector_exit },
	{ "deferred_error_apic_entry", on_vector_entry },
	{ "thermal_apic_exit", on_vector_exit },
	{ "thermal_apic_entry", on_vector_entry },
};

int pmuctr_strand_hooks_on(void)
{
	check_trace_callback_type_sched_switch(on_switch);
	check_trace_callback_type_irq_handler_entry(on_irq_entry);
	check_trace_callback_type_irq_handler_exit(on_irq_exit);
	check_trace_callback_type_softirq_entry(on_softirq_entry);
	check_trace_callback_type_softirq_exit(on_softirq_exit);

	pmuctr_hooks_find(hooks, ARRAY_SIZE(hooks));
	return pmuctr_hooks_on(hooks, ARRAY_SIZE(hooks));
}

void pmuctr_strand_hooks_off(void)
{
	pmuctr_hooks_off(hooks, ARRAY_SIZE(hooks));
}
