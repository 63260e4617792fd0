/* SPDX-License-Identifier: GPL-2.0 */
/* Where QEMU's x86 CPU calls the PMU model. */
#ifndef PMU_X86_H
#define PMU_X86_H

#include "cpu.h"

enum msr_result {
	MSR_NOT_PMU,
	MSR_DONE,
	MSR_FAULT
};

void x86_pmu_init(X86CPU *cpu);
bool x86_pmu_realize(X86CPU *cpu, Error **errp);
void x86_pmu_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx,
		   uint32_t *ecx, uint32_t *edx);

/* These take their operands from the registers, as the instructions do. */
enum msr_result x86_pmu_rdmsr(CPUX86State *env);
enum msr_result x86_pmu_wrmsr(CPUX86State *env);
bool x86_pmu_rdpmc(CPUX86State *env);

/* After vmrun or an exit from the guest has loaded the new state. */
void x86_pmu_switch_world(CPUX86State *env);

/* @opcode is 0x100 higher after a 0x0f byte. */
unsigned int x86_opcode_marks(int opcode);

/* In hw/intc/apic.c. */
void apic_deliver_pmi(DeviceState *dev, bool then_mask);

#endif
