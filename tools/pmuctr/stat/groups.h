/* SPDX-License-Identifier: BSD-3-Clause */
/* The metric groups that have been read, and their formulas for each core. */
#ifndef TOOLS_STAT_GROUPS_H
#define TOOLS_STAT_GROUPS_H

#include "api/commands.h"
#include "pmuctr/stat/cores.h"

struct group {
	struct pc_metric_group *source;
	bool automatic;
	bool wanted; /* one of its metrics was asked for */
	struct group *next;
	/* For the whole processor, then for each of hybrid_cores(). */
	struct pc_metric *metrics[1 + PMUCTR_MAX_KINDS];
};

/* Reads a built-in group or a file, once. Dies if it cannot. */
struct group *require_group(const char *name);

/* Those that are read and the automatic ones: files first, in their order. */
struct group *all_groups(void);

/* Its formulas on @core, or on all cores if that is NULL. */
const struct pc_metric *metrics_of(const struct group *group,
				   const struct core *core);

/* Walks NULL, for the whole processor, and then each core of a hybrid. */
#define for_each_scope(core)                                            \
	for (const struct core *(core) = NULL; !(core) || (core)->name; \
	     (core) = (core) ? (core) + 1 : hybrid_cores())

#endif
