// SPDX-License-Identifier: BSD-3-Clause
/* What can be seen from user space of why the module would refuse to load. */
#include "driver/driver.h"

/* Only the kernel can ask the firmware what it offers. */
const char *pc_arch_obstacle(void)
{
	return NULL;
}

const char *pc_arch_driver_initcalls(void)
{
	return "pmu_sbi_devinit";
}
