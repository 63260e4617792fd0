// SPDX-License-Identifier: GPL-2.0
/*
 * User access beside KVM. In a kernel at EL2, KVM saves PMUSERENR_EL0 when it
 * loads a vCPU, and restores it when it puts the vCPU; in 5.10 it writes 0
 * (arch/arm64/kvm/hyp/include/hyp/switch.h). Either undoes what we wrote in
 * between. A put comes at the end of KVM_RUN, which kmod/kvm.c follows, and at
 * a switch, after our probe.
 */
#include <linux/stop_machine.h>
#include <asm/sysreg.h>

#include "cpu.h"
#include "vcpu.h"

/* Neither perf nor we ever set PMUSERENR_EL0.EN. */
#define USER_ENABLE BIT(0)

static DEFINE_PER_CPU(struct preempt_notifier, last_notifier);

/* The scheduler's walk reads our link once more, and finds the list's end. */
static void after_put(struct preempt_notifier *notifier,
		      struct task_struct *next)
{
	hlist_del_init(&notifier->link);
	pmuctr_user_access_restore();
}

/* It is off the list again before the task has left, so it needs no sched_in. */
static struct preempt_ops notifier_operations = { .sched_out = after_put };

void pmuctr_restore_after_put(struct task_struct *task)
{
	struct preempt_notifier *notifier = this_cpu_ptr(&last_notifier);
	struct hlist_node *last = task->preempt_notifiers.first;

	while (last->next)
		last = last->next;
	notifier->ops = &notifier_operations;
	hlist_add_behind(&notifier->link, last);
}

bool pmuctr_user_access_is_guests(void)
{
	return pmuctr_has_vcpu(current) &&
	       read_sysreg(pmuserenr_el0) & USER_ENABLE;
}

static int nothing(void *unused)
{
	return 0;
}

/* After the lease, nothing would close the access that a put reopens. */
void pmuctr_flush_saved_access(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		/* The one way for a module to force a switch past any task. */
		if (READ_ONCE(per_cpu(pmuctr_cpus, cpu).access_pending)) {
			stop_machine(nothing, NULL, NULL);
			return;
		}
	}
}
