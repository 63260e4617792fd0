// SPDX-License-Identifier: GPL-2.0
/*
 * Which slots count on a CPU, and who may see what they leave in the counters.
 * Slots are loaded first and started afterwards, as both depend on all of them.
 */
#include "clock.h"
#include "compat/sched.h"
#include "inspect.h"
#include "kernel/kernel.h"
#include "load.h"
#include "run.h"

static noinline void load_seconds(struct pmuctr_slot *slot)
{
	struct pmuctr_tally *event;

	for_each_tally(event, slot) {
		const struct pmuctr_setting *setting = &event->setting;

		if (!setting->hw.second || !pmuctr_is_running(slot, event) ||
		    pmuctr_pmu.load_second(__ffs(setting->hw.second),
					   setting->second_value))
			continue;
		/* Only an ioctl can tell the reader so. */
		slot->status |= PMUCTR_STATUS_REVOKED;
		slot->readable_kinds = 0;
		if (slot->page)
			pmuctr_page_withdraw(slot);
	}
}

u64 pmuctr_unusual_start(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	u64 ours = slot->manner.claim & ~slot->blocked;

	if (slot->schedule)
		pmuctr_turns_resume(cpu, slot);
	if (!slot->task)
		pmuctr_add_task_faults(slot->software, current, -1);
	if (slot->manner.tethered && ours & cpu->running)
		pmuctr_counters_stop(cpu, ours & cpu->running);
	if (!slot->manner.demanding)
		return 0;
	if (ours >> PMUCTR_SECOND)
		load_seconds(slot);
	if (slot->manner.mirrored)
		pmuctr_mirror_start(cpu, slot);
	if (!slot->manner.periods)
		return 0;
	if (slot->manner.clocks)
		pmuctr_clocks_resume(cpu, slot);
	/* Such a slot has no rota, so all of those counters start. */
	cpu->with_period |= ours;
	return ours;
}

void pmuctr_unusual_stop(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	struct pmuctr_tally *event;

	if (slot->manner.tethered && slot->counters)
		pmuctr_counters_stop(cpu, slot->counters);
	if (slot->manner.mirrored)
		pmuctr_mirror_stop(cpu, slot);
	if (slot->manner.secret)
		cpu->viewer = 0;
	if (!slot->task)
		pmuctr_add_task_faults(slot->software, current, 1);
	if (!slot->manner.periods)
		return;
	for_each_tally(event, slot)
		if (pmuctr_is_running(slot, event) && event->setting.period &&
		    pmuctr_counter_read(cpu, event->setting.hw.counter) >= 0)
			pmuctr_overflow_missed(event->setting.hw.counter);
	/* Last, or an NMI in between would be nobody's. */
	barrier();
	cpu->with_period &= ~slot->manner.claim | slot->blocked;
}

static noinline void run(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot,
			 u64 runtime)
{
	pmuctr_slot_run(cpu, slot, slot->task ? runtime : 0);
}

static noinline void pause(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	pmuctr_slot_halt(cpu, slot, false);
}

void pmuctr_slot_restart(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	pause(cpu, slot);
	run(cpu, slot, 0);
	cpu->fresh = 0;
}

/* The page's offsets stay right: counts and starts move together. */
void pmuctr_slot_catch_up(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	u64 time = pmuctr_time_since_start(slot);
	struct pmuctr_tally *event;

	for_each_tally(event, slot)
		if (pmuctr_is_running(slot, event))
			pmuctr_event_catch_up(cpu, event);
	slot->started_at += time;
	if (slot->runtime_at_start)
		slot->runtime_at_start += time;
	pmuctr_slot_add_time(cpu, slot, time);
}

static __always_inline void load(struct pmuctr_slot *slot,
				 struct pmuctr_slot **list)
{
	WRITE_ONCE(slot->loaded_on, raw_smp_processor_id());
	slot->next_loaded = *list;
	*list = slot;
}

/* The caller has stopped the slot, and taken it off its list. */
static __always_inline void unload(struct pmuctr_slot *slot)
{
	/* Pairs with the acquire in try_visit(). */
	smp_store_release(&slot->loaded_on, PMUCTR_NOWHERE);
}

static struct pmuctr_slot **list_of(struct pmuctr_cpu *cpu,
				    const struct pmuctr_slot *slot)
{
	return slot->task ? &cpu->loaded : &cpu->resident;
}

void pmuctr_slot_load(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	load(slot, list_of(cpu, slot));
}

void pmuctr_slot_unload(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	struct pmuctr_slot **link = list_of(cpu, slot);

	while (*link != slot)
		link = &(*link)->next_loaded;
	*link = slot->next_loaded;
	unload(slot);
}

/* From a target's first @slot on. Returns the viewer that they name, or 0. */
static __always_inline u64 load_list(struct pmuctr_slot *slot,
				     struct pmuctr_slot **list)
{
	u64 viewer = 0;

	for (; slot; slot = pmuctr_next_slot(slot)) {
		raw_spin_lock(&slot->lock);
		if (pmuctr_wants_loading(slot))
			load(slot, list);
		viewer = slot->viewer ?: viewer;
		raw_spin_unlock(&slot->lock);
	}
	return viewer;
}

void pmuctr_slots_pause(struct pmuctr_cpu *cpu, bool all)
{
	struct pmuctr_slot *slot;

	for_each_slot_here(slot, cpu)
		if (slot->running_kind &&
		    (all || slot->task || slot->manner.gives_way))
			pause(cpu, slot);
}

void pmuctr_slots_unload_all(struct pmuctr_cpu *cpu)
{
	struct pmuctr_slot *slot;

	pmuctr_slots_pause(cpu, true);
	while ((slot = cpu->loaded ?: cpu->resident))
		pmuctr_slot_unload(cpu, slot);
	cpu->fresh = 0;
}

static bool waits_to_run(const struct pmuctr_slot *slot)
{
	return slot->state == PMUCTR_SLOT_COUNTING && !slot->running_kind;
}

/* Those that give way come last, and to each other in the order of the lists. */
static noinline void run_the_rest(struct pmuctr_cpu *cpu, u64 runtime)
{
	struct pmuctr_slot *slot;
	u64 taken = 0;

	for_each_slot_here(slot, cpu) {
		if (slot->manner.gives_way && !slot->running_kind)
			continue;
		if (waits_to_run(slot))
			run(cpu, slot, runtime);
		if (slot->running_kind)
			taken |= slot->manner.claim;
	}
	for_each_slot_here(slot, cpu) {
		if (!waits_to_run(slot))
			continue;
		if (slot->blocked != (taken & slot->manner.claim))
			pmuctr_turns_give_way(slot, taken & slot->manner.claim);
		taken |= slot->manner.claim;
		run(cpu, slot, runtime);
	}
}

static noinline void blank(struct pmuctr_cpu *cpu, u64 counters)
{
	unsigned int counter;
	u64 left;

	if (counters & cpu->running)
		pmuctr_counters_stop(cpu, counters & cpu->running);
	for_each_counter(counter, left, counters)
		pmuctr_counter_write(cpu, counter,
				     pmuctr_counter_blank(cpu, counter));
	if (PMUCTR_WRITES_WAIT)
		pmuctr_counters_settle(cpu, counters);
	cpu->soiled &= ~counters;
}

/* Before the task's slots start. A kernel thread adds nothing, and sees nothing. */
static __always_inline void admit(struct pmuctr_cpu *cpu,
				  const struct task_struct *task, u64 viewer)
{
	viewer = pmuctr_viewer(task, viewer);
	if (viewer && viewer != cpu->viewer)
		cpu->private = cpu->soiled & ~cpu->in_use;
	/* A task that exits has no mm, but may count its kernel mode. */
	if (viewer || task->mm || cpu->loaded)
		cpu->viewer = viewer;
}

/* After they have. */
static __always_inline void finish(struct pmuctr_cpu *cpu)
{
	u64 unused = cpu->private & cpu->soiled & ~cpu->in_use;

	if (unlikely(unused))
		blank(cpu, unused);
	cpu->private = 0;
	cpu->fresh = 0;
	cpu->attention = cpu->loaded || cpu->resident || cpu->viewer ||
			 cpu->access_pending ||
			 (pmuctr_any_mm_may_look() && cpu->soiled);
}

/* Has the CPU, with @task on it, anything to count or to hide? */
static noinline bool is_needed(struct pmuctr_cpu *cpu,
			       const struct task_struct *task)
{
	bool needed = pmuctr_mm_may_look(task);
	struct pmuctr_slot *slot;

	if (!pmuctr_leased())
		return false;
	for_each_slot_of(slot, task)
		needed |= pmuctr_wants_loading(slot);
	for_each_slot_of(slot, cpu)
		needed |= pmuctr_wants_loading(slot);
	return needed;
}

static noinline bool set_up(struct pmuctr_cpu *cpu)
{
	if (!pmuctr_cpu_set_up(cpu))
		return false;
	load_list(pmuctr_first_slot(cpu), &cpu->resident);
	return true;
}

static noinline bool set_up_for(struct pmuctr_cpu *cpu,
				struct task_struct *next)
{
	struct pmuctr_slot *slot;

	if (!TASKS_STAY_ON_A_DYING_CPU || cpu->available)
		return is_needed(cpu, next) && set_up(cpu);
	/* The task runs uncounted, and only an ioctl can tell it so. */
	for_each_slot_of(slot, next) {
		raw_spin_lock(&slot->lock);
		if (slot->state == PMUCTR_SLOT_COUNTING) {
			slot->status |= PMUCTR_STATUS_REVOKED;
			slot->readable_kinds = 0;
		}
		raw_spin_unlock(&slot->lock);
	}
	return false;
}

bool pmuctr_slots_set_up(struct pmuctr_cpu *cpu)
{
	if (!cpu->ready && set_up(cpu))
		load_list(pmuctr_first_slot(current), &cpu->loaded);
	return cpu->ready;
}

static u64 viewer_by_slots(const struct pmuctr_cpu *cpu)
{
	const struct pmuctr_slot *slot = cpu->loaded;

	while (slot && !slot->viewer)
		slot = slot->next_loaded;
	return slot ? slot->viewer : 0;
}

void pmuctr_user_access_restore(void)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	bool ours = cpu->ready || cpu->access_pending;

	cpu->access = viewer_by_slots(cpu);
	cpu->access_pending = ours && pmuctr_user_access_is_guests();
	cpu->attention = (cpu->ready && cpu->attention) || cpu->access_pending;
	if (ours && !cpu->access_pending)
		pmuctr_user_access(cpu->access);
}

void pmuctr_slots_resume(struct pmuctr_cpu *cpu)
{
	u64 viewer;

	if (unlikely(!cpu->ready) &&
	    !(is_needed(cpu, current) && pmuctr_slots_set_up(cpu)))
		return;
	viewer = viewer_by_slots(cpu);
	admit(cpu, current, viewer);
	run_the_rest(cpu, 0);
	if (cpu->access != !!viewer)
		pmuctr_user_access_restore();
	finish(cpu);
}

void pmuctr_slots_reload(void)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);

	pmuctr_cpu_enter(cpu);
	pmuctr_slots_pause(cpu, true);
	pmuctr_slots_resume(cpu);
	pmuctr_cpu_leave(cpu);
}

/* The CPU's own slots count on through a switch, unless they are in its way. */
static noinline void make_way(struct pmuctr_cpu *cpu, bool task_was_counted)
{
	struct pmuctr_slot *slot;

	for (slot = cpu->resident; slot; slot = slot->next_loaded)
		if (slot->running_kind &&
		    (cpu->provisional || (slot->manner.gives_way &&
					  (task_was_counted || cpu->loaded))))
			pause(cpu, slot);
}

static __always_inline void switch_out(struct pmuctr_cpu *cpu)
{
	struct pmuctr_slot *slot;

	while ((slot = cpu->loaded)) {
		cpu->loaded = slot->next_loaded;
		if (likely(slot->running_kind))
			pmuctr_slot_halt(cpu, slot, true);
		unload(slot);
	}
}

static __always_inline void switch_access(struct pmuctr_cpu *cpu, bool open)
{
	if (PMUCTR_ACCESS_BY_THREAD && cpu->access != open) {
		cpu->access = open;
		pmuctr_user_access(open);
	}
}

void pmuctr_switch_to_bystander(struct pmuctr_cpu *cpu,
				struct task_struct *next)
{
	pmuctr_cpu_enter(cpu);
	switch_out(cpu);
	switch_access(cpu, false);
	if (next->mm)
		cpu->viewer = 0;
	cpu->fresh = 0;
	cpu->attention = cpu->viewer || cpu->access_pending;
	pmuctr_cpu_leave(cpu);
}

/* Has a slot that gives way any neighbour to give way to, or had it last time? */
static __always_inline bool may_wait(const struct pmuctr_cpu *cpu,
				     const struct pmuctr_slot *slot)
{
	return slot->blocked || cpu->resident || cpu->loaded->next_loaded;
}

void pmuctr_slots_switch(struct pmuctr_cpu *cpu, struct task_struct *next,
			 struct pmuctr_slot *first)
{
	struct pmuctr_slot *slot, *previous = cpu->loaded;
	bool more = false;
	u64 viewer;

	pmuctr_cpu_enter(cpu);
	if (unlikely(!cpu->ready) && !set_up_for(cpu, next))
		goto leave;

	switch_out(cpu);
	viewer = load_list(first, &cpu->loaded);
	if (PMUCTR_KERNEL_ZEROES)
		cpu->provisional = pmuctr_switch_will_zero(cpu, next);
	if (unlikely(cpu->resident)) {
		make_way(cpu, previous);
		more = true;
	}
	admit(cpu, next, viewer);
	if (PMUCTR_KERNEL_ZEROES && unlikely(cpu->provisional))
		cpu->private = U64_MAX;

	for (slot = cpu->loaded; slot; slot = slot->next_loaded) {
		if (unlikely(slot->manner.gives_way) && may_wait(cpu, slot))
			more = true;
		else if (likely(slot->state == PMUCTR_SLOT_COUNTING))
			pmuctr_slot_run(cpu, slot, next->se.sum_exec_runtime);
	}
	if (unlikely(more))
		run_the_rest(cpu, next->se.sum_exec_runtime);
	switch_access(cpu, viewer);
	finish(cpu);
leave:
	pmuctr_cpu_leave(cpu);
	if (unlikely(pmuctr_mm_may_peek(next)))
		pmuctr_guard_secrets(cpu);
	/* Last, as a slot that halts takes the faults of the current task. */
	if (unlikely(more))
		pmuctr_software_switch(cpu, next);
}
