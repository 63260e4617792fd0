/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RISC-V's counters at a switch; see pmu.h. Each write is a trap into the
 * firmware, so events and values are only noted, and go there together when the
 * counters are next run.
 */
#ifndef PMUCTR_COUNTER_H
#define PMUCTR_COUNTER_H

#include "by_thread.h"
#include "firmware.h"
#include "no_put.h"

#define PMUCTR_WRITES_WAIT true
#define PMUCTR_COUNTERS_FLIP true

static __always_inline u64 pmuctr_counter_flip(const struct pmuctr_cpu *cpu,
					       unsigned int counter)
{
	return cpu->counter[counter].arch.flip;
}

static __always_inline s64 pmuctr_counter_blank(const struct pmuctr_cpu *cpu,
						unsigned int counter)
{
	return -pmuctr_counter_flip(cpu, counter);
}

/* The firmware gives a counter its value only in starting it. */
static __always_inline void
pmuctr_counter_write(struct pmuctr_cpu *cpu, unsigned int counter, s64 value)
{
	cpu->counter[counter].arch.next = value;
	cpu->arch.unwritten |= BIT_ULL(counter);
	cpu->running &= ~BIT_ULL(counter);
}

/* The SBI does not say what becomes of the value. */
static __always_inline void
pmuctr_counter_set(struct pmuctr_cpu *cpu, const struct pmuctr_hw_event *event)
{
	cpu->counter[event->counter].control = event->control;
	cpu->arch.stale |= BIT_ULL(event->counter);
	pmuctr_counter_write(cpu, event->counter,
			     pmuctr_counter_blank(cpu, event->counter));
}

static __always_inline void pmuctr_counters_run(struct pmuctr_cpu *cpu,
						u64 counters)
{
	u64 unwritten = counters & cpu->arch.unwritten;

	cpu->running |= counters;
	if (unwritten)
		riscv_write_and_start(cpu, unwritten);
	riscv_start(cpu, counters & ~unwritten);
}

static __always_inline void pmuctr_counters_stop(struct pmuctr_cpu *cpu,
						 u64 counters)
{
	cpu->running &= ~counters;
	riscv_stop(cpu, counters);
}

#define READ_CASE(n)                               \
	case n:                                    \
		value = csr_read(CSR_CYCLE + (n)); \
		break

/* The register's number is part of the instruction. */
static __always_inline u64 riscv_read(unsigned int index)
{
	u64 value;

	/* clang-format off */
	switch (index) {
	READ_CASE(2); READ_CASE(3); READ_CASE(4); READ_CASE(5);
	READ_CASE(6); READ_CASE(7); READ_CASE(8); READ_CASE(9);
	READ_CASE(10); READ_CASE(11); READ_CASE(12); READ_CASE(13);
	READ_CASE(14); READ_CASE(15); READ_CASE(16); READ_CASE(17);
	READ_CASE(18); READ_CASE(19); READ_CASE(20); READ_CASE(21);
	READ_CASE(22); READ_CASE(23); READ_CASE(24); READ_CASE(25);
	READ_CASE(26); READ_CASE(27); READ_CASE(28); READ_CASE(29);
	READ_CASE(30); READ_CASE(31);
	default:
		value = csr_read(CSR_CYCLE);
	}
	/* clang-format on */
	return value;
}

static __always_inline s64 pmuctr_counter_read(const struct pmuctr_cpu *cpu,
					       unsigned int counter)
{
	u64 flip = pmuctr_counter_flip(cpu, counter);

	return (riscv_read(riscv_index(counter)) ^ flip) - flip;
}

/*
 * A narrow counter is set back in the first quarter of its range, so one of 40
 * bits needs no interrupt. A wide one must have its interrupt behind it.
 */
static __always_inline bool
pmuctr_counter_has_room(const struct pmuctr_cpu *cpu, unsigned int counter,
			s64 value)
{
	s64 blank = pmuctr_counter_blank(cpu, counter);

	if (cpu->arch.unwritten & BIT_ULL(counter))
		return false;
	return blank ? value < blank / 2 : value >= 0;
}

/* The interrupt is one for all counters, so it must come, if for nothing. */
static inline void pmuctr_overflow_missed(unsigned int counter)
{
}

/*
 * Opens only our own counters: the others hold what perf_event left there. If
 * the kernel has cycle or instret open for everyone, they stay so.
 */
static __always_inline void pmuctr_user_access(bool open)
{
	struct pmuctr_arch_cpu *ours = &this_cpu_ptr(&pmuctr_cpus)->arch;
	unsigned long bits = riscv_bits(ours->configured);

	if (open) {
		ours->opened |= bits & ~csr_read_set(CSR_SCOUNTEREN, bits);
	} else {
		csr_clear(CSR_SCOUNTEREN, ours->opened);
		ours->opened = 0;
	}
}

#endif
