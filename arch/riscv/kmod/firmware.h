/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Only machine mode can write RISC-V's counters, so the firmware does, through
 * the SBI's PMU extension. Supervisor and user mode read them directly.
 */
#ifndef PMUCTR_RISCV_FIRMWARE_H
#define PMUCTR_RISCV_FIRMWARE_H

#include <asm/csr.h>
#include <asm/sbi.h>

#include "cpu.h"

#define CSR_MCOUNTINHIBIT 0x320
#define CSR_MHPMEVENT3 0x323

/* General counter 0 is hpmcounter3. */
#define FIRST_GENERAL 3
#define CYCLE_COUNTER BIT_ULL(PMUCTR_FIXED)
#define INSTRET_COUNTER BIT_ULL(PMUCTR_FIXED + 2)

/* A control is laid out as Sscofpmf's mhpmevent, around an event's code. */
#define CONTROL_MINH BIT_ULL(62)
#define CONTROL_SINH BIT_ULL(61)
#define CONTROL_UINH BIT_ULL(60)
#define CONTROL_VSINH BIT_ULL(59)
#define CONTROL_VUINH BIT_ULL(58)
#define CONTROL_CODE (PMUCTR_SBI_EVENT | GENMASK_ULL(47, 0))

#define CODE_CYCLES (PMUCTR_SBI_EVENT | SBI_PMU_HW_CPU_CYCLES)
#define CODE_INSTRUCTIONS (PMUCTR_SBI_EVENT | SBI_PMU_HW_INSTRUCTIONS)

/* A counter's number to the firmware, and its CSR's distance from cycle. */
static __always_inline unsigned int riscv_index(unsigned int counter)
{
	return counter < PMUCTR_FIXED ? counter + FIRST_GENERAL :
					counter - PMUCTR_FIXED;
}

/* The same for a set of them. */
static __always_inline unsigned long riscv_bits(u64 counters)
{
	return (u32)(counters << FIRST_GENERAL) | counters >> PMUCTR_FIXED;
}

/*
 * Sscofpmf gives the general counters their mode filters and their interrupt.
 * The probe sets this from the kernel's word, and clears it if that is untrue.
 */
extern bool riscv_has_sscofpmf;

static inline struct sbiret
riscv_pmu_call(int function, unsigned long first, unsigned long second,
	       unsigned long third, unsigned long fourth, unsigned long fifth)
{
	return sbi_ecall(SBI_EXT_PMU, function, first, second, third, fourth,
			 fifth, 0);
}

/* firmware.c. All are for the CPU in question, with interrupts off. */
void riscv_write_and_start(struct pmuctr_cpu *cpu, u64 counters);
void riscv_start(struct pmuctr_cpu *cpu, u64 counters);
void riscv_stop(struct pmuctr_cpu *cpu, u64 counters);
/* Blanks the counters that we have, and gives them back to the firmware. */
void riscv_free_all(struct pmuctr_cpu *cpu);
/* Which of the general @counters take @code? perf_event must hold none. */
u64 riscv_try_code(struct pmuctr_cpu *cpu, u64 counters, u64 code);
/* Outside a lease: does one of them count @code in the kernel, told not to? */
bool riscv_ignores_filter(struct pmuctr_cpu *cpu, u64 counters, u64 code);

/* fit.c */
int riscv_general_fit(unsigned int kind, u64 code, u64 *counters);
u64 riscv_dedicated_needed(u64 general);
bool riscv_sscofpmf_works(u64 general);

#endif
