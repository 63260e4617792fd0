// SPDX-License-Identifier: GPL-2.0
/* Regions of known lengths. Most jobs take the number of executions. */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <linux/version.h>

#include "client.h"

#define TEN_IN_REGION(name)                            \
	do {                                           \
		PMUCTR_KERNEL_EXECUTION(execution);    \
                                                       \
		pmuctr_kernel_begin(&execution, name); \
		TEN();                                 \
		pmuctr_kernel_end(&execution);         \
	} while (0)

static DEFINE_PER_CPU(struct hrtimer, storm);
static DEFINE_PER_CPU(unsigned int, gusts);
static struct cpumask stormy;
static u64 storm_pause;

/* The pause varies, so that the interrupts keep step with no loop. */
static enum hrtimer_restart gust(struct hrtimer *timer)
{
	TEN_IN_REGION("interrupt");
	TEN_THOUSAND();
	watch_set(IN_INTERRUPT);
	hrtimer_set_expires(timer,
			    ktime_get() + storm_pause +
				    this_cpu_inc_return(gusts) * 37 % 1024);
	return HRTIMER_RESTART;
}

static void start_storm(void *unused)
{
	struct hrtimer *timer = this_cpu_ptr(&storm);

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
	hrtimer_setup(timer, gust, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer->function = gust;
#endif
	cpumask_set_cpu(smp_processor_id(), &stormy);
	hrtimer_start(timer, storm_pause, HRTIMER_MODE_REL_PINNED_HARD);
}

/* Timer interrupts on each CPU, with that many nanoseconds between; 0 ends it. */
int job_storm(s64 pause, s64 *result)
{
	unsigned int cpu;

	for_each_cpu(cpu, &stormy)
		hrtimer_cancel(per_cpu_ptr(&storm, cpu));
	cpumask_clear(&stormy);
	storm_pause = pause;
	if (pause)
		on_each_cpu(start_storm, NULL, true);
	return 0;
}

int job_ten(s64 count, s64 *result)
{
	while (count--)
		TEN_IN_REGION("thread");
	return 0;
}

int job_ten_masked(s64 count, s64 *result)
{
	while (count--) {
		local_irq_disable();
		TEN_IN_REGION("masked");
		local_irq_enable();
	}
	return 0;
}

static noinline void nest(void)
{
	PMUCTR_KERNEL_EXECUTION(outer);
	PMUCTR_KERNEL_EXECUTION(middle);

	pmuctr_kernel_begin(&outer, "outer");
	TEN();
	pmuctr_kernel_begin(&middle, "middle");
	TEN_IN_REGION("inner");
	TEN_IN_REGION("inner");
	pmuctr_kernel_end(&middle);
	TEN();
	pmuctr_kernel_end(&outer);
}

int job_nest(s64 count, s64 *result)
{
	while (count--)
		nest();
	return 0;
}

static void move_to_next_cpu(void)
{
	unsigned int cpu =
		cpumask_next(raw_smp_processor_id(), cpu_online_mask);

	set_cpus_allowed_ptr(current, cpumask_of(cpu < nr_cpu_ids ? cpu : 0));
}

/* Ten million instructions, with a sleep and a migration after each million. */
int job_long(s64 count, s64 *result)
{
	PMUCTR_KERNEL_EXECUTION(execution);
	unsigned int part;

	while (count--) {
		pmuctr_kernel_begin(&execution, "long");
		for (part = 0; part < 10; part++) {
			/* 25 * 40,000 */
			unsigned int i = 25;

			while (i--)
				LOOP(13333);
			usleep_range(100, 100);
			move_to_next_cpu();
		}
		pmuctr_kernel_end(&execution);
	}
	return 0;
}

/* One execution of that many milliseconds. */
int job_sleep(s64 milliseconds, s64 *result)
{
	PMUCTR_KERNEL_EXECUTION(execution);

	pmuctr_kernel_begin(&execution, "sleep");
	msleep(milliseconds);
	pmuctr_kernel_end(&execution);
	return 0;
}

static void run_tasklet(struct tasklet_struct *unused)
{
	TEN_THOUSAND();
}

/* Executions in which the task itself serves a softirq, with no interrupt. */
int job_softirq(s64 count, s64 *result)
{
	static DECLARE_TASKLET(tasklet, run_tasklet);
	PMUCTR_KERNEL_EXECUTION(execution);

	while (count--) {
		local_bh_disable();
		tasklet_schedule(&tasklet);
		pmuctr_kernel_begin(&execution, "softirq");
		local_bh_enable();
		pmuctr_kernel_end(&execution);
		tasklet_kill(&tasklet);
	}
	return 0;
}

int job_unended(s64 count, s64 *result)
{
	PMUCTR_KERNEL_EXECUTION(execution);

	while (count--)
		pmuctr_kernel_begin(&execution, "un,\"ended\"\n");
	return 0;
}

int job_unpaired(s64 count, s64 *result)
{
	PMUCTR_KERNEL_EXECUTION(first);
	PMUCTR_KERNEL_EXECUTION(second);

	while (count--) {
		pmuctr_kernel_begin(&first, "overlapped");
		pmuctr_kernel_begin(&second, "overlapping");
		pmuctr_kernel_end(&first);
		pmuctr_kernel_end(&second);

		pmuctr_kernel_begin(&first, "round-begin");
		pmuctr_kernel_begin(&second, "never-ended");
		pmuctr_kernel_end(&first);

		pmuctr_kernel_begin(&first, "round-end");
		__pmuctr_kernel_end(&second);
		pmuctr_kernel_end(&first);
	}
	return 0;
}

/* One execution each of that many regions. */
int job_names(s64 count, s64 *result)
{
	PMUCTR_KERNEL_EXECUTION(execution);

	while (count--) {
		char name[24];
		struct pmuctr_kernel_site site = { name };

		snprintf(name, sizeof(name), "name%lld", count);
		__pmuctr_kernel_begin(&execution, &site);
		pmuctr_kernel_end(&execution);
	}
	return 0;
}

/* As pmuctr's empty function, with ten thousand instructions more. */
static noinline void client_function(void)
{
	asm volatile("nop");
	TEN_THOUSAND();
}

/* It ends in a jump, unless the kernel is built with frame pointers. */
static noinline void client_jump(void)
{
	asm volatile("nop");
	client_function();
}

int job_jump(s64 count, s64 *result)
{
	while (count--)
		client_jump();
	return 0;
}

/* Ten thousand instructions in each of five levels. */
static noinline __noclone void client_recurse(unsigned int levels)
{
	asm volatile("nop");
	if (--levels)
		client_recurse(levels);
	TEN_THOUSAND();
}

int job_recurse(s64 count, s64 *result)
{
	while (count--)
		client_recurse(5);
	return 0;
}

int job_function(s64 count, s64 *result)
{
	while (count--)
		client_function();
	return 0;
}
