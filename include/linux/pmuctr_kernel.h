/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting inside the kernel, for other modules and for built-in code.
 * pmuctr_kernel(9) and docs/own-kernel.md have examples.
 *
 * Regions
 * -------
 *	PMUCTR_KERNEL_EXECUTION(execution);
 *
 *	pmuctr_kernel_begin(&execution, "lookup");
 *	...
 *	pmuctr_kernel_end(&execution);
 *
 * A region is off until "pmuctr stat --kernel-regions" turns it on, with the
 * events of its command line. It may be in any context but noinstr code, may
 * nest, and may sleep. Regions of one name are summed. An execution belongs to
 * the task or handler that began it. A begin or an end without its partner does no
 * harm, but the executions round it are unmeasured, as are those that overlap.
 *
 * Sets
 * ----
 * A set counts the events that its client chooses, for one task or for each CPU,
 * from its opening to its closing. It is a context of <linux/pmuctr.h> on that
 * task or on each CPU, and shares the counters by the same rules. While it
 * counts a CPU or kernel mode, user space reads its own counts by system call.
 */
#ifndef _LINUX_PMUCTR_KERNEL_H
#define _LINUX_PMUCTR_KERNEL_H

#include <linux/build_bug.h>
#include <linux/export.h>
#include <linux/init.h>
#include <linux/jump_label.h>
#include <linux/percpu.h>
#include <linux/pmuctr_kernel_arch.h>
#include <linux/preempt.h>
#include <uapi/linux/pmuctr_survey.h>

struct module;
struct task_struct;

#define PMUCTR_KERNEL_MAX_EVENTS PMUCTR_SURVEY_MAX_EVENTS

/* The events that each vendor's architecture defines. */
enum pmuctr_kernel_architectural {
	PMUCTR_KERNEL_INSTRUCTIONS = 1,
	PMUCTR_KERNEL_CYCLES,
	PMUCTR_KERNEL_BRANCHES,
	PMUCTR_KERNEL_BRANCH_MISSES,
};

/**
 * struct pmuctr_kernel_event - one thing to count
 * @architectural: one of those, as in { PMUCTR_KERNEL_CYCLES }. Or 0, with the
 *	rest as "pmuctr explain --initialiser" prints them.
 * @vendor: the &enum pmuctr_vendor whose event it is
 * @kinds: the kinds of CPU on which it counts, one bit each; 0 for all
 * @code: as in &struct pmuctr_event, on a general counter
 * @select: likewise
 * @counters: those that can count it, one bit each
 * @flags: PMUCTR_EVENT_*. With neither mode, it counts kernel mode.
 */
struct pmuctr_kernel_event {
	enum pmuctr_kernel_architectural architectural;
	u8 vendor;
	u8 kinds;
	u64 code;
	u32 select;
	u64 counters;
	u16 flags;
};

/*
 * One CPU's means to read a set; private. Only that CPU touches it, and writes
 * the origins only while the sequence forbids their use. So a reader that
 * interrupts the writer never has to wait.
 */
struct pmuctr_kernel_mirror {
	/* Bit i is set unless event i is on a counter. The upper bits rise. */
	unsigned long sequence;
	struct pmuctr_kernel_origin origin[PMUCTR_KERNEL_MAX_EVENTS];
};

struct pmuctr_kernel_set {
	struct pmuctr_kernel_mirror __percpu *mirrors;
};

struct pmuctr_kernel_set *
__pmuctr_kernel_open(struct module *owner, struct task_struct *task,
		     const struct pmuctr_kernel_event *events,
		     unsigned int count);

/**
 * pmuctr_kernel_open_task() - count a task, but not its children
 * @task: any task, a kernel thread included. The set keeps a reference.
 * @events: an array of &struct pmuctr_kernel_event
 * @count: how many, from 1 to PMUCTR_KERNEL_MAX_EVENTS
 *
 * Context: sleeps. In a built-in pmuctr, from late_initcall() on.
 * Return: the set, which is counting, or an ERR_PTR(). ENOSPC: the events do not
 * fit on the counters that are free. EOPNOTSUPP: this processor lacks one, or it
 * is another vendor's. ENODEV: pmuctr has not started. Or the errors of
 * &struct pmuctr_open and &struct pmuctr_config, such as EBUSY while perf counts.
 */
#define pmuctr_kernel_open_task(task, events, count) \
	__pmuctr_kernel_open(THIS_MODULE, task, events, count)

/* The same for each CPU, with those that come online later. */
#define pmuctr_kernel_open_cpus(events, count) \
	__pmuctr_kernel_open(THIS_MODULE, NULL, events, count)

/*
 * Sleeps, and first waits for an RCU grace period. Takes NULL too. A set that is
 * open when its module goes is closed then, with a line in the log.
 */
void pmuctr_kernel_close(struct pmuctr_kernel_set *set);

/**
 * pmuctr_kernel_fetch() - read a set wherever it is, by an IPI if need be
 * @set: the set
 * @cpu: in a set for each CPU, which one, or -1 for their sum; for a task, -1
 * @values: room for a count of each of the set's events
 *
 * Context: sleeps.
 * Return: 0, -EINVAL for a wrong @cpu, or -ENODATA as pmuctr_kernel_read().
 */
int pmuctr_kernel_fetch(struct pmuctr_kernel_set *set, int cpu, u64 *values);

/* The counts are right, but stand still just now. */
#define PMUCTR_KERNEL_RESTING 1

int __pmuctr_kernel_read_slowly(const struct pmuctr_kernel_set *set,
				u64 *values, unsigned int count);

/* With preemption off. */
static __always_inline int
__pmuctr_kernel_read(const struct pmuctr_kernel_set *set, u64 *values,
		     unsigned int count)
{
	const struct pmuctr_kernel_mirror *mirror = raw_cpu_ptr(set->mirrors);
	unsigned long sequence = READ_ONCE(mirror->sequence);
	unsigned int i;

	if (unlikely(count > PMUCTR_KERNEL_MAX_EVENTS ||
		     sequence & ((1UL << count) - 1)))
		return __pmuctr_kernel_read_slowly(set, values, count);
	pmuctr_kernel_fence();
	for (i = 0; i < count; i++)
		values[i] = pmuctr_kernel_counter(&mirror->origin[i]) +
			    mirror->origin[i].offset;
	barrier();
	if (unlikely(READ_ONCE(mirror->sequence) != sequence))
		return __pmuctr_kernel_read_slowly(set, values, count);
	return 0;
}

/**
 * pmuctr_kernel_read() - read the counts of this CPU, or of a set's task
 * @set: the set
 * @values: room for @count counts, which never fall. They include the interrupts
 *	that the task or CPU has taken.
 * @count: how many of the set's first events to read; fastest as a constant
 *
 * Context: any, an NMI and the scheduler included. It takes no lock.
 * Return: 0 with the counts. PMUCTR_KERNEL_RESTING with them too, if the task is
 * switched out or has ended, or this CPU is between two states of its counters.
 * -EBUSY: they are out of reach, as while the task runs on another CPU.
 * -ENODATA: they are short for good, as the PMU was taken away or a CPU lacks an
 * event. -EINVAL: the set has fewer events.
 */
static __always_inline int
pmuctr_kernel_read(const struct pmuctr_kernel_set *set, u64 *values,
		   unsigned int count)
{
	int result;

	preempt_disable_notrace();
	result = __pmuctr_kernel_read(set, values, count);
	preempt_enable_notrace();
	return result;
}

/* One pmuctr_kernel_begin() in the source; private. */
struct pmuctr_kernel_site {
	const char *name; /* NULL if the row is always right */
	unsigned long survey; /* the number of the one in which it is */
	unsigned int row;
};

/* From a begin to its end; private. It holds no reference, and none is to it. */
struct pmuctr_kernel_execution {
	u64 token; /* of its strand; 0 unless it is being measured */
	u32 interruptions;
	u32 level; /* how many its strand had open, with this one */
	u16 row;
	bool nested;
	bool irqs_off;
	u64 start[PMUCTR_KERNEL_MAX_EVENTS];
	u64 entered[PMUCTR_KERNEL_MAX_EVENTS]; /* before the begin's own work */
};

/* Declares one, which the compiler will not spend time on clearing. */
#if __has_attribute(__uninitialized__)
#define PMUCTR_KERNEL_EXECUTION(name) \
	struct pmuctr_kernel_execution name __attribute__((__uninitialized__))
#else
#define PMUCTR_KERNEL_EXECUTION(name) struct pmuctr_kernel_execution name
#endif

DECLARE_STATIC_KEY_FALSE(pmuctr_kernel_regions_on);

void __pmuctr_kernel_begin(struct pmuctr_kernel_execution *execution,
			   struct pmuctr_kernel_site *site);
void __pmuctr_kernel_end(struct pmuctr_kernel_execution *execution);

/*
 * The way back from a call is always one jump, wherever the compiler puts the
 * call, so that one calibration is right for every site.
 */
static __always_inline void __pmuctr_kernel_jump_back(void)
{
	asm goto(PMUCTR_KERNEL_JUMP " %l0" ::: "memory", "cc" : back);
	/* Never reached. It keeps the label from being put here. */
	asm volatile("nop");
back:;
}

#define __pmuctr_kernel_begin_if(key, execution, site)                      \
	do {                                                                \
		struct pmuctr_kernel_execution *__begun = (execution);      \
		__begun->token = 0;                                         \
		if (static_branch_unlikely(key)) {                          \
			__pmuctr_kernel_begin(__begun,                      \
					      pmuctr_kernel_address(site)); \
			__pmuctr_kernel_jump_back();                        \
		}                                                           \
		barrier();                                                  \
	} while (0)

/* Without jump labels, the key's address would cost more at some sites. */
#define __pmuctr_kernel_end_if(key, execution)                         \
	do {                                                           \
		struct pmuctr_kernel_execution *__ended = (execution); \
		barrier();                                             \
		if (IS_ENABLED(CONFIG_JUMP_LABEL) ?                    \
			    static_branch_unlikely(key) :              \
			    unlikely(__ended->token)) {                \
			__pmuctr_kernel_end(__ended);                  \
			__pmuctr_kernel_jump_back();                   \
		}                                                      \
	} while (0)

#if defined(MODULE) || defined(CONFIG_PMUCTR)

/* @name is a string literal. */
#define pmuctr_kernel_begin(execution, name)                                   \
	do {                                                                   \
		static struct pmuctr_kernel_site __site = { "" name };         \
		BUILD_BUG_ON(sizeof(name) > PMUCTR_SURVEY_NAME_SIZE);          \
		__pmuctr_kernel_begin_if(&pmuctr_kernel_regions_on, execution, \
					 &__site);                             \
	} while (0)

#define pmuctr_kernel_end(execution) \
	__pmuctr_kernel_end_if(&pmuctr_kernel_regions_on, execution)

#else /* Built-in code keeps its regions, whatever the configuration. */

#define pmuctr_kernel_begin(execution, name) ((void)(execution), (void)(name))
#define pmuctr_kernel_end(execution) ((void)(execution))

#endif

#endif /* _LINUX_PMUCTR_KERNEL_H */
