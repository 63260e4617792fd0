/* SPDX-License-Identifier: BSD-3-Clause */
/* The module's side of a recording: its rings, and the contexts that fill them. */
#ifndef TOOLS_RECORD_RINGS_H
#define TOOLS_RECORD_RINGS_H

#include <linux/perf_event.h>
#include <linux/pmuctr_ring.h>

#include "pmuctr/record/choice.h"

struct rings {
	int device;
	struct pmuctr_recording recording;
	struct pmuctr_ring **pages;
	int count;
};

void open_rings(const struct record_request *request, struct rings *rings);

/* Gives @take each record that has come, one ring after the other. */
void drain_rings(const struct rings *rings,
		 void (*take)(const struct perf_event_header *record,
			      void *data),
		 void *data);

/* The sums of all rings' counts. */
struct pmuctr_ring add_up_rings(const struct rings *rings);

struct targets {
	const struct record_request *request;
	struct choice_of_events *choice;
	struct pc_context *contexts;
	int count;
};

/*
 * From targets.c. Given the first two fields, it starts the sampling; of @child,
 * at its next exec. It may change the default event for the clock.
 */
void start_targets(struct targets *targets, int child);

/* Returns the PMUCTR_STATUS_* that any of them has. */
uint32_t stop_targets(struct targets *targets);

#endif
