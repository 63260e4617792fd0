// SPDX-License-Identifier: GPL-2.0
/*
 * The calls that configure, start and stop counters (SBI specification,
 * "Performance Monitoring Unit Extension"), as few as will do.
 */
#include "counter.h"

#define ARMING_ATTEMPTS 3
#define TRIAL_PASSES 1000

static long stop(u64 counters, unsigned long flags)
{
	return riscv_pmu_call(SBI_EXT_PMU_COUNTER_STOP, 0, riscv_bits(counters),
			      flags, 0, 0)
		.error;
}

static void start(u64 counters, unsigned long flags, u64 value)
{
	if (riscv_pmu_call(SBI_EXT_PMU_COUNTER_START, 0, riscv_bits(counters),
			   flags, value, 0)
		    .error)
		pmuctr_lease_spoil();
}

/* Returns the index of the counter that the firmware chose, or its error. */
static long match(u64 counters, u64 control)
{
	u64 code = control & CONTROL_CODE & ~PMUCTR_SBI_EVENT;
	bool generic = control & PMUCTR_SBI_EVENT;
	unsigned long flags =
		(control & CONTROL_MINH ? SBI_PMU_CFG_FLAG_SET_MINH : 0) |
		(control & CONTROL_SINH ? SBI_PMU_CFG_FLAG_SET_SINH : 0) |
		(control & CONTROL_UINH ? SBI_PMU_CFG_FLAG_SET_UINH : 0) |
		(control & CONTROL_VSINH ? SBI_PMU_CFG_FLAG_SET_VSINH : 0) |
		(control & CONTROL_VUINH ? SBI_PMU_CFG_FLAG_SET_VUINH : 0);
	struct sbiret result = riscv_pmu_call(
		SBI_EXT_PMU_COUNTER_CFG_MATCH, 0, riscv_bits(counters), flags,
		generic ? code : RISCV_PMU_RAW_EVENT_IDX, generic ? 0 : code);

	return result.error ?: result.value;
}

void riscv_start(struct pmuctr_cpu *cpu, u64 counters)
{
	if (counters)
		start(counters, 0, 0);
	cpu->arch.started |= counters;
}

void riscv_stop(struct pmuctr_cpu *cpu, u64 counters)
{
	if (counters & cpu->arch.started)
		stop(counters & cpu->arch.started, 0);
	cpu->arch.started &= ~counters;
}

/* The firmware frees a counter even if it says that it had stopped already. */
static void release(struct pmuctr_cpu *cpu, u64 counters)
{
	if (counters)
		stop(counters, SBI_PMU_STOP_FLAG_RESET);
	cpu->arch.started &= ~counters;
}

static void configure(struct pmuctr_cpu *cpu, u64 counters)
{
	u64 new = counters & ~cpu->arch.configured, left;
	unsigned int counter;

	release(cpu, counters & ~new);
	for_each_counter(counter, left, counters) {
		u64 bit = BIT_ULL(counter);

		if (match(bit, cpu->counter[counter].control) !=
		    riscv_index(counter)) {
			pmuctr_lease_spoil();
			continue;
		}
		cpu->arch.configured |= bit;
		/* cycle and instret run from the boot until someone stops them. */
		if (counter >= PMUCTR_FIXED && (bit & new) && !stop(bit, 0))
			cpu->arch.found_running |= bit;
	}
	cpu->arch.stale &= ~counters;
	if (new && cpu->access)
		pmuctr_user_access(true);
}

/*
 * A counter interrupts only while its overflow bit is clear, and OpenSBI clears
 * that at a start only if no interrupt is pending (pmu_ctr_enable_irq_hw). So a
 * pending one is put aside meanwhile. Another counter may still raise one just
 * then; scountovf tells.
 */
static void start_armed(struct pmuctr_cpu *cpu, u64 counters, u64 value)
{
	unsigned long pending = 0;
	unsigned int attempt;

	for (attempt = 1;; attempt++) {
		pending |= csr_read_clear(CSR_SIP, SIP_LCOFIP);
		start(counters, SBI_PMU_START_FLAG_SET_INIT_VALUE, value);
		if (attempt == ARMING_ATTEMPTS ||
		    !(csr_read(CSR_SCOUNTOVF) & riscv_bits(counters)) ||
		    pmuctr_counter_read(cpu, __ffs64(counters)) >= 0)
			break;
		stop(counters, 0);
	}
	if (pending & SIP_LCOFIP)
		csr_set(CSR_SIP, SIP_LCOFIP);
}

/* One call starts any number of counters, but all at one value. */
void riscv_write_and_start(struct pmuctr_cpu *cpu, u64 counters)
{
	if (counters & cpu->arch.stale)
		configure(cpu, counters & cpu->arch.stale);
	riscv_stop(cpu, counters);
	cpu->arch.unwritten &= ~counters;
	cpu->arch.started |= counters;

	while (counters) {
		unsigned int counter = __ffs64(counters);
		s64 value = cpu->counter[counter].arch.next;
		u64 bits = value & (2 * pmuctr_counter_flip(cpu, counter) - 1);
		u64 alike = 0, left;

		for_each_counter(counter, left, counters)
			if (cpu->counter[counter].arch.next == value)
				alike |= BIT_ULL(counter);
		if (value < 0 && riscv_has_sscofpmf)
			start_armed(cpu, alike, bits);
		else
			start(alike, SBI_PMU_START_FLAG_SET_INIT_VALUE, bits);
		counters &= ~alike;
	}
}

/* They must run for a moment, in which none may count the kernel. */
void pmuctr_counters_settle(struct pmuctr_cpu *cpu, u64 counters)
{
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, counters & PMUCTR_GENERAL_MASK) {
		u64 *control = &cpu->counter[counter].control;

		if (*control & CONTROL_SINH || !riscv_has_sscofpmf)
			continue;
		*control |= CONTROL_SINH;
		cpu->arch.stale |= BIT_ULL(counter);
	}
	riscv_write_and_start(cpu, counters);
	riscv_stop(cpu, counters);
}

void riscv_free_all(struct pmuctr_cpu *cpu)
{
	u64 ours = cpu->arch.configured, shared = cpu->arch.found_running;

	pmuctr_user_access(false);
	riscv_stop(cpu, ours);
	if (ours)
		start(ours, SBI_PMU_START_FLAG_SET_INIT_VALUE, 0);
	release(cpu, ours & ~shared);
	memset(&cpu->arch, 0, sizeof(cpu->arch));
}

/* OpenSBI answers with cycle or instret, unasked, if no general one will do. */
static u64 counters_that_match(struct pmuctr_cpu *cpu, u64 counters, u64 code)
{
	u64 found = 0;

	while (counters & ~found) {
		long index = match(counters & ~found, code) - FIRST_GENERAL;

		if (index < 0 || index >= PMUCTR_FIXED ||
		    !(counters & ~found & BIT_ULL(index)))
			break;
		found |= BIT_ULL(index);
	}
	release(cpu, found);
	return found;
}

/* The firmware matches only free counters, so ours are freed and put back. */
u64 riscv_try_code(struct pmuctr_cpu *cpu, u64 counters, u64 code)
{
	u64 ours = cpu->arch.configured & counters, found, left;
	u64 started = cpu->arch.started & ours;
	unsigned int counter;

	riscv_stop(cpu, ours);
	for_each_counter(counter, left, ours)
		cpu->counter[counter].arch.next =
			pmuctr_counter_read(cpu, counter);
	release(cpu, ours);
	cpu->arch.configured &= ~ours;

	found = counters_that_match(cpu, counters, code);

	cpu->arch.stale |= ours;
	riscv_write_and_start(cpu, ours);
	riscv_stop(cpu, ours & ~started);
	return found;
}

bool riscv_ignores_filter(struct pmuctr_cpu *cpu, u64 counters, u64 code)
{
	u64 found = counters_that_match(cpu, counters, code), gain;
	unsigned int counter, pass;

	if (!found)
		return false;
	counter = __ffs64(found);
	if (match(BIT_ULL(counter), code | CONTROL_MINH | CONTROL_SINH) !=
	    riscv_index(counter))
		return true;
	start(BIT_ULL(counter), SBI_PMU_START_FLAG_SET_INIT_VALUE, 0);
	gain = -riscv_read(riscv_index(counter));
	for (pass = 0; pass < TRIAL_PASSES; pass++)
		(void)READ_ONCE(cpu->ready);
	gain += riscv_read(riscv_index(counter));
	release(cpu, BIT_ULL(counter));
	/* A few events may be on their way as the mode changes. */
	return gain >= TRIAL_PASSES / 2;
}
