/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_CPU_H
#define PMUCTR_CPU_H

#include <linux/percpu.h>

#include "pmu.h"

struct pmuctr_slot;

/* Touched only by its own CPU, with interrupts off. */
struct pmuctr_cpu {
	struct pmuctr_slot *loaded; /* the slots of the running task */
	struct pmuctr_slot *resident; /* the slots that count this CPU */
	bool ready; /* the PMU is ours and set up */
	bool busy; /* an NMI must keep its hands off */
	bool deferred; /* one did, and left its work to us */
	bool described;
	bool access_pending; /* user access must be written after KVM's put */
	u8 kind;

	/* The interrupt budget. */
	u8 slow_windows; /* in a row */
	u32 overflows;
	u64 window_start;
	u64 spent;
	u64 alarm_raised_at;
};

DECLARE_PER_CPU(struct pmuctr_cpu, pmuctr_cpus);

/* Where pages may be read: nowhere, once a guest has taken some CPU's PMU. */
extern u8 pmuctr_readable_kinds;
extern struct pmuctr_kind pmuctr_kinds[PMUCTR_MAX_KINDS];

static inline const struct pmuctr_kind *pmuctr_this_kind(void)
{
	return &pmuctr_kinds[this_cpu_ptr(&pmuctr_cpus)->kind];
}

unsigned int pmuctr_kind_count(void);
int pmuctr_kind_of(unsigned int cpu);

int pmuctr_cpus_init(void);
void pmuctr_cpus_exit(void);

/* At the beginning and the end of a lease, with hotplug held off. */
void pmuctr_cpus_start(void);
void pmuctr_cpus_stop(void);
bool pmuctr_leased(void);

/* For the calling CPU, with interrupts off. Both are idempotent. */
void pmuctr_cpu_start(void *unused);
void pmuctr_cpu_stop(void *unused);

void pmuctr_serve_deferred(struct pmuctr_cpu *cpu);

/* These bracket all use of the counters and of the loaded slots. */
static inline void pmuctr_cpu_enter(struct pmuctr_cpu *cpu)
{
	WRITE_ONCE(cpu->busy, true);
	barrier();
}

static inline void pmuctr_cpu_leave(struct pmuctr_cpu *cpu)
{
	barrier();
	WRITE_ONCE(cpu->busy, false);
	if (unlikely(READ_ONCE(cpu->deferred)))
		pmuctr_serve_deferred(cpu);
}

#endif
