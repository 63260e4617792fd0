/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_IRQ_WORK_H
#define PMUCTR_COMPAT_IRQ_WORK_H

#include <linux/irq_work.h>

#include "kernel_features.h"

#ifndef HAVE_IRQ_WORK_HARD
#define IRQ_WORK_INIT_HARD(function)                                 \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), \
			    .func = (function) })
#define irq_work_is_busy(work) (atomic_read(&(work)->flags) & IRQ_WORK_BUSY)
#endif

#endif
