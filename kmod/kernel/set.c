// SPDX-License-Identifier: GPL-2.0
/* The life of a kernel set. */
#include <linux/module.h>
#include <linux/slab.h>

#include "kernel/kernel.h"
#include "kernel/set.h"

/*
 * Outside all locks of context.h. It also keeps the kernel's gate free, where a
 * signal to the caller would end a wait.
 */
static DEFINE_MUTEX(sets_lock);
static LIST_HEAD(sets);
static bool started;

static void destroy(struct pmuctr_set *set)
{
	if (set->session)
		pmuctr_session_destroy(set->session);
	free_percpu(set->public.mirrors);
	kvfree(set);
}

static struct pmuctr_set *create(bool of_task)
{
	struct pmuctr_set *set = kvzalloc(
		struct_size(set, seats, of_task ? 1 : nr_cpu_ids), GFP_KERNEL);
	unsigned int cpu;

	if (!set)
		return NULL;
	set->of_task = of_task;
	set->public.mirrors = alloc_percpu(struct pmuctr_kernel_mirror);
	set->session = pmuctr_session_of_kernel(set);
	if (!set->public.mirrors || !set->session) {
		destroy(set);
		return NULL;
	}
	for_each_possible_cpu(cpu)
		per_cpu_ptr(set->public.mirrors, cpu)->sequence = MIRROR_FLAGS;
	return set;
}

static int start_seat(struct pmuctr_set *set, struct task_struct *task,
		      unsigned int cpu, struct pmuctr_program *program,
		      struct pmuctr_placement *placement)
{
	struct pmuctr_context *context =
		pmuctr_context_of_kernel(set->session, task, cpu);
	struct pmuctr_config config = {};
	int error;

	if (IS_ERR(context))
		return PTR_ERR(context);
	set->seats[cpu].context = context;
	config.context = context->id;
	error = pmuctr_context_configure(set->session, &config, program);
	placement->taken |= config.taken;
	placement->refused = config.refused;
	return error;
}

static int start(struct pmuctr_set *set, struct task_struct *task,
		 struct pmuctr_placement *placement)
{
	struct pmuctr_program *program = kzalloc(sizeof(*program), GFP_KERNEL);
	unsigned int cpu;
	int error;

	if (!program)
		return -ENOMEM;
	set->event_count = placement->count;
	set->everywhere = placement->everywhere;
	error = pmuctr_program_of_kernel(program, placement->events,
					 placement->count);
	placement->refused = program->event_count;
	if (task)
		error = error ?: start_seat(set, task, 0, program, placement);
	else
		for_each_possible_cpu(cpu)
			error = error ?:
					start_seat(set, NULL, cpu, program,
						   placement);
	kfree(program);
	return error;
}

struct pmuctr_kernel_set *pmuctr_set_open(struct module *owner,
					  struct task_struct *task,
					  struct pmuctr_placement *placement)
{
	struct pmuctr_set *set = create(task);
	int error;

	if (!set)
		return ERR_PTR(-ENOMEM);
	set->owner = owner;
	mutex_lock(&sets_lock);
	error = start(set, task, placement);
	if (!error)
		list_add(&set->link, &sets);
	mutex_unlock(&sets_lock);
	if (!error)
		return &set->public;
	destroy(set);
	return ERR_PTR(error);
}

struct pmuctr_kernel_set *
__pmuctr_kernel_open(struct module *owner, struct task_struct *task,
		     const struct pmuctr_kernel_event *events,
		     unsigned int count)
{
	struct pmuctr_placement placement = {};
	struct pmuctr_kernel_set *set;
	u64 avoided;

	/* Pairs with the release in pmuctr_sets_init(). */
	if (!smp_load_acquire(&started))
		return ERR_PTR(-ENODEV);
	/* Each refusal tells of more counters to avoid. */
	do {
		int error = pmuctr_place(&placement, events, count);

		if (error)
			return ERR_PTR(error);
		avoided = placement.taken;
		set = pmuctr_set_open(owner, task, &placement);
	} while (set == ERR_PTR(-ENOSPC) && placement.taken != avoided);
	return set;
}
EXPORT_SYMBOL_GPL(__pmuctr_kernel_open);

void pmuctr_kernel_close(struct pmuctr_kernel_set *public)
{
	struct pmuctr_set *set;

	if (IS_ERR_OR_NULL(public))
		return;
	set = pmuctr_set_of(public);
	mutex_lock(&sets_lock);
	list_del(&set->link);
	mutex_unlock(&sets_lock);
	synchronize_rcu();
	destroy(set);
}
EXPORT_SYMBOL_GPL(pmuctr_kernel_close);

static int add_seat(struct pmuctr_set *set, unsigned int index, u64 *values)
{
	const struct pmuctr_seat *seat = &set->seats[index];
	struct pmuctr_counts counts = {};
	struct pmuctr_reading reading = { .counts = &counts };
	unsigned int i;
	int error;

	error = pmuctr_context_read(set->session, seat->context->id, &reading);
	if (error)
		return error;
	for (i = 0; i < set->event_count; i++)
		values[i] += counts.value[i];
	return counts.status & PMUCTR_STATUS_REVOKED ||
			       READ_ONCE(seat->is_short) ?
		       -ENODATA :
		       0;
}

int pmuctr_kernel_fetch(struct pmuctr_kernel_set *public, int cpu, u64 *values)
{
	struct pmuctr_set *set = pmuctr_set_of(public);
	int error = 0;

	memset(values, 0, set->event_count * sizeof(*values));
	if (set->of_task)
		return cpu == -1 ? add_seat(set, 0, values) : -EINVAL;
	if (cpu != -1)
		return (unsigned int)cpu < nr_cpu_ids && cpu_possible(cpu) ?
			       add_seat(set, cpu, values) :
			       -EINVAL;
	for_each_possible_cpu(cpu)
		error = error ?: add_seat(set, cpu, values);
	return error;
}
EXPORT_SYMBOL_GPL(pmuctr_kernel_fetch);

#ifdef CONFIG_MODULES
static struct pmuctr_kernel_set *find_owned(const struct module *owner)
{
	struct pmuctr_kernel_set *found = NULL;
	struct pmuctr_set *set;

	mutex_lock(&sets_lock);
	list_for_each_entry(set, &sets, link)
		if (set->owner == owner)
			found = &set->public;
	mutex_unlock(&sets_lock);
	return found;
}

/* This comes after the module's exit function, or its failed init. */
static int on_module(struct notifier_block *block, unsigned long action,
		     void *module)
{
	struct pmuctr_kernel_set *set;

	while (action == MODULE_STATE_GOING && (set = find_owned(module))) {
		pr_warn("closing a set that the module %s has left open\n",
			((struct module *)module)->name);
		pmuctr_kernel_close(set);
	}
	return NOTIFY_OK;
}
#else
#define on_module NULL
#endif

static struct notifier_block module_notifier = { .notifier_call = on_module };

int __init pmuctr_sets_init(void)
{
	int error = register_module_notifier(&module_notifier);

	/* Whoever sees this finds the rest of the module ready. */
	smp_store_release(&started, !error);
	return error;
}

/* Each client holds a reference to this module, so no set is left. */
void pmuctr_sets_exit(void)
{
	WRITE_ONCE(started, false);
	unregister_module_notifier(&module_notifier);
}
