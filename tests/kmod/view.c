// SPDX-License-Identifier: GPL-2.0
#include "view.h"

#include <inttypes.h>
#include <stdio.h>

#include "pmu.h"
#include "workloads.h"

/* A blank counter holds a multiple of this, and no test counts so far. */
#define BLANK_UNIT (1ULL << 30)
#define SECRET_CALLS 100

void look_at_counters(struct view *view)
{
	*view = (struct view){};
	for (int counter = 0; counter < PMUCTR_MAX_COUNTERS; counter++) {
		uint64_t value;

		if (!(common_counters() >> counter & 1) ||
		    !try_read_counter(counter, &value))
			continue;
		view->readable |= 1ULL << counter;
		view->events[counter] = value % BLANK_UNIT;
	}
}

bool has_access(const struct view *view)
{
	/* RISC-V opens only the counters that the module has set. */
	if (pmu_info()->vendor == PMUCTR_VENDOR_RISCV)
		return view->readable & 1;
	return view->readable == common_counters();
}

bool shows_at_most(const struct view *view, uint64_t own)
{
	bool blank = true;

	for (int counter = 0; counter < PMUCTR_MAX_COUNTERS; counter++) {
		if (view->events[counter] <= (counter ? 0 : own))
			continue;
		fprintf(stderr, "# counter %d shows %" PRIu64 " events\n",
			counter, view->events[counter]);
		blank = false;
	}
	return blank;
}

void count_secrets(struct context *context, uint64_t counters, __u16 modes)
{
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
	int count = 0;

	for (int counter = 0; counter < PMUCTR_MAX_COUNTERS; counter++) {
		if (!((counters & common_counters()) >> counter & 1))
			continue;
		events[count] = counter < PMUCTR_FIXED ?
					usual_event(counter) :
					dedicated_event(counter);
		events[count++].flags = modes;
	}
	configure(context, events, count);
}

void make_secrets(void)
{
	workload_spin(SECRET_PASSES);
	workload_syscall(SECRET_CALLS);
}
