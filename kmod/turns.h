/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_TURNS_H
#define PMUCTR_TURNS_H

#include <linux/spinlock.h>

#include "program.h"

/* The timer's clock and ours may disagree by this much in one turn. */
#define PMUCTR_TIMER_SLACK_NS 2000

struct pmuctr_slot;

/* A rota that has been checked, and its ledger. A context's slots share it. */
struct pmuctr_schedule {
	struct pmuctr_rota rota;
	unsigned int charge; /* to the user's account */
	unsigned int length; /* of each of the ledger's two arrays */
	raw_spinlock_t lock; /* of the ledger; nests inside a slot's */
	u64 *ledger;
	struct pmuctr_setting *settings;
	struct pmuctr_turn *turns;
	u16 first[PMUCTR_MAX_GROUPS + 1]; /* each group's first event */
};

/* How far a slot has played its schedule. The times are of its own run. */
struct pmuctr_progress {
	u64 turn_ends;
	u64 left; /* of the turn, while it is held */
	u64 entered; /* the ledger has the time up to here */
	u64 paced_at;
	u16 turn;
	u8 group;
	s8 stretch; /* of this pass through the turns, in 128ths */
	bool held;
};

/* In a change of a slot that has just been cleared, or at a child's birth. */
void pmuctr_turns_begin(struct pmuctr_slot *slot, unsigned int turn);
void pmuctr_turns_begin_anywhere(struct pmuctr_slot *slot);
/* A callback of a look; its argument is the u32 flags of &struct pmuctr_pace. */
void pmuctr_turns_pace(struct pmuctr_slot *slot, void *argument);

/* Just before the slot's counters start: takes the next turn if it is due. */
void pmuctr_turns_resume(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);
/* While the slot is halted: its events wait for @counters, and for no others. */
void pmuctr_turns_give_way(struct pmuctr_slot *slot, u64 counters);
void pmuctr_turns_note_wait(struct pmuctr_slot *slot, u64 time);
/* Enters in the ledger what the slot's tallies have gained. */
void pmuctr_turns_enter(struct pmuctr_slot *slot);

/* May sleep. Each group's part is of one moment. */
void pmuctr_ledger_copy(struct pmuctr_schedule *schedule, u64 *copy,
			unsigned int length);

void pmuctr_turn_timer_init(struct pmuctr_cpu *cpu);
/* On @cpu: has it fire @delay after @now, unless it is to do so sooner. */
void pmuctr_turn_timer_set(struct pmuctr_cpu *cpu, u64 now, u64 delay);

#endif
