// SPDX-License-Identifier: GPL-2.0
#include "machine.h"

#include <sched.h>
#include <stdlib.h>

/* Retirement goes on for some hundred cycles while the interrupt travels. */
#define SILICON_SKID 10000

static cpu_set_t usable_cpus;

/* Before any test pins itself. */
__attribute__((constructor)) static void find_usable_cpus(void)
{
	if (sched_getaffinity(0, sizeof(usable_cpus), &usable_cpus))
		abort();
}

static unsigned long setting(const char *name)
{
	const char *value = getenv(name);

	return value ? strtoul(value, NULL, 10) : 0;
}

const char *machine_name(void)
{
	return machine_is_emulated() ? getenv("PMUCTR_MACHINE") : "hardware";
}

bool machine_is_emulated(void)
{
	return getenv("PMUCTR_MACHINE");
}

bool machine_is_stock(void)
{
	return machine_is_emulated() && setting("PMUCTR_STOCK");
}

bool machine_is_parallel(void)
{
	return machine_is_emulated() && !setting("PMUCTR_ICOUNT");
}

bool machine_has_unlike_cpus(void)
{
	return machine_is_emulated() && setting("PMUCTR_UNLIKE");
}

unsigned int machine_skid(void)
{
	return machine_is_emulated() ? setting("PMUCTR_SKID") : SILICON_SKID;
}

int machine_cpu_count(void)
{
	return CPU_COUNT(&usable_cpus);
}

int machine_cpu(int index)
{
	int skip = index % machine_cpu_count();

	for (int cpu = 0;; cpu++)
		if (CPU_ISSET(cpu, &usable_cpus) && !skip--)
			return cpu;
}
