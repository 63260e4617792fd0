/* SPDX-License-Identifier: BSD-3-Clause */
/* The event sets of one run: one for each CPU or attached thread. */
#ifndef TOOLS_STAT_COUNTERS_H
#define TOOLS_STAT_COUNTERS_H

#include "pmuctr/stat/report.h"

struct source {
	int set;
	int row; /* unless rows are threads */
	double since; /* when the counts that are yet to be collected began */
	/* At the last collection: of the set, or for --per-thread of each task. */
	struct reading *previous;
	unsigned int previous_count;
};

struct counters {
	const struct request *request;
	const struct plan *plan;
	int pass;
	struct source *sources;
	int source_count;
	struct gauge *gauges; /* the sets of other components */
	int gauge_count;
	struct sde_handover *handover; /* or NULL */
	int handover_file;
	bool childless; /* there was no room to follow what the threads start */
};

/* Given the first three fields. @child is counted from its next exec. */
void start_counters(struct counters *counters, int child);
void stop_counters(struct counters *counters);

/* Forgets what has been counted so far. The first collection needs this. */
void discard_counts(struct counters *counters);

/*
 * Begins a run of @report, with what was counted since the last call of either.
 * Many sets take a while to read, so each has counted for a time of its own:
 * returns the longest, in seconds.
 */
double collect_counts(struct counters *counters, struct report *report);

/* From ambient.c: the same for other components. @report may be NULL. */
void start_gauges(struct counters *counters);
void stop_gauges(struct counters *counters);
void take_gauges(struct counters *counters, struct report *report);

/*
 * From handover.c, for software-defined events. The processes that start
 * between the first two calls find the handover in their environment.
 */
void offer_handover(struct counters *counters);
void close_handover(struct counters *counters);
void take_handover(const struct counters *counters, struct report *report);

/* For collect.c's readings. */
void forget_readings(struct source *source);

#endif
