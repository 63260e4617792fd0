// SPDX-License-Identifier: GPL-2.0
/*
 * Every kernel change that the module adapts to. probe.sh tries each part, and
 * looks up the symbol of each EXPORT line. Release numbers are approximate.
 */
#include <linux/types.h>

/* EXPORT acpi_cpu_get_madt_gicc from 5.19 */
/* EXPORT cr4_update_irqsoff until 6.19, then to KVM alone */
/* EXPORT int_active_memcg from 5.14, for set_active_memcg() */
/* EXPORT irq_force_affinity from 5.14 */
/* EXPORT sched_setattr_nocheck from 5.14 */

#ifdef TEST_IRQ_WORK_HARD
/* 5.11: an irq_work's flags have helpers. */
#include <linux/irq_work.h>
struct irq_work test = IRQ_WORK_INIT_HARD(NULL);
typeof(irq_work_is_busy) *busy;
#endif

#ifdef TEST_SCHED_WAIT_EMPTY
/* 5.11: tasks are pushed off a CPU as soon as it begins to go offline. */
#include <linux/cpuhotplug.h>
enum cpuhp_state test = CPUHP_AP_SCHED_WAIT_EMPTY;
#endif

#ifdef TEST_GET_KRETPROBE
/* 5.11: a return probe's instance reaches the probe through a holder. */
#include <linux/kprobes.h>
typeof(get_kretprobe) *test;
#endif

#ifdef TEST_KMEMCG_PAGE_TYPE
/* 5.11: a page that a cgroup pays for no longer has a type. */
#include <linux/mm.h>
unsigned int test = PG_kmemcg;
#endif

#ifdef TEST_OPEN_ROOT_MNT
/* 5.14: file_open_root() takes a path, and this a mount. */
#include <linux/fs.h>
typeof(file_open_root_mnt) *test;
#endif

#ifdef TEST_DEQUEUE_SIGNAL_TYPE
/* 5.17: dequeue_signal() also says which queue it took from. */
#include <linux/sched/signal.h>
int (*test)(struct task_struct *, sigset_t *, kernel_siginfo_t *,
	    enum pid_type *) = dequeue_signal;
#endif

#ifdef TEST_SWITCH_PREV_STATE
/* 5.18: sched_switch gained an argument. */
#include <trace/events/sched.h>
void (*test)(bool, struct task_struct *, struct task_struct *,
	     unsigned int) = trace_sched_switch;
#endif

#ifdef TEST_ONE_PERF_CONTEXT
/* 6.2: a task has one perf context, and no array of them. */
#include <linux/sched.h>
struct perf_event_context **test = &((struct task_struct *)0)->perf_event_ctxp;
#endif

#ifdef TEST_VM_FLAGS_MOD
/* 6.3: vm_flags may no longer be written directly. */
#include <linux/mm.h>
typeof(vm_flags_mod) *test;
#endif

#ifdef TEST_FILE_USER_PATH
/* 6.7: the file of a mapping in an overlay has the path of its layer. */
#include <linux/fs.h>
typeof(file_user_path) *test;
#endif

#ifdef TEST_LEAVE_MM_VOID
/* 6.9: leave_mm() lost its argument. */
#include <linux/mmu_context.h>
void (*test)(void) = leave_mm;
#endif

#ifdef TEST_KVM_IMMEDIATE_EXIT
/* 6.9: one change gave an argument to this and to x86's kvm_entry. */
#include <linux/kvm_host.h>
struct kvm_x86_ops ops;
size_t test = sizeof(ops.vcpu_run(NULL, 0));
#endif

#ifdef TEST_DEQUEUE_OWN_SIGNAL
/* 6.12: dequeue_signal() takes no task. */
#include <linux/sched/signal.h>
int (*test)(sigset_t *, kernel_siginfo_t *, enum pid_type *) = dequeue_signal;
#endif

#ifdef TEST_HRTIMER_SETUP
/* 6.13: hrtimer_setup() replaces hrtimer_init(). */
#include <linux/hrtimer.h>
typeof(hrtimer_setup) *test;
#endif

#ifdef TEST_RDMSRQ_SAFE
/* 6.16: rdmsrl() and its kin became rdmsrq(), and are backported one by one. */
#include <asm/msr.h>
typeof(rdmsrq_safe) *test;
#endif

#ifdef TEST_WRMSRQ_SAFE
#include <asm/msr.h>
typeof(wrmsrq_safe) *test;
#endif

#ifdef TEST_CPUID_API
/* 6.15: cpuid() moved to a header of its own. */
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

#ifdef TEST_EXEC_STATE
/* 7.2: whether a task may be dumped moved here from its mm. */
#include <linux/sched/exec_state.h>
#endif

#ifdef TEST_ARM_PMU
/* Any release: what arch/arm64/kmod/borrow.c needs of the kernel's driver. */
#include <linux/perf/arm_pmu.h>
struct arm_pmu pmu;
struct pmu_hw_events events;
irqreturn_t (**handle_irq)(struct arm_pmu *) = &pmu.handle_irq;
void (**start)(struct arm_pmu *) = &pmu.start;
void (**stop)(struct arm_pmu *) = &pmu.stop;
void (**reset)(void *) = &pmu.reset;
struct cpumask *cpus = &pmu.supported_cpus;
struct pmu_hw_events __percpu **per_cpu_events = &pmu.hw_events;
struct arm_pmu **owner = &events.percpu_pmu;
unsigned long (*used)[BITS_TO_LONGS(ARMPMU_MAX_HWEVENTS)] = &events.used_mask;
int *irq = &events.irq;
#endif
