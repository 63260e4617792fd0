// SPDX-License-Identifier: GPL-2.0
/* pmuctr: hardware performance counters without perf_event. */
#include <linux/module.h>

#include "context.h"
#include "device.h"
#include "energy.h"
#include "kernel/kernel.h"
#include "kvm.h"
#include "lease.h"
#include "power.h"
#include "sched.h"
#include "software.h"
#include "watchdog.h"
#include "work.h"

struct pmuctr_pmu pmuctr_pmu __read_mostly;
struct workqueue_struct *pmuctr_workqueue;

/* The ways in, once all else is ready. */
static int __init open_doors(void)
{
	int error = pmuctr_surveys_init();

	if (error)
		return error;
	error = pmuctr_sets_init();
	if (error)
		goto remove_surveys;
	error = pmuctr_device_init();
	if (!error)
		return 0;

	pmuctr_sets_exit();
remove_surveys:
	pmuctr_surveys_exit();
	return error;
}

static int __init pmuctr_init(void)
{
	int error = pmuctr_hooks_init() ?: pmuctr_pmu_probe();

	if (error)
		return error;
	pmuctr_slots_init();
	pmuctr_alarms_init();
	pmuctr_software_init();

	/* Freezable, so that the lease does not change hands during suspend. */
	pmuctr_workqueue = alloc_workqueue(
		KBUILD_MODNAME, WQ_UNBOUND | WQ_HIGHPRI | WQ_FREEZABLE, 0);
	if (!pmuctr_workqueue) {
		error = -ENOMEM;
		goto remove_pmu;
	}
	error = pmuctr_cpus_init();
	if (error)
		goto remove_workqueue;
	error = pmuctr_power_init();
	if (error)
		goto remove_cpus;
	error = pmuctr_watchdog_init();
	if (error)
		goto remove_power;
	error = pmuctr_kvm_init();
	if (error)
		goto remove_watchdog;
	error = open_doors();
	if (!error)
		return 0;

	pmuctr_kvm_exit();
remove_watchdog:
	pmuctr_watchdog_exit();
remove_power:
	pmuctr_power_exit();
remove_cpus:
	pmuctr_cpus_exit();
remove_workqueue:
	destroy_workqueue(pmuctr_workqueue);
remove_pmu:
	pmuctr_pmu_remove();
	return error;
}

/* Every file is closed, so there is no context or lease left. */
static void __exit pmuctr_exit(void)
{
	pmuctr_device_exit();
	pmuctr_energy_exit();
	pmuctr_sets_exit();
	pmuctr_surveys_exit();
	pmuctr_share_exit();
	pmuctr_lease_exit();
	pmuctr_watchdog_exit();
	pmuctr_kvm_exit();
	pmuctr_alarms_exit();
	pmuctr_hooks_exit();
	pmuctr_power_exit();
	pmuctr_cpus_exit();
	destroy_workqueue(pmuctr_workqueue);
	pmuctr_pmu_remove();
}

/* Built in, it comes after the kernel's own PMU driver, and before late clients. */
device_initcall_sync(pmuctr_init);
module_exit(pmuctr_exit);

MODULE_DESCRIPTION("Hardware performance counters without perf_event");
MODULE_LICENSE("GPL");
