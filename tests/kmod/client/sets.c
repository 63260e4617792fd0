// SPDX-License-Identifier: GPL-2.0
/* One set, of instructions and cycles unless it is opened otherwise. */
#include <linux/delay.h>
#include <linux/pid.h>
#include <linux/sched/task.h>
#include <linux/tracepoint.h>
#include <trace/events/sched.h>
#include <linux/version.h>

#include "client.h"

static struct pmuctr_kernel_set *set;

static int open_set(struct task_struct *task,
		    const struct pmuctr_kernel_event *events,
		    unsigned int count)
{
	struct pmuctr_kernel_set *opened =
		task ? pmuctr_kernel_open_task(task, events, count) :
		       pmuctr_kernel_open_cpus(events, count);

	if (!IS_ERR(opened))
		set = opened;
	return PTR_ERR_OR_ZERO(opened);
}

static int open_usual(struct task_struct *task, u16 flags)
{
	const struct pmuctr_kernel_event events[] = {
		{ PMUCTR_KERNEL_INSTRUCTIONS, .flags = flags },
		{ PMUCTR_KERNEL_CYCLES, .flags = flags },
	};

	return open_set(task, events, ARRAY_SIZE(events));
}

/* For each CPU, in those modes. */
int job_open(s64 flags, s64 *result)
{
	return open_usual(NULL, flags);
}

int job_open_task(s64 tid, s64 *result)
{
	struct pid *pid = find_get_pid(tid);
	struct task_struct *task = get_pid_task(pid, PIDTYPE_PID);
	int error = task ? open_usual(task, 0) : -ESRCH;

	if (task)
		put_task_struct(task);
	put_pid(pid);
	return error;
}

/* For each CPU, that many copies of the event whose fields are in @result. */
int job_open_named(s64 count, s64 *result)
{
	struct pmuctr_kernel_event events[PMUCTR_KERNEL_MAX_EVENTS + 1];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(events); i++)
		events[i] = (struct pmuctr_kernel_event){
			.architectural = result[0],
			.vendor = result[1],
			.code = result[2],
			.counters = result[3],
			.kinds = result[4],
		};
	return open_set(NULL, events, min_t(s64, count, ARRAY_SIZE(events)));
}

int job_close(s64 unused, s64 *result)
{
	pmuctr_kernel_close(set);
	set = NULL;
	return 0;
}

int job_read(s64 count, s64 *result)
{
	return pmuctr_kernel_read(set, (u64 *)result, count);
}

int job_fetch(s64 cpu, s64 *result)
{
	return pmuctr_kernel_fetch(set, cpu, (u64 *)result);
}

/* Out of line, so that every read is the same instructions. */
static noinline u64 read_first(void)
{
	u64 value = 0;

	pmuctr_kernel_read(set, &value, 1);
	return value;
}

static noinline u64 around_one_pass(void)
{
	u64 before = read_first();

	LOOP(1);
	return read_first() - before;
}

static noinline u64 around_four_passes(void)
{
	u64 before = read_first();

	LOOP(4);
	return read_first() - before;
}

/* What the first event gains by three more passes of the loop. */
int job_difference(s64 unused, s64 *result)
{
	local_irq_disable();
	result[0] = around_four_passes() - around_one_pass();
	local_irq_enable();
	return 0;
}

static bool watching;
static struct tracepoint *sched_switch;
static DEFINE_PER_CPU(u64, highest);
static atomic64_t reads[WATCHERS], resting, faults;

/* A count that leaps ahead is found too, by the next one that is right. */
void watch_set(enum watcher watcher)
{
	u64 values[2], before = raw_cpu_read(highest);
	int status;

	if (!READ_ONCE(watching))
		return;
	status = pmuctr_kernel_read(set, values, 2);
	if (status == -EBUSY)
		return;
	atomic64_inc(&reads[watcher]);
	if (status == PMUCTR_KERNEL_RESTING)
		atomic64_inc(&resting);
	if (status < 0 || values[0] < before)
		atomic64_inc(&faults);
	else
		raw_cpu_write(highest, values[0]);
}

static void on_switch(void *unused, bool preempt, struct task_struct *prev,
#if LINUX_VERSION_CODE >= KERNEL_VERSION(5, 18, 0)
		      struct task_struct *next, unsigned int state)
#else
		      struct task_struct *next)
#endif
{
	watch_set(IN_SWITCH);
}

static void find_sched_switch(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "sched_switch"))
		sched_switch = tracepoint;
}

/* With a probe of that priority, where pmuctr's is 10; 0 ends it. */
int job_watch(s64 priority, s64 *result)
{
	for_each_kernel_tracepoint(find_sched_switch, NULL);
	if (watching) {
		WRITE_ONCE(watching, false);
		tracepoint_probe_unregister(sched_switch, on_switch, NULL);
		tracepoint_synchronize_unregister();
	}
	WRITE_ONCE(watching, priority);
	return priority ?
		       tracepoint_probe_register_prio(sched_switch, on_switch,
						      NULL, priority) :
		       0;
}

/* That many short sleeps, each after ten thousand instructions. */
int job_doze(s64 count, s64 *result)
{
	while (count--) {
		TEN_THOUSAND();
		usleep_range(200, 200);
	}
	return 0;
}

/* The reads of each watcher; those that found the set resting; wrong ones. */
int job_tally(s64 unused, s64 *result)
{
	unsigned int i;

	for (i = 0; i < WATCHERS; i++)
		result[i] = atomic64_read(&reads[i]);
	result[i++] = atomic64_read(&resting);
	result[i] = atomic64_read(&faults);
	return 0;
}
