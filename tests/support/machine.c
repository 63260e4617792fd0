// SPDX-License-Identifier: GPL-2.0
#include "machine.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* Retirement goes on for some hundred cycles while the interrupt travels. */
#define SILICON_SKID 10000

static cpu_set_t usable_cpus;
static int cpu_count;
static const char *guest;
static bool stock, parallel, unlike, smt, caches, debug_kernel;
static unsigned int skid = SILICON_SKID;

static unsigned long setting(const char *name)
{
	const char *value = getenv(name);

	return value ? strtoul(value, NULL, 10) : 0;
}

/* Before any test pins itself, and so that asking adds little to a count. */
__attribute__((constructor)) static void look_at_machine(void)
{
	if (sched_getaffinity(0, sizeof(usable_cpus), &usable_cpus))
		abort();
	cpu_count = CPU_COUNT(&usable_cpus);
	guest = getenv("PMUCTR_MACHINE");
	if (!guest)
		return;
	stock = setting("PMUCTR_STOCK");
	parallel = !setting("PMUCTR_ICOUNT");
	unlike = setting("PMUCTR_UNLIKE");
	smt = setting("PMUCTR_SMT");
	caches = setting("PMUCTR_CACHES");
	skid = setting("PMUCTR_SKID");
	debug_kernel = !strcmp(getenv("PMUCTR_KERNEL") ?: "", "debug");
}

const char *machine_name(void)
{
	return guest ? guest : "hardware";
}

bool machine_is_x86(void)
{
#ifdef __x86_64__
	return true;
#else
	return false;
#endif
}

bool machine_is_emulated(void)
{
	return guest;
}

bool kernel_is_preempt_rt(void)
{
	struct utsname system;

	return !uname(&system) && strstr(system.version, "PREEMPT_RT");
}

bool machine_is_stock(void)
{
	return stock;
}

bool machine_is_parallel(void)
{
	return parallel;
}

bool machine_has_unlike_cpus(void)
{
	return unlike;
}

bool machine_has_smt(void)
{
	return smt;
}

bool machine_has_caches(void)
{
	return caches;
}

bool machine_has_debug_kernel(void)
{
	return debug_kernel;
}

unsigned int machine_skid(void)
{
	return skid;
}

int machine_cpu_count(void)
{
	return cpu_count;
}

int machine_cpu(int index)
{
	int skip = index % machine_cpu_count();

	for (int cpu = 0;; cpu++)
		if (CPU_ISSET(cpu, &usable_cpus) && !skip--)
			return cpu;
}
