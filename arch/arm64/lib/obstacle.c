// SPDX-License-Identifier: BSD-3-Clause
/* What can be seen from user space of why the module would refuse to load. */
#include <glob.h>
#include <unistd.h>

#include "driver.h"

#define STOCK_DRIVER                                                    \
	"the kernel's own Arm PMU driver holds the counters and their " \
	"interrupt; boot with initcall_blacklist=armv8_pmu_driver_init"
#define THEN_LOAD ", then run 'sudo modprobe pmuctr'"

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

	/* Linux 6.1 has a second initcall for ACPI; a name too many is harmless. */
	if (exists("/sys/bus/event_source/devices/armv[89]_*"))
		return acpi ? STOCK_DRIVER ",arm_pmu_acpi_init" THEN_LOAD :
			      STOCK_DRIVER THEN_LOAD;
	if (!acpi && exists("/sys/bus/platform/devices/*") &&
	    !exists("/sys/bus/platform/devices/*pmu*"))
		return "the device tree describes no PMU; in a virtual machine, enable the virtual PMU (QEMU: -cpu host,pmu=on)";
	return NULL;
}
