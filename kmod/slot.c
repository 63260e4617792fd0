// SPDX-License-Identifier: GPL-2.0
/* Virtual counters: moving them on and off the hardware, and reaching them. */
#include <linux/math64.h>
#include <linux/sched/task.h>
#include <linux/smp.h>
#include <linux/timex.h>

#include "context.h"
#include "counter.h"
#include "family.h"
#include "overflow.h"
#include "slot.h"

#define TICK_SHIFT 32

struct hlist_head pmuctr_table[1 << PMUCTR_TABLE_BITS];
static DEFINE_RAW_SPINLOCK(table_lock);
static u64 tick_scale __read_mostly;

void pmuctr_slots_init(void)
{
	tick_scale =
		div64_u64((u64)NSEC_PER_SEC << TICK_SHIFT, pmuctr_pmu.tick_hz);
}

static u64 time_loaded(const struct pmuctr_slot *slot)
{
	s64 ticks = get_cycles() - slot->loaded_at;

	return ticks > 0 ? mul_u64_u64_shr(ticks, tick_scale, TICK_SHIFT) : 0;
}

static __always_inline void start_event(struct pmuctr_slot *slot,
					struct pmuctr_tally *event,
					struct pt_regs *regs)
{
	if (unlikely(event->setting.period))
		event->start = -pmuctr_overflow_interval(slot, event, regs);
	if (slot->page)
		slot->page->offset[event->setting.index] =
			event->count - event->start;
	pmuctr_counter_start(&event->setting.hw, event->start);
}

static __always_inline void stop_event(struct pmuctr_tally *event)
{
	u32 value = pmuctr_counter_stop(&event->setting.hw);

	event->count += value - (u32)event->start;
}

static __always_inline void publish(struct pmuctr_slot *slot)
{
	if (slot->readable_kinds & slot->running_kind && !slot->vforked)
		WRITE_ONCE(slot->page->sequence, slot->sequence + 1);
}

static __always_inline void withdraw(struct pmuctr_slot *slot)
{
	slot->sequence += 2;
	WRITE_ONCE(slot->page->sequence, slot->sequence);
}

void pmuctr_slot_restart(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			 struct pt_regs *regs)
{
	if (slot->page)
		withdraw(slot);
	stop_event(event);
	start_event(slot, event, regs);
	publish(slot);
}

static bool wants_loading(const struct pmuctr_slot *slot)
{
	/* A stopped thread may still be inside its read loop. */
	return slot->state == PMUCTR_SLOT_COUNTING || slot->user_access;
}

/* With the slot's lock held. */
static __always_inline void load(struct pmuctr_cpu *cpu,
				 struct pmuctr_slot *slot,
				 struct pmuctr_slot **list, u64 runtime)
{
	struct pmuctr_tally *event;
	u8 kind = BIT(cpu->kind);

	WRITE_ONCE(slot->loaded_on, raw_smp_processor_id());
	slot->next_loaded = *list;
	*list = slot;
	if (slot->user_access)
		pmuctr_user_access(true);
	if (slot->state != PMUCTR_SLOT_COUNTING)
		return;

	/* From now on the counts are partial, which only an ioctl can tell. */
	if (!(slot->readable_kinds & kind))
		slot->readable_kinds = 0;
	slot->running_kind = kind;
	slot->runtime_at_load = runtime;
	slot->loaded_at = get_cycles();
	publish(slot);
	for_each_tally(event, slot)
		if (event->setting.kinds & kind)
			start_event(slot, event, NULL);
}

/* The caller has taken the slot off its list. */
static __always_inline void unload(struct pmuctr_cpu *cpu,
				   struct pmuctr_slot *slot, bool switching)
{
	if (slot->running_kind) {
		struct pmuctr_tally *event;
		u64 time;

		for_each_tally(event, slot)
			if (pmuctr_is_running(slot, event))
				stop_event(event);

		/* The scheduler's clock also covers the switch itself. */
		time = time_loaded(slot);
		if (switching && slot->runtime_at_load)
			time = max(time, slot->task->se.sum_exec_runtime -
						 slot->runtime_at_load);
		slot->time[cpu->kind] += time;
		slot->running_kind = 0;
		if (slot->page)
			withdraw(slot);
	}
	/* Pairs with the acquire in try_visit(). */
	smp_store_release(&slot->loaded_on, PMUCTR_NOWHERE);
}

static __always_inline void
unload_list(struct pmuctr_cpu *cpu, struct pmuctr_slot **list, bool switching)
{
	struct pmuctr_slot *slot;

	while ((slot = *list)) {
		*list = slot->next_loaded;
		if (slot->user_access)
			pmuctr_user_access(false);
		unload(cpu, slot, switching);
	}
}

static __always_inline void load_list(struct pmuctr_cpu *cpu,
				      const void *target,
				      struct pmuctr_slot **list, u64 runtime)
{
	struct pmuctr_slot *slot;

	for_each_slot_of(slot, target) {
		raw_spin_lock(&slot->lock);
		if (wants_loading(slot))
			load(cpu, slot, list, runtime);
		raw_spin_unlock(&slot->lock);
	}
}

/* Under the runqueue lock: no wake-up, signal or allocation. */
void pmuctr_slots_switch(struct pmuctr_cpu *cpu, struct task_struct *next)
{
	if (unlikely(!cpu->ready))
		return;
	pmuctr_cpu_enter(cpu);
	unload_list(cpu, &cpu->loaded, true);
	load_list(cpu, next, &cpu->loaded, next->se.sum_exec_runtime);
	pmuctr_cpu_leave(cpu);
}

void pmuctr_slots_load_all(struct pmuctr_cpu *cpu)
{
	load_list(cpu, cpu, &cpu->resident, 0);
	load_list(cpu, current, &cpu->loaded, 0);
}

void pmuctr_slots_unload_all(struct pmuctr_cpu *cpu)
{
	unload_list(cpu, &cpu->loaded, false);
	unload_list(cpu, &cpu->resident, false);
}

struct visit {
	struct pmuctr_slot *slot;
	pmuctr_slot_fn *fn;
	void *argument;
	bool change;
	int elsewhere; /* the CPU that has the slot loaded, if we failed */
	bool chase; /* its target may be running without it */
};

void pmuctr_user_access_restore(void)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct pmuctr_slot *slot = cpu->loaded;

	/* A thread may have several slots that give it access. */
	while (slot && !slot->user_access)
		slot = slot->next_loaded;
	if (cpu->ready)
		pmuctr_user_access(slot);
}

static void change_here(struct pmuctr_cpu *cpu, struct visit *visit)
{
	struct pmuctr_slot *slot = visit->slot;
	struct pmuctr_slot **list = slot->task ? &cpu->loaded : &cpu->resident;
	bool loaded = slot->loaded_on != PMUCTR_NOWHERE;
	bool had_access = slot->user_access;
	bool wanted = wants_loading(slot);

	if (loaded) {
		struct pmuctr_slot **link = list;

		while (*link != slot)
			link = &(*link)->next_loaded;
		*link = slot->next_loaded;
		unload(cpu, slot, false);
	}

	if (visit->fn)
		visit->fn(slot, visit->argument);

	if (loaded && had_access && !slot->user_access)
		pmuctr_user_access_restore();
	if (!wants_loading(slot))
		return;
	if (slot->target != current && slot->target != cpu)
		visit->chase = !wanted;
	else if (cpu->ready)
		load(cpu, slot, list, 0);
}

static void try_visit(void *argument)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct visit *visit = argument;
	struct pmuctr_slot *slot = visit->slot;

	raw_spin_lock(&slot->lock);
	/* Pairs with the release in unload(), which does not take the lock. */
	visit->elsewhere = smp_load_acquire(&slot->loaded_on);
	if (visit->elsewhere == smp_processor_id())
		visit->elsewhere = PMUCTR_NOWHERE;
	if (visit->elsewhere == PMUCTR_NOWHERE) {
		pmuctr_cpu_enter(cpu);
		if (visit->change)
			change_here(cpu, visit);
		else
			visit->fn(slot, visit->argument);
		pmuctr_cpu_leave(cpu);
	}
	raw_spin_unlock(&slot->lock);
}

/*
 * If the task has left that CPU by the time we get there, its next switch will
 * load the slot: the barrier pairs with the one that __schedule() has between
 * the change of a task's CPU and the tracepoint.
 */
static void chase(struct pmuctr_slot *slot)
{
	struct visit visit = { .slot = slot, .change = true };

	smp_mb(); /* see above */
	smp_call_function_single(slot->task ? task_cpu(slot->task) : slot->home,
				 try_visit, &visit, true);
}

static void visit_slot(struct visit *visit)
{
	for (;;) {
		unsigned long flags;

		local_irq_save(flags);
		try_visit(visit);
		local_irq_restore(flags);
		if (likely(visit->elsewhere == PMUCTR_NOWHERE))
			break;
		smp_call_function_single(visit->elsewhere, try_visit, visit,
					 true);
		if (visit->elsewhere == PMUCTR_NOWHERE)
			break;
	}
	if (unlikely(visit->chase))
		chase(visit->slot);
}

void pmuctr_slot_change(struct pmuctr_slot *slot, pmuctr_slot_fn *fn,
			void *argument)
{
	struct visit visit = { slot, fn, argument, true };

	visit_slot(&visit);
}

void pmuctr_slot_look(struct pmuctr_slot *slot, pmuctr_slot_fn *fn,
		      void *argument)
{
	struct visit visit = { slot, fn, argument, false };

	visit_slot(&visit);
}

void pmuctr_slot_init(struct pmuctr_slot *slot, struct pmuctr_context *context,
		      struct task_struct *task, int cpu)
{
	raw_spin_lock_init(&slot->lock);
	slot->context = context;
	slot->loaded_on = PMUCTR_NOWHERE;
	slot->sequence = 1;
	slot->events_end = slot->events;
	if (task) {
		slot->task = get_task_struct(task);
		slot->pid = get_task_pid(task, PIDTYPE_PID);
		slot->target = task;
	} else {
		slot->home = cpu;
		slot->target = per_cpu_ptr(&pmuctr_cpus, cpu);
	}
}

void pmuctr_slot_put(struct pmuctr_slot *slot)
{
	put_pid(slot->pid);
	if (slot->task)
		put_task_struct(slot->task);
}

/* With the table's lock held. */
static bool has_room(const struct pmuctr_slot *slot)
{
	bool inherited = slot != &slot->context->root;
	struct pmuctr_slot *other;
	unsigned int count = 0;

	for_each_slot_of(other, slot->target) {
		/*
		 * Someone attached to a new task before its fork probe ran, and
		 * may have been given the counters that it inherits.
		 */
		if (inherited && other == &other->context->root)
			return false;
		count++;
	}
	return count < PMUCTR_SLOTS_PER_TARGET;
}

int pmuctr_slot_insert(struct pmuctr_slot *slot)
{
	unsigned long flags;
	bool room;

	raw_spin_lock_irqsave(&table_lock, flags);
	room = has_room(slot);
	if (room) {
		atomic_inc(&slot->context->live_slots);
		hlist_add_head_rcu(&slot->table_link,
				   pmuctr_bucket(slot->target));
	}
	raw_spin_unlock_irqrestore(&table_lock, flags);
	return room ? 0 : -EMLINK;
}

static __always_inline void
add_software(u64 *sums, const struct task_struct *task, long sign)
{
	if (!task)
		return;
	sums[PMUCTR_MINOR_FAULTS] += sign * READ_ONCE(task->min_flt);
	sums[PMUCTR_MAJOR_FAULTS] += sign * READ_ONCE(task->maj_flt);
	sums[PMUCTR_SWITCHES] +=
		sign * (READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw));
	sums[PMUCTR_MIGRATIONS] += sign * READ_ONCE(task->se.nr_migrations);
}

void pmuctr_slot_clear(struct pmuctr_slot *slot, unsigned int event_count)
{
	unsigned int i;

	slot->event_count = event_count;
	slot->events_end = &slot->events[event_count];
	slot->in_guest = false;
	slot->counted_guest = false;
	memset(slot->time, 0, sizeof(slot->time));
	memset(slot->software, 0, sizeof(slot->software));
	for (i = 0; i < event_count; i++) {
		struct pmuctr_tally *event = &slot->events[i];

		event->count = 0;
		event->next_overflow = event->setting.period;
		event->start = PMUCTR_REST;
	}
}

void pmuctr_slot_begin(struct pmuctr_slot *slot)
{
	add_software(slot->software, slot->task, -1);
	WRITE_ONCE(slot->state, PMUCTR_SLOT_COUNTING);
}

void pmuctr_slot_stop(struct pmuctr_slot *slot, void *unused)
{
	if (slot->state == PMUCTR_SLOT_COUNTING)
		add_software(slot->software, slot->task, 1);
	if (slot->state != PMUCTR_SLOT_ENDED)
		WRITE_ONCE(slot->state, PMUCTR_SLOT_STOPPED);
}

void pmuctr_slot_end(struct pmuctr_slot *slot, void *unused)
{
	struct pmuctr_context *context = slot->context;

	if (slot->state == PMUCTR_SLOT_ENDED)
		return;
	pmuctr_slot_stop(slot, NULL);
	slot->user_access = false;

	raw_spin_lock(&table_lock);
	hlist_del_rcu(&slot->table_link);
	raw_spin_unlock(&table_lock);

	/* Whoever sees this state also sees the children that the task had. */
	smp_store_release(&slot->state, PMUCTR_SLOT_ENDED);
	atomic_dec(&context->live_slots);
	if (slot != &context->root)
		pmuctr_family_child_ended(context->family, slot);
}

void pmuctr_slot_sum(struct pmuctr_slot *slot, void *argument)
{
	struct pmuctr_counts *counts = argument;
	struct pmuctr_tally *event;
	unsigned int i;

	for_each_tally(event, slot)
		if (pmuctr_is_running(slot, event))
			counts->value[event->setting.index] +=
				(u32)pmuctr_counter_read(&event->setting.hw) -
				(u32)event->start;
	for (i = 0; i < slot->event_count; i++)
		counts->value[i] += slot->events[i].count;

	if (slot->counted_guest)
		counts->status |= PMUCTR_STATUS_GUEST;

	for (i = 0; i < PMUCTR_MAX_KINDS; i++)
		counts->time[i] += slot->time[i];
	if (slot->running_kind)
		counts->time[__ffs(slot->running_kind)] += time_loaded(slot);

	for (i = 0; i < PMUCTR_SOFTWARE_COUNTS; i++)
		counts->software[i] += slot->software[i];
	if (slot->state == PMUCTR_SLOT_COUNTING)
		add_software(counts->software, slot->task, 1);
}
