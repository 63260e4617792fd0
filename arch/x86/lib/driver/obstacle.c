// SPDX-License-Identifier: BSD-3-Clause
/* What can be seen from user space of why the module would refuse to load. */
#include <cpuid.h>

#include "driver/driver.h"

#define INTEL_PERFMON_LEAF 0xa /* EAX[7:0] is the version */
#define AMD_FEATURE_LEAF 0x80000001
#define AMD_CORE_COUNTERS (1U << 23) /* in ECX */

static bool has_pmu(void)
{
	unsigned int eax, ebx, ecx, edx;

	if (__get_cpuid(INTEL_PERFMON_LEAF, &eax, &ebx, &ecx, &edx) &&
	    (eax & 0xff) >= 2)
		return true;
	return __get_cpuid(AMD_FEATURE_LEAF, &eax, &ebx, &ecx, &edx) &&
	       (ecx & AMD_CORE_COUNTERS);
}

const char *pc_arch_obstacle(void)
{
	if (has_pmu())
		return NULL;
	return "this processor shows no PMU that pmuctr can drive; in a virtual machine, enable the virtual PMU (QEMU: -cpu host,pmu=on)";
}

const char *pc_arch_driver_initcalls(void)
{
	return NULL;
}
