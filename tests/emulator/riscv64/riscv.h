/* SPDX-License-Identifier: GPL-2.0 */
/* RISC-V's counters, in place of QEMU's own. */
#ifndef PMU_RISCV_H
#define PMU_RISCV_H

#include "cpu.h"

void hpm_init(RISCVCPU *cpu);
bool hpm_realize(RISCVCPU *cpu, Error **errp);

/* After each change of the privilege level or of the virtualization mode. */
void hpm_mode_changed(CPURISCVState *env);

/* Tells OpenSBI, in the device tree's @node, which counter counts what. */
void hpm_describe(void *fdt, const char *node);

unsigned int riscv_instruction_marks(uint32_t insn);

#endif
