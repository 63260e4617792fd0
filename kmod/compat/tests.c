// SPDX-License-Identifier: GPL-2.0
/* Every kernel change that the module adapts to. probe.sh tries each part. */
#include <linux/types.h>

#ifdef TEST_VM_FLAGS_MOD
/* 6.3: vm_flags may no longer be written directly. */
#include <linux/mm.h>
typeof(vm_flags_mod) *test;
#endif

#ifdef TEST_LEAVE_MM_VOID
/* 6.9: leave_mm() lost its argument. */
#include <linux/mmu_context.h>
void (*test)(void) = leave_mm;
#endif

#ifdef TEST_SYSTEM_SUPPORTS_PMUV3
/* 6.15: KVM asks the CPU, and not perf's driver, whether there is a PMU. */
#include <asm/cpufeature.h>
typeof(system_supports_pmuv3) *test;
#endif

#ifdef TEST_MSRQ
/* 6.16: rdmsrl() and its kin became rdmsrq(). */
#include <asm/msr.h>
typeof(rdmsrq_safe) *test;
#endif

#ifdef TEST_CPUID_API
/* 6.16: cpuid() moved to a header of its own. */
#include <asm/cpuid/api.h>
#endif

#ifdef TEST_EXIT_GROUP_DEAD
/* 6.16: sched_process_exit gained an argument. */
#include <trace/events/sched.h>
void (*test)(struct task_struct *, bool) = trace_sched_process_exit;
#endif

#ifdef TEST_CLONE_FLAGS_U64
/* 6.18: task_newtask passes the clone flags as u64. */
#include <trace/events/task.h>
void (*test)(struct task_struct *, u64) = trace_task_newtask;
#endif

#ifdef TEST_IRQ_PARTITION
/* 6.19: a partition of a per-CPU interrupt is no longer an interrupt. */
#include <linux/irq.h>
typeof(irq_get_percpu_devid_partition) *test;
#endif
