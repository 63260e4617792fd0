// SPDX-License-Identifier: GPL-2.0
/*
 * Playing a rota. Each CPU has one timer, for the turns and the clocks of
 * whichever slots run there. It is not cancelled when they leave, and then finds
 * nothing to do.
 */
#include "clock.h"
#include "compat/hrtimer.h"
#include "kvm.h"
#include "load.h"
#include "sample.h"

#define NEVER (U64_MAX / 2)
/* The timer rests for this many times as long as its interrupt took. */
#define REST_FACTOR 3
#define SHORTEST_REST_NS (PMUCTR_SHORTEST_TURN_NS / 2)
/* Any more lateness is no cost of the interrupt's, but a pause before it. */
#define LONGEST_ENTRY_NS (NSEC_PER_MSEC / REST_FACTOR)
/* In 128ths, either way. */
#define MOST_STRETCH 8

static u32 draw_below(u32 limit)
{
	return reciprocal_scale(hash_64(get_cycles(), 32), limit);
}

/* Where a group's time is in the ledger. Its counts follow. */
static unsigned int place_of(const struct pmuctr_schedule *schedule,
			     unsigned int group)
{
	return schedule->first[group] + group;
}

static unsigned int size_of(const struct pmuctr_schedule *schedule,
			    unsigned int group)
{
	return schedule->first[group + 1] - schedule->first[group];
}

void pmuctr_turns_note_wait(struct pmuctr_slot *slot, u64 time)
{
	struct pmuctr_tally *event;

	if (slot->manner.records) {
		pmuctr_sample_note_wait(slot, time);
		return;
	}
	for_each_tally(event, slot) {
		if (pmuctr_is_waiting(slot, event)) {
			event->waited += time;
			slot->status |= PMUCTR_STATUS_WAITED;
		}
	}
}

void pmuctr_turns_enter(struct pmuctr_slot *slot)
{
	struct pmuctr_schedule *schedule = slot->schedule;
	u64 *entry =
		&schedule->ledger[place_of(schedule, slot->progress.group)];
	struct pmuctr_tally *event;

	raw_spin_lock(&schedule->lock);
	*entry += slot->ran - slot->progress.entered;
	slot->progress.entered = slot->ran;
	for_each_tally(event, slot) {
		*++entry += event->count - event->entered;
		event->entered = event->count;
		entry[schedule->length] += event->waited;
		event->waited = 0;
	}
	raw_spin_unlock(&schedule->lock);
}

void pmuctr_ledger_copy(struct pmuctr_schedule *schedule, u64 *copy,
			unsigned int length)
{
	unsigned int group;

	for (group = 0; group < schedule->rota.group_count; group++) {
		unsigned int i = place_of(schedule, group);
		unsigned int end = i + 1 + size_of(schedule, group);

		raw_spin_lock_irq(&schedule->lock);
		for (; i < min(end, length); i++) {
			unsigned int wait = schedule->length + i;

			copy[i] = schedule->ledger[i];
			if (wait < length)
				copy[wait] = schedule->ledger[wait];
		}
		raw_spin_unlock_irq(&schedule->lock);
	}
}

static bool shows_ledger(const struct pmuctr_slot *slot)
{
	return slot->page && slot->schedule->length <= PMUCTR_PAGE_LEDGER;
}

/* A slot with a page is its context's only one, so this needs no lock. */
static void show_ledger(struct pmuctr_slot *slot)
{
	unsigned int i = place_of(slot->schedule, slot->progress.group);
	unsigned int end = i + 1 + slot->event_count;

	for (; i < end; i++)
		slot->page->ledger[i] = slot->schedule->ledger[i];
}

static u64 mean_length(const struct pmuctr_slot *slot)
{
	const struct pmuctr_rota *rota = &slot->schedule->rota;
	u64 interval = slot->ran - slot->progress.paced_at;

	return clamp_t(u64,
		       min(div_u64(slot->ran, rota->run_divisor),
			   div_u64(interval, rota->interval_divisor)),
		       rota->shortest_ns, rota->longest_ns);
}

void pmuctr_turns_give_way(struct pmuctr_slot *slot, u64 counters)
{
	struct pmuctr_tally *event;

	slot->blocked = counters;
	for_each_tally(event, slot) {
		struct pmuctr_setting *setting = &event->setting;
		bool waits = pmuctr_counters_of(&setting->hw) & counters;

		setting->unblocked_kinds = waits ? 0 : setting->kinds;
	}
}

static void take_turn(struct pmuctr_slot *slot, unsigned int number)
{
	const struct pmuctr_schedule *schedule = slot->schedule;
	struct pmuctr_turn turn = schedule->turns[number];
	struct pmuctr_progress *progress = &slot->progress;
	u64 length = mean_length(slot) * turn.weight / PMUCTR_MEAN_WEIGHT;

	progress->turn = number;
	progress->group = turn.group;
	progress->turn_ends =
		slot->ran + length * (128 + progress->stretch) / 128;
	if (schedule->rota.group_count == 1)
		progress->turn_ends = NEVER;
	pmuctr_slot_take_events(
		slot, &schedule->settings[schedule->first[turn.group]],
		size_of(schedule, turn.group));
	if (slot->blocked)
		pmuctr_turns_give_way(slot, slot->blocked);
	if (slot->in_guest)
		pmuctr_filter_guest(slot);
	if (slot->page) {
		slot->page->group = turn.group;
		slot->page->turn_began = slot->ran;
	}
}

void pmuctr_turns_begin(struct pmuctr_slot *slot, unsigned int turn)
{
	slot->progress = (struct pmuctr_progress){};
	if (shows_ledger(slot))
		memset(slot->page->ledger, 0,
		       slot->schedule->length * sizeof(u64));
	take_turn(slot, turn);
}

/* Or many short children would all be seen by the same group. */
void pmuctr_turns_begin_anywhere(struct pmuctr_slot *slot)
{
	pmuctr_turns_begin(slot, draw_below(slot->schedule->rota.turn_count));
}

void pmuctr_turn_timer_set(struct pmuctr_cpu *cpu, u64 now, u64 delay)
{
	if (now + delay >= cpu->turn_due)
		return;
	cpu->turn_due = now + delay;
	hrtimer_start(&cpu->turn_timer, ns_to_ktime(delay),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

static void end_turn_after(struct pmuctr_cpu *cpu, u64 now, u64 delay)
{
	pmuctr_turn_timer_set(cpu, now, max_t(u64, delay, SHORTEST_REST_NS));
}

/*
 * Nothing counts while a group is set up. That takes the longer the more events
 * change, and microseconds where firmware or a hypervisor does it, so it is the
 * task's time but no group's.
 */
static void change_turn(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	u64 setup;

	pmuctr_slot_restart(cpu, slot);
	setup = pmuctr_time_since_start(slot);
	slot->started_at += setup;
	slot->time[cpu->kind] += setup;
	slot->ran += setup;
	slot->progress.entered += setup;
	if (slot->progress.turn_ends != NEVER)
		slot->progress.turn_ends += setup;
	if (slot->page)
		slot->page->turn_began += setup;
}

void pmuctr_turns_pace(struct pmuctr_slot *slot, void *argument)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct pmuctr_progress *progress = &slot->progress;
	const struct pmuctr_rota *rota = &slot->schedule->rota;
	u64 since = slot->running_kind ? pmuctr_time_since_start(slot) : 0;
	u64 ran = slot->ran + since;
	const u32 *flags = argument;

	if (rota->group_count == 1)
		return;
	if (!progress->held)
		progress->left = max_t(s64, progress->turn_ends - ran, 0);
	progress->held = *flags & PMUCTR_PACE_HOLD;
	progress->paced_at = ran;
	/* Hardly any short turn is longer than this, so those stay whole. */
	progress->left = min(progress->left, 2ULL * rota->shortest_ns);
	progress->turn_ends = progress->held ? NEVER : ran + progress->left;
	if (!slot->running_kind || progress->held)
		return;
	/* The timer would never find an interval that is shorter than its delay. */
	if (progress->left <= PMUCTR_TIMER_SLACK_NS)
		change_turn(cpu, slot);
	else
		end_turn_after(cpu, slot->started_at + since, progress->left);
}

/*
 * Each pass is stretched by chance. If all were equally long, a program whose
 * period divides that length would show each group the same phases for ever.
 */
static void take_next_turn(struct pmuctr_slot *slot)
{
	unsigned int next = slot->progress.turn + 1;

	if (next == slot->schedule->rota.turn_count) {
		next = 0;
		slot->progress.stretch =
			(int)draw_below(2 * MOST_STRETCH + 1) - MOST_STRETCH;
	}
	take_turn(slot, next);
}

void pmuctr_turns_resume(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	struct pmuctr_progress *progress = &slot->progress;

	if (slot->ran + PMUCTR_TIMER_SLACK_NS >= progress->turn_ends) {
		pmuctr_turns_enter(slot);
		if (shows_ledger(slot))
			show_ledger(slot);
		take_next_turn(slot);
	}
	if (progress->turn_ends != NEVER)
		end_turn_after(cpu, slot->started_at,
			       progress->turn_ends - slot->ran);
}

/* By pmuctr_clock(), for a slot whose counters run. */
static u64 end_of_turn(const struct pmuctr_slot *slot)
{
	if (!slot->schedule || !slot->running_kind ||
	    slot->progress.turn_ends == NEVER)
		return U64_MAX;
	return slot->started_at +
	       max_t(s64, slot->progress.turn_ends - slot->ran, 0);
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	u64 began = pmuctr_clock(), next = U64_MAX, now, took, rest;
	u64 entry = clamp_t(s64, began - cpu->turn_due, 0, LONGEST_ENTRY_NS);
	u64 soon = began + PMUCTR_TIMER_SLACK_NS;
	struct pmuctr_slot *slot;
	bool worked = false;

	/* The timer is set once, below, when the cost of all this is known. */
	cpu->turn_due = 0;
	pmuctr_cpu_enter(cpu);
	for_each_slot_here(slot, cpu) {
		if (end_of_turn(slot) <= soon) {
			change_turn(cpu, slot);
			worked = true;
		} else if (pmuctr_clocks_due(slot) <= soon) {
			pmuctr_clocks_tick(slot);
			worked = true;
		}
		next = min3(next, end_of_turn(slot), pmuctr_clocks_due(slot));
	}
	pmuctr_cpu_leave(cpu);
	cpu->turn_due = U64_MAX;

	now = pmuctr_clock();
	took = entry + max_t(s64, now - began, 0);
	/* One that was set for an earlier slice must not put off what is due. */
	rest = worked ? max_t(u64, REST_FACTOR * took, SHORTEST_REST_NS) : 0;
	if (next != U64_MAX)
		pmuctr_turn_timer_set(cpu, now, max_t(s64, next - now, rest));
	return HRTIMER_NORESTART;
}

void pmuctr_turn_timer_init(struct pmuctr_cpu *cpu)
{
	hrtimer_setup(&cpu->turn_timer, on_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	cpu->turn_due = U64_MAX;
}
