/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_RAPL_H
#define PMUCTR_RAPL_H

#include <linux/cpumask.h>
#include <linux/pmuctr_energy.h>

/* The CPUs that share one copy of a register. */
enum rapl_scope {
	RAPL_CORE,
	RAPL_DIE,
	RAPL_PACKAGE,
};

struct rapl_register {
	u32 address;
	enum rapl_scope scope;
	u8 shift;
	u64 units, limits; /* as in struct pmuctr_energy */
};

/* Whether the CPU that it runs on has the domain's register, and which it is. */
bool rapl_probe(enum pmuctr_energy_domain domain, struct rapl_register *found);

const struct cpumask *rapl_sharers(enum rapl_scope scope, unsigned int cpu);

#endif
