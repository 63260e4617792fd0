/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_ARM64_BORROW_H
#define PMUCTR_ARM64_BORROW_H

#include <linux/interrupt.h>

#include "compat/arm_pmu.h"

/* The end of the log line of every refusal that the boot argument cures. */
#define BOOT_WITHOUT_DRIVER \
	"boot with initcall_blacklist=armv8_pmu_driver_init,arm_pmu_acpi_init\n"

#ifdef CAN_BORROW_ARM_PMU
/*
 * Fills in the table's lease and release. @handler serves the interrupt during
 * a lease, and may be called as an NMI. ENOENT: the driver has not started.
 */
int pmuctr_borrow_init(irq_handler_t handler);
void pmuctr_borrow_exit(void);
bool pmuctr_driver_has_irq_here(void);
#else
static inline int pmuctr_borrow_init(irq_handler_t handler)
{
	return -ENOENT;
}

static inline void pmuctr_borrow_exit(void)
{
}

static inline bool pmuctr_driver_has_irq_here(void)
{
	return false;
}
#endif

#endif
