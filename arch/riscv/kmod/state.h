/* SPDX-License-Identifier: GPL-2.0 */
/* The back end's part of a CPU's state; see cpu.h. */
#ifndef PMUCTR_STATE_H
#define PMUCTR_STATE_H

#include <linux/types.h>

struct pmuctr_arch_counter {
	u64 flip; /* as in &struct pmuctr_origin */
	s64 next; /* while it is unwritten */
};

/* Sets of counters. */
struct pmuctr_arch_cpu {
	u64 configured; /* the firmware has given them to us */
	u64 started; /* the firmware has them running */
	u64 stale; /* their controls have yet to reach the firmware */
	u64 unwritten; /* their values have; includes the stale ones */
	u64 found_running; /* dedicated ones, which must run again after us */
	unsigned long opened; /* the bits that we have added to scounteren */
};

#endif
