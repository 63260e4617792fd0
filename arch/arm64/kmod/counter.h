/* SPDX-License-Identifier: GPL-2.0 */
/* Starting, stopping and reading one counter of Arm's PMUv3; see pmu.h. */
#ifndef PMUCTR_COUNTER_H
#define PMUCTR_COUNTER_H

#include <asm/barrier.h>
#include <asm/sysreg.h>

#include "cpu.h"
#include "vcpu.h"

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

/*
 * With PMCR_EL0.LP clear an event counter overflows at bit 32 even where it has
 * 64 bits. The cycle counter need not offer that, so its sign is extended.
 */
static __always_inline void
pmuctr_counter_start(const struct pmuctr_hw_event *event, s32 start)
{
	u64 value = event->counter < PMUCTR_FIXED ? (u64)(u32)start :
						    (u64)start;
	u64 control = event->control;

#define SET_UP(type, count)                  \
	do {                                 \
		write_sysreg(control, type); \
		write_sysreg(value, count);  \
	} while (0)
	ON_COUNTER(event->counter, SET_UP);
	/* The counter must not run under its old type. */
	isb();
	write_sysreg(event->enable, pmcntenset_el0);
}

static __always_inline s32
pmuctr_counter_stop(const struct pmuctr_hw_event *event)
{
	s32 value;

	write_sysreg(event->enable, pmcntenclr_el0);
	/* It must have stopped before we read and clear it. */
	isb();
#define TAKE_COUNT(type, count)             \
	do {                                \
		value = read_sysreg(count); \
		write_sysreg(0, count);     \
	} while (0)
	ON_COUNTER(event->counter, TAKE_COUNT);
	if (unlikely(value >= 0))
		write_sysreg(event->enable, pmovsclr_el0);
	return value;
}

static inline s32 pmuctr_counter_read(const struct pmuctr_hw_event *event)
{
	s32 value;

	isb();
#define READ_COUNT(type, count) (value = read_sysreg(count))
	ON_COUNTER(event->counter, READ_COUNT);
	return value;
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
