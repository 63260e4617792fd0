/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_IRQ_H
#define PMUCTR_COMPAT_IRQ_H

#include <linux/irq.h>

#include "kernel_features.h"

#ifndef HAVE_IRQ_PARTITION
/* All partitions now share one interrupt, which serves every CPU. */
static inline int irq_get_percpu_devid_partition(unsigned int irq,
						 struct cpumask *cpus)
{
	cpumask_copy(cpus, cpu_possible_mask);
	return 0;
}
#endif

#endif
