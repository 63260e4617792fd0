// SPDX-License-Identifier: GPL-2.0
/* Walks the list of processes, and is counted; see docs/own-kernel.md. */
#include <linux/module.h>
#include <linux/pmuctr_kernel.h>
#include <linux/sched/signal.h>

static noinline unsigned int count_processes(void)
{
	struct task_struct *process;
	unsigned int count = 0;

	rcu_read_lock();
	for_each_process(process) count++;
	rcu_read_unlock();
	return count;
}

/* For "pmuctr stat --kernel-regions", which chooses the events. */
static void walk_in_regions(void)
{
	PMUCTR_KERNEL_EXECUTION(execution);
	unsigned int i;

	for (i = 0; i < 1000; i++) {
		pmuctr_kernel_begin(&execution, "walk");
		count_processes();
		pmuctr_kernel_end(&execution);
	}
}

/* With events of its own, and no help from user space. */
static int walk_with_set(void)
{
	static const struct pmuctr_kernel_event events[] = {
		{ PMUCTR_KERNEL_INSTRUCTIONS },
		{ PMUCTR_KERNEL_CYCLES },
	};
	struct pmuctr_kernel_set *set;
	u64 before[2], after[2];
	unsigned int count;
	int error;

	set = pmuctr_kernel_open_task(current, events, 2);
	if (IS_ERR(set))
		return PTR_ERR(set);
	error = pmuctr_kernel_read(set, before, 2);
	count = count_processes();
	error = error ?: pmuctr_kernel_read(set, after, 2);
	if (!error)
		pr_info("%u processes: %llu instructions, %llu cycles\n", count,
			after[0] - before[0], after[1] - before[1]);
	pmuctr_kernel_close(set);
	return error ? -EIO : 0;
}

static bool own_set;
module_param(own_set, bool, 0);

static int __init walk_init(void)
{
	if (own_set)
		return walk_with_set();
	walk_in_regions();
	return 0;
}

static void __exit walk_exit(void)
{
}

module_init(walk_init);
module_exit(walk_exit);

MODULE_DESCRIPTION("An example of counting inside the kernel");
MODULE_LICENSE("GPL");
