// SPDX-License-Identifier: GPL-2.0
/*
 * Moving slots on and off the hardware: at a switch, in the PMU's interrupt, and
 * for a caller who visits one. Only this file starts and stops counters.
 */
#include <linux/smp.h>

#include "counter.h"
#include "load.h"
#include "overflow.h"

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

static void restart(struct pmuctr_slot *slot, struct pmuctr_tally *event,
		    struct pt_regs *regs)
{
	if (slot->page)
		withdraw(slot);
	stop_event(event);
	start_event(slot, event, regs);
	publish(slot);
}

/* The sign tells an overflow: perf's NMI handler may have taken the flag. */
static int serve_list(struct pmuctr_slot *slot, struct pt_regs *regs)
{
	struct pmuctr_tally *event;
	int served = 0;

	for (; slot; slot = slot->next_loaded) {
		for_each_tally(event, slot) {
			if (!pmuctr_is_running(slot, event) ||
			    pmuctr_counter_read(&event->setting.hw) < 0)
				continue;
			restart(slot, event, regs);
			served++;
		}
	}
	return served;
}

static int serve(struct pmuctr_cpu *cpu, struct pt_regs *regs)
{
	const struct pmuctr_kind *kind = pmuctr_this_kind();
	u64 began = get_cycles();
	int served;

	if (!cpu->ready || !kind->counters)
		return 0;
	/* First, so that an overflow behind our back interrupts again. */
	pmuctr_pmu.acknowledge(kind);
	served =
		serve_list(cpu->loaded, regs) + serve_list(cpu->resident, regs);
	cpu->spent += get_cycles() - began;
	return served;
}

void pmuctr_serve_deferred(struct pmuctr_cpu *cpu)
{
	do {
		pmuctr_cpu_enter(cpu);
		WRITE_ONCE(cpu->deferred, false);
		serve(cpu, NULL);
		barrier();
		WRITE_ONCE(cpu->busy, false);
	} while (READ_ONCE(cpu->deferred));
}

/* In the PMU's interrupt, an NMI on x86. Returns how many overflows it had. */
int pmuctr_interrupt(struct pt_regs *regs)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);

	if (!READ_ONCE(cpu->busy))
		return serve(cpu, regs);
	WRITE_ONCE(cpu->deferred, true);
	return 1;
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
	if (slot->state != PMUCTR_SLOT_COUNTING)
		return;

	/* From now on the counts are partial, which only an ioctl can tell. */
	if (!(slot->readable_kinds & kind & READ_ONCE(pmuctr_readable_kinds)))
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
		time = pmuctr_time_loaded(slot);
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
		if (slot->user_access)
			pmuctr_user_access(true);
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
	cpu->access_pending = cpu->ready && pmuctr_user_access_is_guests();
	if (cpu->ready && !cpu->access_pending)
		pmuctr_user_access(slot);
}

static void change_here(struct pmuctr_cpu *cpu, struct visit *visit)
{
	struct pmuctr_slot *slot = visit->slot;
	struct pmuctr_slot **list = slot->task ? &cpu->loaded : &cpu->resident;
	bool loaded = slot->loaded_on != PMUCTR_NOWHERE;
	bool had_access = loaded && slot->user_access;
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

	if (slot->target != current && slot->target != cpu)
		visit->chase = !wanted && wants_loading(slot);
	else if (cpu->ready && wants_loading(slot))
		load(cpu, slot, list, 0);

	loaded = slot->loaded_on != PMUCTR_NOWHERE;
	if (had_access != (loaded && slot->user_access))
		pmuctr_user_access_restore();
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

void pmuctr_slot_change(struct pmuctr_slot *slot, pmuctr_slot_fn fn,
			void *argument)
{
	struct visit visit = { slot, fn, argument, true };

	visit_slot(&visit);
}

void pmuctr_slot_look(struct pmuctr_slot *slot, pmuctr_slot_fn fn,
		      void *argument)
{
	struct visit visit = { slot, fn, argument, false };

	visit_slot(&visit);
}
