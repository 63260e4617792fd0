/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_PROGRAM_H
#define PMUCTR_PROGRAM_H

#include "pmu.h"

struct pmuctr_account;
struct pmuctr_schedule;

struct pmuctr_setting {
	struct pmuctr_hw_event hw;
	u8 kinds;
	u8 unblocked_kinds; /* the same, but none while it gives way */
	u8 index; /* among the events of its group */
	/* These three are set only with a period. */
	bool in_user : 1;
	bool in_kernel : 1;
	bool shows_kernel : 1; /* its overflows may tell addresses there */
	u64 period;
	/* No PMU has both second registers and a filter for guests. */
	union {
		u64 second_value;
		u64 guest_filter; /* what its control has gained, in a guest */
	};
};

/* It has no counter, so all that deals with counters passes over it. */
static inline bool pmuctr_is_clock(const struct pmuctr_setting *setting)
{
	return !setting->kinds;
}

/* How a slot uses the counters. */
struct pmuctr_manner {
	u64 claim; /* the counters of all its groups */
	bool tethered; /* they stop when it does: kernel mode, periods, secrets */
	bool periods;
	bool clocks : 1;
	bool secret : 1; /* the threads that it watches must not see its counts */
	bool records; /* its overflows are samples, and no signals */
	bool gives_way;
	bool mirrored; /* the kernel reads it inline; see kernel/mirror.c */
	bool demanding; /* it has periods, a mirror or second registers */
	bool unusual; /* it is tethered or demanding, or its groups take turns */
};

/* A configuration that has been copied in, checked and encoded. */
struct pmuctr_program {
	u32 flags; /* PMUCTR_CONFIG_* */
	u64 counters;
	unsigned int event_count;
	int signal;
	u8 whole_kinds; /* where no event rests */
	bool kernel;
	bool clocks;
	bool readable; /* from the page */
	bool untried; /* see trial.c */
	struct pmuctr_schedule *schedule; /* NULL without a rota */
	struct pmuctr_setting *settings; /* the schedule's, or the next */
	struct pmuctr_setting own_settings[PMUCTR_MAX_EVENTS];
};

/* For a clock. A counter has the hardware's filter, and its interrupt has skid. */
static inline bool pmuctr_has_mode(const struct pmuctr_setting *setting,
				   bool user)
{
	return user ? setting->in_user : setting->in_kernel;
}

static inline u64 pmuctr_counters_of(const struct pmuctr_hw_event *hw)
{
	return (hw->pair ? 3ULL : 1ULL) << hw->counter |
	       (u64)hw->second << PMUCTR_SECOND;
}

/* Whether or not it succeeds, the caller frees any schedule. */
int pmuctr_program_build(struct pmuctr_program *program,
			 const struct pmuctr_config *config,
			 struct pmuctr_account *account);
/* For a zeroed @program, and events without periods in the kernel's memory. */
int pmuctr_program_of_kernel(struct pmuctr_program *program,
			     const struct pmuctr_event *events,
			     unsigned int count);
void pmuctr_schedule_free(struct pmuctr_schedule *schedule,
			  struct pmuctr_account *account);

#endif
