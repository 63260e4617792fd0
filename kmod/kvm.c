// SPDX-License-Identifier: GPL-2.0
/*
 * Following a thread into its KVM guest and out again, so that its counts leave
 * the guest out. The probes are on for as long as KVM and we are both loaded;
 * only vCPU threads pay for them.
 */
#include <linux/module.h>

#include "compat/kvm.h"
#include "hook.h"
#include "kvm.h"
#include "load.h"

void pmuctr_filter_guest(struct pmuctr_slot *slot)
{
	struct pmuctr_tally *event;

	if (!pmuctr_pmu.host_only)
		return;
	for_each_tally(event, slot) {
		struct pmuctr_setting *setting = &event->setting;

		setting->guest_filter = pmuctr_pmu.host_only &
					~setting->hw.control;
		setting->hw.control |= setting->guest_filter;
	}
}

void pmuctr_unfilter_guest(struct pmuctr_slot *slot,
			   const struct pmuctr_slot *filtered)
{
	unsigned int i;

	for (i = 0; pmuctr_pmu.host_only && i < slot->event_count; i++)
		slot->events[i].setting.hw.control &=
			~filtered->events[i].setting.guest_filter;
}

static void enter_guest(struct pmuctr_slot *slot, void *unused)
{
	slot->in_guest = true;
	pmuctr_filter_guest(slot);
	if (slot->manner.claim && !pmuctr_pmu.host_only) {
		slot->status |= PMUCTR_STATUS_GUEST;
		/* Only an ioctl can tell the reader so. */
		slot->readable_kinds = 0;
	}
}

static void leave_guest(struct pmuctr_slot *slot, void *unused)
{
	/* A new configuration may have come first, which has no filter. */
	if (slot->in_guest)
		pmuctr_unfilter_guest(slot, slot);
	slot->in_guest = false;
}

/* With interrupts off until the guest runs, so no change can come between. */
static void on_entry(void *unused, ENTRY_PROBE_ARGUMENTS)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct pmuctr_slot *slot;

	if (!cpu->ready)
		return;
	if (pmuctr_pmu.lost_to_guest && pmuctr_pmu.lost_to_guest()) {
		pmuctr_lease_spoil();
		pmuctr_cpu_stop(NULL);
		return;
	}
	for_each_slot_of(slot, current)
		if (READ_ONCE(slot->state) == PMUCTR_SLOT_COUNTING &&
		    !READ_ONCE(slot->in_guest))
			pmuctr_slot_change(slot, enter_guest, NULL);
}

static void leave_guests(void)
{
	struct pmuctr_slot *slot;

	rcu_read_lock();
	for_each_slot_of(slot, current)
		if (READ_ONCE(slot->in_guest))
			pmuctr_slot_change(slot, leave_guest, NULL);
	rcu_read_unlock();
}

/* Arm's filter may leave out the host's kernel too, so it ends at each exit. */
static void on_arm_exit(void *unused, int reason, unsigned int trap_class,
			unsigned long guest_pc)
{
	leave_guests();
}

/*
 * At the end of KVM_RUN, after KVM has put the vCPU and with it restored what
 * it took for the host's user access. AMD's filter must end here, as it stops
 * the count once no virtual machine keeps SVM on.
 */
static void on_return(void *unused, __u32 reason, int error)
{
	unsigned long flags;

	leave_guests();
	local_irq_save(flags);
	pmuctr_user_access_restore();
	local_irq_restore(flags);
}

static struct pmuctr_hook hooks[] = {
	{ "kvm_userspace_exit", on_return },
	{ "kvm_entry", on_entry },
	{ "kvm_exit", IS_ENABLED(CONFIG_ARM64) ? on_arm_exit : NULL },
};

/* These change one at a time: at our load, or under the notifier's lock. */
static int hook_error;
static unsigned int hooks_on;

static struct pmuctr_hook *hook_for(const struct tracepoint *tracepoint)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(hooks); i++)
		if (hooks[i].probe && !strcmp(tracepoint->name, hooks[i].name))
			return &hooks[i];
	return NULL;
}

static void attach(struct tracepoint *tracepoint, void *unused)
{
	struct pmuctr_hook *hook = hook_for(tracepoint);
	int error;

	if (!hook || hook->tracepoint)
		return;
	hook->tracepoint = tracepoint;
	error = pmuctr_hook_on(hook);
	if (!error) {
		WRITE_ONCE(hooks_on, hooks_on + 1);
		return;
	}
	hook->tracepoint = NULL;
	WRITE_ONCE(hook_error, error);
	pr_err("cannot follow KVM (%pe), and so will not count: free some memory, and load this module again\n",
	       ERR_PTR(error));
}

static void detach(struct tracepoint *tracepoint, void *unused)
{
	struct pmuctr_hook *hook = hook_for(tracepoint);

	if (!hook || hook->tracepoint != tracepoint)
		return;
	pmuctr_hook_off(hook);
	hook->tracepoint = NULL;
	WRITE_ONCE(hooks_on, hooks_on - 1);
}

/* Registering reports each module that is there, and unregistering again. */
static int on_module(struct notifier_block *block, unsigned long action,
		     void *data)
{
#ifdef CONFIG_MODULES
	const struct module *module = ((struct tp_module *)data)->mod;
	unsigned int i;

	for (i = 0; i < module->num_tracepoints; i++) {
		struct tracepoint *tracepoint =
			tracepoint_ptr_deref(&module->tracepoints_ptrs[i]);

		if (action == MODULE_STATE_COMING)
			attach(tracepoint, NULL);
		else
			detach(tracepoint, NULL);
	}
#endif
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = on_module };

bool pmuctr_kvm_is_loaded(void)
{
	return READ_ONCE(hooks_on);
}

int pmuctr_kvm_hook_error(void)
{
	return READ_ONCE(hook_error);
}

int __init pmuctr_kvm_init(void)
{
	int error;

	for_each_kernel_tracepoint(attach, NULL);
	error = register_tracepoint_module_notifier(&module_notifier);
	if (!error && hook_error) {
		unregister_tracepoint_module_notifier(&module_notifier);
		error = hook_error;
	}
	if (error) {
		for_each_kernel_tracepoint(detach, NULL);
		tracepoint_synchronize_unregister();
	}
	return error;
}

void pmuctr_kvm_exit(void)
{
	unregister_tracepoint_module_notifier(&module_notifier);
	for_each_kernel_tracepoint(detach, NULL);
	tracepoint_synchronize_unregister();
}
