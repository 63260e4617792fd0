/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_IRQ_H
#define PMUCTR_COMPAT_IRQ_H

#include <linux/acpi.h>
#include <linux/interrupt.h>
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

#ifndef HAVE_EXPORT_irq_force_affinity
/* For a CPU that is online. Setting a hint also moves the interrupt. */
static inline int irq_move(unsigned int irq, const struct cpumask *cpus)
{
	irq_set_affinity_hint(irq, cpus);
	irq_set_affinity_hint(irq, NULL);
	return cpumask_equal(irq_get_affinity_mask(irq), cpus) ? 0 : -EINVAL;
}

#define irq_force_affinity irq_move
#endif

#if defined(CONFIG_ACPI) && !defined(HAVE_EXPORT_acpi_cpu_get_madt_gicc)
/*
 * Nothing here tells a CPU's entry from another's, so this serves only where
 * all name one interrupt, as the Base System Architecture demands.
 */
static inline struct acpi_madt_generic_interrupt *common_madt_gicc(int cpu)
{
	static struct acpi_madt_generic_interrupt common;
	struct acpi_madt_generic_interrupt *entry;
	struct acpi_table_header *table;
	bool first = true;
	u32 at;

	if (ACPI_FAILURE(acpi_get_table(ACPI_SIG_MADT, 0, &table)))
		return &common;
	for (at = sizeof(struct acpi_table_madt); at < table->length;
	     at += entry->header.length) {
		entry = (void *)table + at;
		if (!entry->header.length)
			break;
		if (entry->header.type != ACPI_MADT_TYPE_GENERIC_INTERRUPT ||
		    !(entry->flags & ACPI_MADT_ENABLED))
			continue;
		if (!first && entry->performance_interrupt !=
				      common.performance_interrupt) {
			common.performance_interrupt = 0;
			break;
		}
		common.performance_interrupt = entry->performance_interrupt;
		common.flags = entry->flags;
		first = false;
	}
	acpi_put_table(table);
	return &common;
}

#define acpi_cpu_get_madt_gicc common_madt_gicc
#endif

#endif
