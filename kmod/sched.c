// SPDX-License-Identifier: GPL-2.0
/*
 * Following tasks through switch, fork, exec and exit. Tracepoints do it all,
 * so neither perf_event nor KVM's preempt notifiers are needed. Probes cannot
 * sleep, and on PREEMPT_RT cannot allocate.
 */
#include <linux/binfmts.h>
#include <linux/cred.h>

#include "compat/sched.h"
#include "context.h"
#include "counter.h"
#include "family.h"
#include "fault.h"
#include "hook.h"
#include "inspect.h"
#include "notes.h"
#include "sched.h"

/* How io_uring and vhost clone their threads, which run no user code. */
#define KERNEL_WORKER (CLONE_THREAD | CLONE_UNTRACED)

/* Apart, so that the probe saves no registers for it. */
static noinline void switch_beside_kvm(struct pmuctr_cpu *cpu,
				       struct task_struct *prev,
				       struct task_struct *next)
{
	pmuctr_slots_switch(cpu, next, pmuctr_first_slot(next));
	pmuctr_follow_put(prev);
}

/* Every task on the machine pays for the tests here. */
static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      SWITCH_PROBE_ARGUMENTS(next))
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct pmuctr_slot *first = pmuctr_first_slot(next);

	if (unlikely(pmuctr_put_is_near(cpu, prev)))
		switch_beside_kvm(cpu, prev, next);
	else if (first || pmuctr_mm_may_look(next))
		pmuctr_slots_switch(cpu, next, first);
	else if (!cpu->attention)
		return;
	else if (cpu->resident || pmuctr_any_mm_may_look())
		pmuctr_slots_switch(cpu, next, NULL);
	else
		pmuctr_switch_to_bystander(cpu, next);
}

/* The child would take the parent's page for its own. */
static void note_shared_tls(struct pmuctr_slot *slot, void *argument)
{
	const u64 *flags = argument;

	if (*flags & CLONE_VFORK) {
		slot->vforked = true;
	} else {
		slot->shares_tls = true;
		slot->readable_kinds = 0;
	}
}

static void on_fork(void *unused, struct task_struct *child,
		    clone_flags_t clone_flags)
{
	u64 flags = clone_flags;
	struct pmuctr_slot *slot;
	bool shares_tls;

	if (!(flags & CLONE_VM) && child->mm && pmuctr_pmu.mm_forked)
		pmuctr_pmu.mm_forked(child->mm);

	shares_tls = (flags & (CLONE_VM | CLONE_SETTLS)) == CLONE_VM &&
		     (flags & KERNEL_WORKER) != KERNEL_WORKER;

	rcu_read_lock();
	for_each_slot_of(slot, current) {
		if (slot->page && shares_tls)
			pmuctr_slot_change(slot, note_shared_tls, &flags);
		if (slot->context->family)
			pmuctr_family_adopt(slot, child);
	}
	rcu_read_unlock();
	pmuctr_note(pmuctr_note_fork, child);
}

static void follow_exec(struct pmuctr_slot *slot, void *argument)
{
	const bool *privileged = argument;

	if (slot->state == PMUCTR_SLOT_ENDED)
		return;
	if (slot->page) {
		pmuctr_slot_end(slot, NULL);
	} else if (*privileged && !slot->context->session->set) {
		atomic_or(PMUCTR_STATUS_REVOKED, &slot->context->mishaps);
		pmuctr_slot_end(slot, NULL);
	} else if (slot->state == PMUCTR_SLOT_WAITING) {
		pmuctr_slot_begin(slot);
	}
}

static void on_exec(void *unused, struct task_struct *task, pid_t old_pid,
		    struct linux_binprm *binary)
{
	/* perf_event's test, then most of what suid_dumpable=1 hides from it. */
	bool privileged = !current_is_dumpable() || binary->secureexec ||
			  binary->interp_flags & BINPRM_FLAGS_ENFORCE_NONDUMP ||
			  !uid_eq(current_euid(), current_uid()) ||
			  !gid_eq(current_egid(), current_gid());
	struct pmuctr_slot *slot;

	rcu_read_lock();
	for_each_slot_of(slot, task)
		pmuctr_slot_change(slot, follow_exec, &privileged);
	rcu_read_unlock();
	/* Only now do we know who may be told. */
	pmuctr_note(pmuctr_note_exec, NULL);

	/* The address space has changed without a switch. */
	local_irq_disable();
	if (this_cpu_ptr(&pmuctr_cpus)->viewer)
		pmuctr_slots_reload();
	local_irq_enable();
}

static void on_exit(void *unused, EXIT_PROBE_ARGUMENTS(task))
{
	struct pmuctr_slot *slot;

	pmuctr_note(pmuctr_note_exit, NULL);
	/* PF_EXITING is out before we look; pairs with attach_gated(). */
	smp_mb();
	rcu_read_lock();
	/* A short command ends before any inspection. */
	if (thread_group_leader(task) && pmuctr_first_slot(task)) {
		local_irq_disable();
		pmuctr_check_registers(this_cpu_ptr(&pmuctr_cpus));
		local_irq_enable();
	}
	for_each_slot_of(slot, task)
		pmuctr_slot_change(slot, pmuctr_slot_end, NULL);
	rcu_read_unlock();
}

/* The task hooks come first. */
enum {
	HOOK_FORK,
	HOOK_EXEC,
	HOOK_EXIT,
	HOOK_SIGNAL,
	HOOK_SWITCH
};

static struct pmuctr_hook hooks[] = {
	[HOOK_FORK] = { "task_newtask", on_fork },
	[HOOK_EXEC] = { "sched_process_exec", on_exec },
	[HOOK_EXIT] = { "sched_process_exit", on_exit },
	/* PREEMPT_RT cannot free a signal in a probe. */
	[HOOK_SIGNAL] = { "signal_generate", IS_ENABLED(CONFIG_PREEMPT_RT) ?
						     NULL :
						     pmuctr_on_signal },
	[HOOK_SWITCH] = { "sched_switch", on_switch },
};

static DEFINE_MUTEX(task_hooks_lock);
static unsigned int task_hooks_users;
static bool task_hooks_linger;

int pmuctr_switch_hook_on(void)
{
	return pmuctr_hook_on(&hooks[HOOK_SWITCH]);
}

void pmuctr_switch_hook_off(void)
{
	pmuctr_hook_off(&hooks[HOOK_SWITCH]);
}

int pmuctr_task_hooks_get(struct pmuctr_session *session)
{
	int error = 0;

	/* Pairs with the release below. */
	if (smp_load_acquire(&session->hooked))
		return 0;
	mutex_lock(&task_hooks_lock);
	if (!task_hooks_users && !task_hooks_linger)
		error = pmuctr_hooks_on(hooks, HOOK_SWITCH);
	if (!error && !session->hooked) {
		task_hooks_users++;
		/* Whoever sees this finds the probes on. */
		smp_store_release(&session->hooked, true);
	}
	mutex_unlock(&task_hooks_lock);
	return error;
}

void pmuctr_task_hooks_put(struct pmuctr_session *session)
{
	struct mm_struct *mm = session->mm;

	if (!session->hooked)
		return;
	mutex_lock(&task_hooks_lock);
	/*
	 * Another thread may be in a fork that has copied the mm's user access
	 * and has yet to reach the probe. Nothing tells when that is over.
	 */
	if (pmuctr_pmu.mm_forked && mm &&
	    atomic_read(&mm->mm_users) > (current->mm == mm))
		task_hooks_linger = true;
	if (!--task_hooks_users && !task_hooks_linger)
		pmuctr_hooks_off(hooks, HOOK_SWITCH);
	mutex_unlock(&task_hooks_lock);
}

int pmuctr_hooks_init(void)
{
	/* These tracepoints are not exported, and finding them is untyped. */
	check_trace_callback_type_task_newtask(on_fork);
	check_trace_callback_type_sched_process_exec(on_exec);
	check_trace_callback_type_sched_process_exit(on_exit);
	check_trace_callback_type_signal_generate(pmuctr_on_signal);
	check_trace_callback_type_sched_switch(on_switch);

	return pmuctr_hooks_require(hooks, ARRAY_SIZE(hooks)) ?:
		       pmuctr_notes_init();
}

void pmuctr_hooks_exit(void)
{
	if (task_hooks_linger)
		pmuctr_hooks_off(hooks, HOOK_SWITCH);
	tracepoint_synchronize_unregister();
}
