// SPDX-License-Identifier: BSD-3-Clause
/* What can be seen from user space of why the module would refuse to load. */
#include <glob.h>
#include <unistd.h>

#include "driver/driver.h"

static bool exists(const char *pattern)
{
	glob_t matches;

	if (glob(pattern, GLOB_NOSORT, NULL, &matches))
		return false;
	globfree(&matches);
	return true;
}

const char *pc_arch_obstacle(void)
{
	bool acpi = !access("/sys/firmware/acpi/tables", F_OK);

	if (!acpi && exists("/sys/bus/platform/devices/*") &&
	    !exists("/sys/bus/platform/devices/*pmu*"))
		return "the device tree describes no PMU; in a virtual machine, enable the virtual PMU (QEMU: -cpu host,pmu=on)";
	return NULL;
}

const char *pc_arch_driver_initcalls(void)
{
	return "armv8_pmu_driver_init,arm_pmu_acpi_init";
}
