/* SPDX-License-Identifier: GPL-2.0 */
/* The energy registers (RAPL) of Intel and AMD. */
#ifndef PMU_ENERGY_H
#define PMU_ENERGY_H

#include "cpu.h"

void energy_add_properties(Object *cpu);
void energy_realize(X86CPU *cpu);

/* Whether this CPU has @msr as an energy register. All are read-only. */
bool energy_has_msr(X86CPU *cpu, uint32_t msr);
uint64_t energy_read(X86CPU *cpu, uint32_t msr);
/* What AMD adds to EDX of CPUID leaf 0x80000007. */
uint32_t energy_power_features(X86CPU *cpu);

/* Shows the other CPUs what this one has used. */
void energy_settle(X86CPU *cpu);
void energy_leap(X86CPU *cpu, uint64_t microjoules);

#endif
