/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_RISCV_IRQ_H
#define PMUCTR_RISCV_IRQ_H

/* Borrows from the kernel's driver if it runs, or else takes the interrupt. */
int riscv_irq_init(void);
void riscv_irq_exit(void);

#endif
