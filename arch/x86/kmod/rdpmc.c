// SPDX-License-Identifier: GPL-2.0
/*
 * The right to execute rdpmc. The kernel recomputes CR4.PCE from a count in the
 * mm at every change of mm, even within a time slice, so we go through that
 * count. perf has no hardware event during a lease, so it has no use for it.
 * The hotplug lock keeps a CPU that joins from borrowing a count in mid-change.
 */
#include <linux/cpu.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>

#include "x86.h"

/* What /sys/bus/event_source/devices/cpu/rdpmc said when the lease began. */
static bool open_to_all, open_on_request;

/* For CPUs that come online during the lease. */
static struct mm_struct *first_mm;
static struct cpumask flushed;

/* A workqueue would wait for ever behind a real-time task that spins. */
static struct kthread_worker *visitor;

struct visit {
	struct kthread_work work;
	const struct cpumask *cpus;
	void (*fn)(void);
};

static void make_visit(struct kthread_work *work)
{
	struct visit *visit = container_of(work, struct visit, work);
	unsigned int cpu;

	for_each_cpu_and(cpu, visit->cpus, cpu_online_mask)
		if (!set_cpus_allowed_ptr(current, cpumask_of(cpu)))
			visit->fn();
	set_cpus_allowed_ptr(current, cpu_possible_mask);
}

/* Calls @fn in a kernel thread on each of @cpus. Hotplug is held off. */
static void visit_cpus(const struct cpumask *cpus, void (*fn)(void))
{
	struct visit visit = { .cpus = cpus, .fn = fn };

	kthread_init_work(&visit.work, make_visit);
	kthread_queue_work(visitor, &visit.work);
	kthread_flush_work(&visit.work);
}

int rdpmc_init(void)
{
	visitor = kthread_create_worker(0, KBUILD_MODNAME "/rdpmc");
	if (IS_ERR(visitor))
		return PTR_ERR(visitor);
	sched_set_urgent(visitor->task);
	/* Since 6.14 a new worker waits to be woken. */
	wake_up_process(visitor->task);
	return 0;
}

void rdpmc_exit(void)
{
	kthread_destroy_worker(visitor);
}

static atomic_t *allowance(struct mm_struct *mm)
{
	return &mm->context.perf_rdpmc_allowed;
}

static bool pce_is_set(void)
{
	return __read_cr4() & X86_CR4_PCE;
}

static void update_pce(void *unused)
{
	if (!CAN_UPDATE_CR4)
		return;
	if (open_to_all ||
	    (open_on_request && atomic_read(allowance(current->active_mm))))
		cr4_set_bits_irqsoff(X86_CR4_PCE);
	else
		cr4_clear_bits_irqsoff(X86_CR4_PCE);
}

/* In a kernel thread. Whatever runs next here has a true change of mm. */
static void drop_lazy_mm(void)
{
	local_irq_disable();
	leave_lazy_mm();
	local_irq_enable();
}

/* Neither a switch between threads nor a return from lazy TLB looks again. */
static void refresh(const struct cpumask *cpus)
{
	if (CAN_UPDATE_CR4)
		on_each_cpu_mask(cpus, update_pce, NULL, true);
	else
		visit_cpus(cpus, drop_lazy_mm);
}

bool rdpmc_grant(struct mm_struct *mm)
{
	/* It would show the counts of firmware, which are of every task. */
	if (!open_on_request || (pmuctr_pmu.foreign && !open_to_all))
		return false;
	cpus_read_lock();
	if (atomic_inc_return(allowance(mm)) == 1)
		refresh(mm_cpumask(mm));
	cpus_read_unlock();
	return true;
}

static void disallow(struct mm_struct *mm)
{
	if (atomic_dec_and_test(allowance(mm)))
		refresh(mm_cpumask(mm));
}

void rdpmc_revoke(struct mm_struct *mm)
{
	cpus_read_lock();
	disallow(mm);
	cpus_read_unlock();
}

/* Fork copies the count, though the child has neither our page nor perf's. */
void rdpmc_mm_forked(struct mm_struct *mm)
{
	atomic_set(allowance(mm), 0);
}

/* When no grant is out, any count that is left was copied by an earlier fork. */
void rdpmc_revoke_strays(void)
{
	struct task_struct *process, *task;
	bool found = false;

	/* There perf's users keep their events, and their counts are true. */
	if (x86_layout.needs_placeholder)
		return;

	cpus_read_lock();
	rcu_read_lock();
	for_each_process_thread(process, task) {
		task_lock(task);
		if (task->mm && !(task->flags & PF_KTHREAD) &&
		    atomic_xchg(allowance(task->mm), 0))
			found = true;
		task_unlock(task);
	}
	rcu_read_unlock();
	if (found)
		refresh(cpu_online_mask);
	cpus_read_unlock();
}

/*
 * The first time that a CPU sets CR4.PCE, it zeroes the counters that perf has
 * used (perf_clear_dirty_counters()). Get that over with before they are ours,
 * by borrowing an mm that has the right. In a kernel thread on that CPU.
 */
static void flush_perf(void)
{
	drop_lazy_mm();
	kthread_use_mm(first_mm);
	open_on_request = pce_is_set();
	kthread_unuse_mm(first_mm);
	cpumask_set_cpu(raw_smp_processor_id(), &flushed);

	/* Only after a true change of mm: the bit may be one that we left. */
	local_irq_disable();
	leave_lazy_mm();
	open_to_all = pce_is_set();
	local_irq_enable();
}

void rdpmc_begin_lease(void)
{
	first_mm = current->mm;
	mmgrab(first_mm);
	cpumask_clear(&flushed);

	atomic_inc(allowance(first_mm));
	visit_cpus(cpu_online_mask, flush_perf);
	disallow(first_mm);
}

/* In the CPU's hotplug thread. */
void rdpmc_cpu_joins(unsigned int cpu)
{
	if (cpumask_test_cpu(cpu, &flushed))
		return;
	atomic_inc(allowance(first_mm));
	flush_perf();
	disallow(first_mm);
}

void rdpmc_end_lease(void)
{
	mmdrop(first_mm);
	first_mm = NULL;
}
