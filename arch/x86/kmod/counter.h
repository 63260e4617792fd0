/* SPDX-License-Identifier: GPL-2.0 */
/* Intel's and AMD's counters at a switch; see pmu.h. */
#ifndef PMUCTR_COUNTER_H
#define PMUCTR_COUNTER_H

#include <linux/mm_types.h>

#include "cpu.h"
#include "no_put.h"
#include "x86.h"

#define PMUCTR_WRITES_WAIT false
#define PMUCTR_COUNTERS_FLIP false
#define PMUCTR_KERNEL_ZEROES true
#define PMUCTR_ACCESS_BY_THREAD false

#define RDPMC_FIXED BIT(30)

/* counter.c */
void pmuctr_counter_set(struct pmuctr_cpu *cpu,
			const struct pmuctr_hw_event *event);
void pmuctr_counters_run(struct pmuctr_cpu *cpu, u64 counters);
void pmuctr_counters_stop(struct pmuctr_cpu *cpu, u64 counters);
void x86_write_other_count(struct pmuctr_cpu *cpu, unsigned int counter,
			   s64 value);

static __always_inline s64 pmuctr_counter_read(const struct pmuctr_cpu *cpu,
					       unsigned int counter)
{
	if (unlikely(counter >= PMUCTR_FIXED))
		counter += RDPMC_FIXED - PMUCTR_FIXED;
	return (s64)(native_read_pmc(counter) << x86_layout.unused_bits) >>
	       x86_layout.unused_bits;
}

/*
 * The SDM wants a counter disabled for this, lest an increment race with the
 * write. One that counts only user mode makes none here.
 */
static __always_inline void
pmuctr_counter_write(struct pmuctr_cpu *cpu, unsigned int counter, s64 value)
{
	if (unlikely(counter >= PMUCTR_FIXED ||
		     cpu->counter[counter].control & CONTROL_PAIRED))
		x86_write_other_count(cpu, counter, value);
	else
		write_count(counter, value);
}

static __always_inline s64 pmuctr_counter_blank(const struct pmuctr_cpu *cpu,
						unsigned int counter)
{
	return x86_layout.blank;
}

static __always_inline bool
pmuctr_counter_has_room(const struct pmuctr_cpu *cpu, unsigned int counter,
			s64 value)
{
	return (u64)(value - x86_layout.blank) < x86_layout.room;
}

static __always_inline u64 pmuctr_counter_flip(const struct pmuctr_cpu *cpu,
					       unsigned int counter)
{
	return 0;
}

/* pmu.c */
void pmuctr_overflow_missed(unsigned int counter);

/* The right to rdpmc belongs to the address space; see rdpmc.c. */
static __always_inline bool x86_has_allowance(const struct mm_struct *mm)
{
	return atomic_read(&mm->context.perf_rdpmc_allowed);
}

static __always_inline bool pmuctr_mm_may_look(const struct task_struct *task)
{
	const struct mm_struct *mm = task->mm;

	return mm &&
	       (x86_has_allowance(mm) || mm == READ_ONCE(rdpmc_next_grantee));
}

/* From version 6, perf grants access during a lease, and in mid-slice. */
static __always_inline bool pmuctr_any_mm_may_look(void)
{
	return READ_ONCE(rdpmc_open_to_all) || x86_layout.needs_placeholder;
}

static __always_inline bool pmuctr_mm_may_peek(const struct task_struct *task)
{
	return x86_layout.needs_placeholder && task->mm &&
	       x86_has_allowance(task->mm) && !READ_ONCE(rdpmc_open_to_all);
}

/* Unlike its address, this number of an mm is never used again. */
static __always_inline u64 pmuctr_viewer(const struct task_struct *task,
					 u64 by_slots)
{
	if (pmuctr_mm_may_look(task) || (task->mm && pmuctr_any_mm_may_look()))
		return task->mm->context.ctx_id;
	return 0;
}

static __always_inline bool
pmuctr_switch_will_zero(const struct pmuctr_cpu *cpu,
			const struct task_struct *next)
{
	return unlikely(!__this_cpu_read(x86_cpus.flushed)) &&
	       rdpmc_expect_flush(next);
}

static inline void pmuctr_user_access(bool open)
{
}

#endif
