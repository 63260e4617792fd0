/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_ARM64_VCPU_H
#define PMUCTR_ARM64_VCPU_H

#include <linux/sched.h>

#ifdef CONFIG_KVM
/* In the switch probe, for a task that is leaving with a vCPU loaded. */
void pmuctr_restore_after_put(struct task_struct *task);
/* With interrupts off: does PMUSERENR_EL0 hold a guest's value just now? */
bool pmuctr_user_access_is_guests(void);
/* May sleep. Makes KVM let go of any user access that we have withdrawn. */
void pmuctr_flush_saved_access(void);

/* KVM keeps a preempt notifier on a task for as long as it has a vCPU loaded. */
static inline bool pmuctr_has_vcpu(const struct task_struct *task)
{
	return !hlist_empty(&task->preempt_notifiers);
}
#else
#define pmuctr_flush_saved_access NULL

static inline void pmuctr_restore_after_put(struct task_struct *task)
{
}

static inline bool pmuctr_user_access_is_guests(void)
{
	return false;
}

static inline bool pmuctr_has_vcpu(const struct task_struct *task)
{
	return false;
}
#endif

#endif
