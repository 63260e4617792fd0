/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of Arm's PMUv3 at a switch; see pmu.h. */
#ifndef PMUCTR_COUNTER_H
#define PMUCTR_COUNTER_H

#include <asm/barrier.h>
#include <asm/sysreg.h>

#include "by_thread.h"
#include "vcpu.h"

#define PMUCTR_WRITES_WAIT false
#define PMUCTR_COUNTERS_FLIP true

#define CYCLES_INDEX 31
/* In every control, since a type may be 0. It never reaches the register. */
#define CONTROL_KNOWN BIT_ULL(63)

/* Reads only: PMUSERENR_EL0.EN would let user mode write everything. */
#define USER_READ_CYCLES BIT(2)
#define USER_READ_EVENTS BIT(3)

#define ON_CASE(n, ACT)                                     \
	case n:                                             \
		ACT(pmevtyper##n##_el0, pmevcntr##n##_el0); \
		break

/*
 * ACT(type register, count register). Each is reached by its own name, as user
 * mode can write PMSELR_EL0, and selecting would take an isb.
 */
/* clang-format off */
#define ON_COUNTER(counter, ACT)				\
	do {							\
		switch (counter) {				\
		ON_CASE(0, ACT); ON_CASE(1, ACT);	\
		ON_CASE(2, ACT); ON_CASE(3, ACT);	\
		ON_CASE(4, ACT); ON_CASE(5, ACT);	\
		ON_CASE(6, ACT); ON_CASE(7, ACT);	\
		ON_CASE(8, ACT); ON_CASE(9, ACT);	\
		ON_CASE(10, ACT); ON_CASE(11, ACT);	\
		ON_CASE(12, ACT); ON_CASE(13, ACT);	\
		ON_CASE(14, ACT); ON_CASE(15, ACT);	\
		ON_CASE(16, ACT); ON_CASE(17, ACT);	\
		ON_CASE(18, ACT); ON_CASE(19, ACT);	\
		ON_CASE(20, ACT); ON_CASE(21, ACT);	\
		ON_CASE(22, ACT); ON_CASE(23, ACT);	\
		ON_CASE(24, ACT); ON_CASE(25, ACT);	\
		ON_CASE(26, ACT); ON_CASE(27, ACT);	\
		ON_CASE(28, ACT); ON_CASE(29, ACT);	\
		ON_CASE(30, ACT);	\
		default:					\
			ACT(pmccfiltr_el0, pmccntr_el0);	\
		}						\
	} while (0)
/* clang-format on */

/* As the bits of PMCNTENSET_EL0 and its kin. */
static __always_inline u64 pmuv3_bits(u64 counters)
{
	return (counters & GENMASK_ULL(CYCLES_INDEX - 1, 0)) |
	       (counters >> PMUCTR_FIXED) << CYCLES_INDEX;
}

/* A counter that runs counts user mode only, as it will: it need not stop. */
static __always_inline void
pmuctr_counter_set(struct pmuctr_cpu *cpu, const struct pmuctr_hw_event *event)
{
	u64 control = event->control & ~CONTROL_KNOWN;

#define WRITE_TYPE(type, ...) write_sysreg(control, type)
	ON_COUNTER(event->counter, WRITE_TYPE);
	cpu->counter[event->counter].control = event->control;
}

static __always_inline void pmuctr_counters_run(struct pmuctr_cpu *cpu,
						u64 counters)
{
	cpu->running |= counters;
	/* None must run under its old type, or from its old value. */
	isb();
	write_sysreg(pmuv3_bits(counters), pmcntenset_el0);
}

static __always_inline void pmuctr_counters_stop(struct pmuctr_cpu *cpu,
						 u64 counters)
{
	cpu->running &= ~counters;
	write_sysreg(pmuv3_bits(counters), pmcntenclr_el0);
	/* They must have stopped before we read or write them. */
	isb();
}

/* Before PMUv3p5 an event counter has 32 bits. The cycle counter has 64. */
static __always_inline u64 pmuctr_counter_flip(const struct pmuctr_cpu *cpu,
					       unsigned int counter)
{
	return cpu->counter[counter].arch.flip;
}

/* Taking the exception has synchronised whatever user mode counted. */
static __always_inline s64 pmuctr_counter_read(const struct pmuctr_cpu *cpu,
					       unsigned int counter)
{
	u64 value, flip = pmuctr_counter_flip(cpu, counter);

#define READ_COUNT(type, count) (value = read_sysreg(count))
	ON_COUNTER(counter, READ_COUNT);
	return (value ^ flip) - flip;
}

static __always_inline void
pmuctr_counter_write(struct pmuctr_cpu *cpu, unsigned int counter, s64 start)
{
	u64 value = start & (2 * pmuctr_counter_flip(cpu, counter) - 1);

#define WRITE_COUNT(type, count) write_sysreg(value, count)
	ON_COUNTER(counter, WRITE_COUNT);
}

static __always_inline s64 pmuctr_counter_blank(const struct pmuctr_cpu *cpu,
						unsigned int counter)
{
	return -pmuctr_counter_flip(cpu, counter);
}

/* A narrow counter must have its interrupt before it, a wide one behind it. */
static __always_inline bool
pmuctr_counter_has_room(const struct pmuctr_cpu *cpu, unsigned int counter,
			s64 value)
{
	return (value < 0) == !!pmuctr_counter_flip(cpu, counter);
}

/* Or the interrupt, which is a level, would come for nothing. */
static inline void pmuctr_overflow_missed(unsigned int counter)
{
	write_sysreg(pmuv3_bits(BIT_ULL(counter)), pmovsclr_el0);
}

/* The return to user mode synchronises this. */
static __always_inline void pmuctr_user_access(bool open)
{
	write_sysreg(open ? USER_READ_CYCLES | USER_READ_EVENTS : 0,
		     pmuserenr_el0);
}

/* The task has a vCPU to put, or has put it and is still in KVM_RUN. */
static __always_inline bool pmuctr_put_is_near(const struct pmuctr_cpu *cpu,
					       const struct task_struct *task)
{
	return pmuctr_has_vcpu(task) ||
	       (IS_ENABLED(CONFIG_KVM) && cpu->access_pending);
}

static inline void pmuctr_follow_put(struct task_struct *task)
{
	if (pmuctr_has_vcpu(task))
		pmuctr_restore_after_put(task);
	else
		pmuctr_user_access_restore();
}

#endif
