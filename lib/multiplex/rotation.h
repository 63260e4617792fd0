/* SPDX-License-Identifier: BSD-3-Clause */
/* A set's groups taking turns in one context, and snapshots of that. */
#pragma once

#include "multiplex/ledger.h"
#include "multiplex/multiplex.h"
#include "multiplex/rotator.h"

struct pc_rotation {
	struct pc_rotor rotor;
	/* These stay as they are from start to stop. */
	struct pc_multiplex_job job;
	struct pc_grouping grouping;

	/*
	 * The rotator's thread changes these while @sequence is odd. It takes no
	 * lock of the set, so no reader can hold up a turn.
	 */
	uint32_t sequence;
	const struct pc_group *group; /* NULL unless the set runs */
	struct pc_ledger *ledger;
	int failure; /* the negative errno that ended the turns early, or 0 */

	/* The rotator's own. */
	bool awaits_exec;
	uint64_t age;
	uint64_t random;
	uint64_t group_ran[PC_SET_MAX_EVENTS];
};

/* With the set locked. Before its first start, a rotation has only a ledger. */
int pc_rotation_start(struct pc_rotation *rotation,
		      const struct pc_multiplex_job *job);
int pc_rotation_stop(struct pc_rotation *rotation);
void pc_rotation_destroy(struct pc_rotation *rotation);

/* All turns up to one moment. */
struct pc_snapshot {
	const struct pc_rotation *rotation;
	uint32_t sequence;
	struct pc_turn turn;
	struct pmuctr_counts summary;
	struct pc_mark mark;
};

/*
 * Take a snapshot, ask for the marks, and start again if it is then stale.
 * Async-signal-safe. Each mark lasts until the next is asked for.
 */
int pc_snapshot_take(struct pc_snapshot *snapshot,
		     const struct pc_rotation *rotation);
const struct pc_mark *pc_snapshot_mark(struct pc_snapshot *snapshot, int index);
bool pc_snapshot_is_stale(const struct pc_snapshot *snapshot);
