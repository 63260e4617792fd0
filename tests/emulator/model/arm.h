/* SPDX-License-Identifier: GPL-2.0 */
/* QEMU's PMUv3 keeps its registers. It takes its events and timing from here. */
#ifndef PMU_ARM_H
#define PMU_ARM_H

#include "cpu.h"
#include "cpregs.h"

void arm_pmu_init(ARMCPU *cpu);
bool arm_pmu_realize(ARMCPU *cpu, Error **errp);

bool arm_pmu_counts(uint16_t event);
uint64_t arm_pmu_total(CPUARMState *env, uint16_t event);
void arm_pmu_watch(CPUARMState *env, uint16_t event, uint64_t counter,
		   bool is_64_bit);
void arm_pmu_set_irq(CPUARMState *env, bool level);
void arm_pmu_note_access(const ARMCPRegInfo *ri, bool is_read);

unsigned int a64_instruction_marks(uint32_t insn);

#endif
