/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_PROGRAM_H
#define PMUCTR_PROGRAM_H

#include "pmu.h"

struct pmuctr_setting {
	struct pmuctr_hw_event hw;
	u64 period;
	u8 kinds;
	u8 index; /* among the events */
};

/* A configuration that has been copied in, checked and encoded. */
struct pmuctr_program {
	u64 counters; /* used or spare */
	unsigned int event_count;
	int signal;
	u8 whole_kinds; /* where no event rests */
	bool kernel;
	bool on_exec;
	bool user_read;
	bool everywhere; /* every kind has the counters */
	struct pmuctr_setting events[PMUCTR_MAX_EVENTS];
};

static inline u64 pmuctr_counters_of(const struct pmuctr_hw_event *hw)
{
	return (hw->pair ? 3ULL : 1ULL) << hw->counter;
}

int pmuctr_program_build(struct pmuctr_program *program,
			 const struct pmuctr_config *config);

#endif
