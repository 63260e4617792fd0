/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a survey; <linux/pmuctr_survey.h> says what one does. */
#ifndef PMUCTR_KERNEL_SURVEY_H
#define PMUCTR_KERNEL_SURVEY_H

#include <linux/irqflags.h>
#include <asm/local.h>

#include "kernel/set.h"

#define SURVEY_EVENTS PMUCTR_SURVEY_MAX_EVENTS

/* A task, a softirq, an interrupt, one chained to that, an NMI, and a spare. */
#define STRAND_LEVELS 6
#define BERTH_BITS 9
#define BERTHS_IN_BUCKET 8

/* The first rows serve the calibration, and hold events in place of values. */
enum {
	ROW_EMPTY,
	ROW_OUTER,
	ROW_PROBE,
	FIRST_ROW,
	ROWS = FIRST_ROW + PMUCTR_SURVEY_MAX_REGIONS
};

/*
 * A task, or one call of a handler. While it has an execution open, its own
 * counts are the CPU's plus the offsets; and the offsets alone while it waits.
 */
struct pmuctr_strand {
	u64 token; /* new whenever the first execution opens */
	u32 open;
	u32 interruptions;
	/* Of the probed call that returned last, unless one has begun since. */
	const struct pt_regs *return_frame;
	u64 offset[SURVEY_EVENTS];
};

struct pmuctr_row {
	local_t begun;
	struct pmuctr_survey_sums undisturbed;
	struct pmuctr_survey_sums disturbed;
};

/* One CPU's part. Touched only there, with interrupts off, until it has left. */
struct pmuctr_station {
	struct pmuctr_survey *survey;
	const struct pmuctr_kernel_set *set;
	unsigned int event_count;
	bool busy; /* an NMI or a probe must keep its hands off */
	bool calibrated;
	unsigned int depth; /* of handlers */
	struct pmuctr_strand strands[STRAND_LEVELS];
	/* Each with interrupts on and off: of a region, and what its outer sees. */
	u64 cost[2][SURVEY_EVENTS];
	u64 outer_cost[2][SURVEY_EVENTS];
	struct pmuctr_row rows[ROWS];
};

struct pmuctr_name {
	u32 hash; /* of a region's; 0 while the place is free */
	bool ready;
	char text[PMUCTR_SURVEY_NAME_SIZE];
	u64 missed; /* by a function's probe */
};

struct pmuctr_survey {
	unsigned long number; /* never 0, and never used again */
	struct pmuctr_kernel_set *set; /* NULL once it has stopped */
	struct pmuctr_survey_start request; /* with the results of a refusal */
	struct pmuctr_function *functions;
	/* Off while probes are put in and taken out, as that calls functions. */
	bool probing;
	/* What a probed call adds to the execution round it. */
	u64 probe_outer_cost[SURVEY_EVENTS];
	/* What a call lacks if it returns through the probe of its callee. */
	u64 shared_return[SURVEY_EVENTS];
	atomic_t status;
	atomic_t name_count;
	struct pmuctr_name names[PMUCTR_SURVEY_MAX_REGIONS];
	/* Where the strands of tasks wait while those are switched out. */
	struct task_struct *berth_of[1 << BERTH_BITS][BERTHS_IN_BUCKET];
	struct pmuctr_strand berths[1 << BERTH_BITS][BERTHS_IN_BUCKET];
	struct pmuctr_station *stations[]; /* by CPU number */
};

/* NULL unless the CPU takes part in a survey. Only that CPU changes it. */
DECLARE_PER_CPU(struct pmuctr_station *, pmuctr_station);

static __always_inline struct pmuctr_strand *
pmuctr_running_strand(struct pmuctr_station *station)
{
	return &station->strands[min(station->depth, STRAND_LEVELS - 1U)];
}

static __always_inline void pmuctr_station_enter(struct pmuctr_station *station)
{
	WRITE_ONCE(station->busy, true);
	barrier();
}

static __always_inline void pmuctr_station_leave(struct pmuctr_station *station)
{
	barrier();
	WRITE_ONCE(station->busy, false);
}

/* Fails if the counters are not running. */
static __always_inline bool
pmuctr_station_read(const struct pmuctr_station *station, u64 *counts)
{
	return !__pmuctr_kernel_read(station->set, counts,
				     station->event_count);
}

/* region.c: from the counts of the events to the values that were asked for. */
void pmuctr_survey_weigh(const struct pmuctr_survey *survey, const u64 *counts,
			 s64 *values);
/* For a function's probes: NULL at its entry, and the registers at its return. */
void pmuctr_note_return_frame(const struct pt_regs *frame);

/* strand.c: the probes of interrupts and switches. These patch the kernel. */
int pmuctr_strand_hooks_on(void);
void pmuctr_strand_hooks_off(void);

/* calibrate.c: in a thread that is bound to the station's CPU. */
bool pmuctr_calibrate(struct pmuctr_station *station);
/*
 * Makes @call in a region of ROW_OUTER, on any CPU, and gives the least counts
 * that this leaves in @row. Fails if that CPU takes no part, or is never quiet.
 */
bool pmuctr_measure_call(void (*call)(void), unsigned int row, u64 *cost);

/* function.c: the probes of the survey's first names. */
#ifdef CONFIG_KRETPROBES
int pmuctr_functions_on(struct pmuctr_survey *survey);
void pmuctr_functions_off(struct pmuctr_survey *survey);
#else
static inline int pmuctr_functions_on(struct pmuctr_survey *survey)
{
	return -ENXIO;
}

static inline void pmuctr_functions_off(struct pmuctr_survey *survey)
{
}
#endif

/* survey.c. The start takes @survey if it succeeds. */
int pmuctr_survey_start(struct pmuctr_session *session,
			struct pmuctr_survey *survey,
			struct pmuctr_placement *placement);
int pmuctr_survey_stop(struct pmuctr_session *session,
		       struct pmuctr_survey_stop *results);
int pmuctr_survey_read(struct pmuctr_session *session,
		       struct pmuctr_survey_read *request);
void pmuctr_survey_free(struct pmuctr_survey *survey);

#endif
