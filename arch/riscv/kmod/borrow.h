/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_RISCV_BORROW_H
#define PMUCTR_RISCV_BORROW_H

#include <linux/interrupt.h>

/* The end of the log line of every refusal that the boot argument cures. */
#define BOOT_WITHOUT_DRIVER "boot with initcall_blacklist=pmu_sbi_devinit\n"

#ifdef CONFIG_RISCV_PMU_SBI
/*
 * Fills in the table's lease and release. During a lease @handler serves @irq,
 * unless that is 0. ENOENT: the driver has not started.
 */
int riscv_borrow_init(unsigned int irq, irq_handler_t handler);
void riscv_borrow_exit(void);
/* With interrupts off. */
bool riscv_perf_is_counting_here(void);
#else
static inline int riscv_borrow_init(unsigned int irq, irq_handler_t handler)
{
	return -ENOENT;
}

static inline void riscv_borrow_exit(void)
{
}

static inline bool riscv_perf_is_counting_here(void)
{
	return false;
}
#endif

#endif
