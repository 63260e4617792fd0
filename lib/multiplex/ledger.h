/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The accounts of a rotating set: for each event, what its terms counted during
 * its turns and how long those were. Pure arithmetic; nothing here allocates
 * but pc_ledger_create().
 */
#pragma once

#include "multiplex/groups.h"

struct pc_account {
	uint64_t ran;
	uint64_t counts[PC_MAX_TERMS];
};

/* The turns that are over. Readers may race with the one writer, and retry. */
struct pc_ledger {
	uint32_t status;
	uint64_t time[PMUCTR_MAX_KINDS];
	uint64_t software[PMUCTR_SOFTWARE_COUNTS];
	struct pc_account accounts[];
};

/* The turn in progress, or the one to enter. @group may be NULL for none. */
struct pc_turn {
	const struct pc_group *group;
	struct pmuctr_counts counts;
};

/* Where an event's value counts from. All zero stands for the start. */
struct pc_mark {
	struct pc_account account;
	uint64_t software[PC_SOFTWARE_SOURCES];
};

/* An empty one, for free(); or NULL. */
struct pc_ledger *pc_ledger_create(const struct pc_set *set);
void pc_ledger_clear(struct pc_ledger *ledger, const struct pc_set *set);
void pc_ledger_enter(struct pc_ledger *ledger, const struct pc_set *set,
		     const struct pc_turn *turn);

/* The status, times and software counts of all turns, @turn included. */
void pc_ledger_summary(const struct pc_ledger *ledger,
		       const struct pc_turn *turn, struct pmuctr_counts *sum);

/* The same for the account of event @index. */
void pc_ledger_account(const struct pc_ledger *ledger, const struct pc_set *set,
		       const struct pc_turn *turn, int index,
		       struct pc_account *account);

/* Whether time has passed since @then, and the event has never had any. */
static inline bool pc_never_counted(const struct pc_mark *then,
				    const struct pc_mark *now)
{
	return !now->account.ran && now->software[PC_SOFTWARE_TIME] !=
					    then->software[PC_SOFTWARE_TIME];
}

/* The value of @event between two marks, or PMUCTR_NOT_COUNTED. */
long long pc_value_between(const struct pc_event *event,
			   const struct pc_mark *then,
			   const struct pc_mark *now);
