// SPDX-License-Identifier: BSD-3-Clause
#include "multiplex/ledger.h"

#include <pmuctr.h>
#include <stdlib.h>
#include <string.h>

#include "multiplex/scale.h"

/* With the sequence's loads and stores, these order a reader's retry. */
#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

static size_t ledger_size(const struct pc_set *set)
{
	return sizeof(struct pc_ledger) +
	       set->event_count * sizeof(struct pc_account);
}

struct pc_ledger *pc_ledger_create(const struct pc_set *set)
{
	return calloc(1, ledger_size(set));
}

void pc_ledger_clear(struct pc_ledger *ledger, const struct pc_set *set)
{
	memset(ledger, 0, ledger_size(set));
}

void pc_ledger_summary(const struct pc_ledger *ledger,
		       const struct pc_turn *turn, struct pmuctr_counts *sum)
{
	const struct pmuctr_counts *counts = &turn->counts;

	sum->status = LOAD(ledger->status) | counts->status;
	for (int i = 0; i < PMUCTR_MAX_KINDS; i++)
		sum->time[i] = LOAD(ledger->time[i]) + counts->time[i];
	for (int i = 0; i < PMUCTR_SOFTWARE_COUNTS; i++)
		sum->software[i] =
			LOAD(ledger->software[i]) + counts->software[i];
}

void pc_ledger_account(const struct pc_ledger *ledger, const struct pc_set *set,
		       const struct pc_turn *turn, int index,
		       struct pc_account *account)
{
	const struct pc_account *past = &ledger->accounts[index];
	const struct pc_set_event *event = &set->events[index];
	const struct pc_group *group = turn->group;
	int term_count = event->event->term_count;

	account->ran = LOAD(past->ran);
	for (int i = 0; i < term_count; i++)
		account->counts[i] = LOAD(past->counts[i]);
	if (!group || !group->counts[index])
		return;
	for (int i = 0; i < PMUCTR_MAX_KINDS; i++)
		account->ran += turn->counts.time[i];
	for (int i = 0; i < term_count; i++)
		account->counts[i] +=
			turn->counts.value[group->place[event->slots[i]]];
}

void pc_ledger_enter(struct pc_ledger *ledger, const struct pc_set *set,
		     const struct pc_turn *turn)
{
	struct pmuctr_counts sum;

	pc_ledger_summary(ledger, turn, &sum);
	STORE(ledger->status,
	      sum.status & (PMUCTR_STATUS_REVOKED | PMUCTR_STATUS_MISSED |
			    PMUCTR_STATUS_GUEST));
	for (int i = 0; i < PMUCTR_MAX_KINDS; i++)
		STORE(ledger->time[i], sum.time[i]);
	for (int i = 0; i < PMUCTR_SOFTWARE_COUNTS; i++)
		STORE(ledger->software[i], sum.software[i]);

	for (int i = 0; i < set->event_count; i++) {
		struct pc_account account;

		if (!turn->group->counts[i])
			continue;
		pc_ledger_account(ledger, set, turn, i, &account);
		STORE(ledger->accounts[i].ran, account.ran);
		for (int j = 0; j < set->events[i].event->term_count; j++)
			STORE(ledger->accounts[i].counts[j], account.counts[j]);
	}
}

long long pc_estimate(const struct pc_event *event, const struct pc_mark *then,
		      const struct pc_mark *now)
{
	uint64_t software[PC_SOFTWARE_SOURCES];
	uint64_t counts[PC_MAX_TERMS];

	if (pc_never_counted(then, now))
		return PMUCTR_NOT_COUNTED;
	for (int i = 0; i < event->term_count; i++) {
		const struct pc_tally from = {
			then->account.counts[i], then->account.ran,
			then->software[PC_SOFTWARE_TIME]
		};
		const struct pc_tally to = { now->account.counts[i],
					     now->account.ran,
					     now->software[PC_SOFTWARE_TIME] };

		if (event->plain)
			return pc_scale(&from, &to);
		counts[i] = pc_scale(&from, &to);
	}
	for (int i = 0; i < PC_SOFTWARE_SOURCES; i++)
		software[i] = now->software[i] - then->software[i];
	return pc_event_value(event, counts, NULL, software);
}
