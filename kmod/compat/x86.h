/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_X86_H
#define PMUCTR_COMPAT_X86_H

#include <linux/mmu_context.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <uapi/linux/sched/types.h>
#include <asm/msr.h>
#include <asm/tlbflush.h>

#include "kernel_features.h"

#ifdef HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#ifndef HAVE_RDMSRQ_SAFE
#define rdmsrq_safe rdmsrl_safe
#endif
#ifndef HAVE_WRMSRQ_SAFE
#define wrmsrq_safe wrmsrl_safe
#endif
#ifndef native_wrmsrq
#define native_wrmsrq native_wrmsrl
#endif

static inline void leave_lazy_mm(void)
{
#ifdef HAVE_LEAVE_MM_VOID
	leave_mm();
#else
	leave_mm(smp_processor_id());
#endif
}

/* As high as a module may go: before 5.14, the middle of SCHED_FIFO's range. */
static inline void sched_set_urgent(struct task_struct *task)
{
#ifdef HAVE_EXPORT_sched_setattr_nocheck
	struct sched_attr urgent = { .sched_policy = SCHED_FIFO,
				     .sched_priority = MAX_RT_PRIO - 1 };

	sched_setattr_nocheck(task, &urgent);
#else
	sched_set_fifo(task);
#endif
}

/* From 7.0, KVM can hand a CPU's whole PMU to its guest. */
#define KVM_CAN_MEDIATE IS_ENABLED(CONFIG_PERF_GUEST_MEDIATED_PMU)

/* Where CR4 is closed to modules, only a change of mm can alter CR4.PCE. */
#ifdef HAVE_EXPORT_cr4_update_irqsoff
#define CAN_UPDATE_CR4 true
#else
#define CAN_UPDATE_CR4 false
#endif

#endif
