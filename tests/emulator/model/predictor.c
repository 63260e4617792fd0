// SPDX-License-Identifier: GPL-2.0
/*
 * The branch predictor. Each branch has its own history, so a random one does
 * not disturb the loop around it.
 */
#include "qemu/osdep.h"
#include "pmu/core.h"
#include "pmu/translate.h"

#define BRANCHES 4096
#define HISTORIES 16 /* of four outcomes */
#define RETURNS 32

struct record {
	target_ulong target;
	uint8_t history;
	/* From -1 to 2; taken if positive. */
	int8_t leaning[HISTORIES];
};

struct predictor {
	struct lru known;
	struct record records[BRANCHES];
	target_ulong returns[RETURNS];
	unsigned int depth;
};

void predictor_init(struct Core *core)
{
	core->predictor = g_new0(struct predictor, 1);
	lru_init(&core->predictor->known, BRANCHES, BRANCHES);
}

static struct record *record_of(struct predictor *predictor, uintptr_t place)
{
	struct way *known = lru_use(&predictor->known, place);
	struct way *way = known ?: lru_add(&predictor->known, place);
	struct record *record =
		&predictor->records[way - predictor->known.ways];

	if (!known)
		*record = (struct record){};
	return record;
}

static bool foresees_direction(struct record *record, bool taken)
{
	int8_t *leaning = &record->leaning[record->history];
	bool foreseen = (*leaning > 0) == taken;

	*leaning = taken ? MIN(*leaning + 1, 2) : MAX(*leaning - 1, -1);
	record->history = (record->history * 2 + taken) % HISTORIES;
	return foreseen;
}

void predictor_judge(struct Core *core, bool taken, target_ulong target)
{
	struct predictor *predictor = core->predictor;
	const struct branch *branch = &core->branch;
	struct record *record;

	if (branch->marks & MARK_RETURN) {
		if (predictor->returns[--predictor->depth % RETURNS] != target)
			note_incident(core, MISSED_RETURN);
		return;
	}
	if (branch->marks & MARK_CALL)
		predictor->returns[predictor->depth++ % RETURNS] = branch->next;

	record = record_of(predictor, branch->place);
	if (branch->marks & MARK_CONDITIONAL) {
		if (!foresees_direction(record, taken))
			note_incident(core,
				      taken ? MISSED_TAKEN : MISSED_NOT_TAKEN);
	} else if (record->target != target) {
		/* The decoder knows a direct target, long before it retires. */
		note_incident(core, branch->marks & MARK_DIRECT ?
					    RESTEER :
					    MISSED_INDIRECT);
		record->target = target;
	}
}
