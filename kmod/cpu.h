/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_CPU_H
#define PMUCTR_CPU_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>

#include "pmu.h"
#include "state.h"

struct pmuctr_slot;

/* No back end offers more than four dedicated counters. */
#define PMUCTR_COUNTER_LIMIT (PMUCTR_FIXED + 4)

struct pmuctr_counter {
	u64 control; /* what it is set to, running or not; 0 if unknown */
	s64 value; /* while it is fresh */
	struct pmuctr_arch_counter arch;
};

/* Touched only by its own CPU, with interrupts off. */
struct pmuctr_cpu {
	bool attention; /* a switch has work even if it is to an uncounted task */
	bool available; /* it is online and awake */
	bool ready; /* the PMU is ours and set up */
	bool busy; /* an NMI must keep its hands off */
	bool deferred; /* one did, and left its work to us */
	bool used; /* since the last inspection */
	bool provisional; /* counters start at 0, as the kernel may zero them */
	bool access; /* the running thread has user access by its slots */
	bool access_pending; /* that must be written after KVM's put */
	bool described;
	u8 kind;
	struct pmuctr_slot *loaded; /* the slots of the running task */
	struct pmuctr_slot *resident; /* the slots that count this CPU */

	/* Sets of counters. Those that count only user mode run on when unused. */
	u64 running;
	u64 in_use; /* by a slot */
	u64 with_period;
	u64 soiled; /* not blank */
	u64 private; /* soiled by others than the viewer, and not yet blanked */
	u64 fresh; /* read since the last user instruction */
	/* The only one whose events are in the soiled counters; or 0. */
	u64 viewer;

	struct hrtimer inspection;
	struct hrtimer turn_timer;
	u64 turn_due; /* by pmuctr_clock(); U64_MAX while the timer is off */

	/* The interrupt budget. */
	u8 slow_windows; /* in a row */
	u32 overflows;
	u64 window_start;
	u64 spent;
	u64 alarm_raised_at;

	struct pmuctr_arch_cpu arch;
	struct pmuctr_counter counter[PMUCTR_COUNTER_LIMIT];
};

DECLARE_PER_CPU(struct pmuctr_cpu, pmuctr_cpus);

/* Where pages may be read: nowhere, once the lease is spoilt. */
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
bool pmuctr_lease_is_spoilt(void);

/* After pmuctr_cpu_enter(), when the CPU is first needed. Says if it is ready. */
bool pmuctr_cpu_set_up(struct pmuctr_cpu *cpu);

/* For the calling CPU, with interrupts off. All are idempotent. */
void pmuctr_cpu_stop(void *unused);
void pmuctr_cpu_sleep(void *unused);
void pmuctr_cpu_wake(void *unused);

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
