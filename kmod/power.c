// SPDX-License-Identifier: GPL-2.0
/* Suspend and deep idle, in which a PMU forgets everything. */
#include <linux/cpu_pm.h>
#include <linux/platform_device.h>
#include <linux/pm.h>

#include "cpu.h"
#include "power.h"

static DEFINE_PER_CPU(bool, stopped_for_idle);

static int idle_notify(struct notifier_block *block, unsigned long action,
		       void *unused)
{
	switch (action) {
	case CPU_PM_ENTER:
		__this_cpu_write(stopped_for_idle,
				 this_cpu_ptr(&pmuctr_cpus)->ready);
		pmuctr_cpu_stop(NULL);
		return NOTIFY_OK;
	case CPU_PM_ENTER_FAILED:
	case CPU_PM_EXIT:
		/* A CPU on its way down or to sleep idles too. */
		if (__this_cpu_xchg(stopped_for_idle, false))
			pmuctr_cpu_start(NULL);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static struct notifier_block idle_notifier = { .notifier_call = idle_notify };

static int suspend(struct device *device)
{
	on_each_cpu(pmuctr_cpu_stop, NULL, true);
	return 0;
}

static int resume(struct device *device)
{
	on_each_cpu(pmuctr_cpu_start, NULL, true);
	return 0;
}

/*
 * A device's callbacks run while tasks are frozen. A PM notifier's do not, so
 * counts would be lost; and hotplug alone would miss the boot CPU.
 */
static const struct dev_pm_ops sleep_ops = { NOIRQ_SYSTEM_SLEEP_PM_OPS(
	suspend, resume) };

static struct platform_driver sleep_driver = {
	.driver = {
		.name = KBUILD_MODNAME,
		.pm = &sleep_ops,
		.suppress_bind_attrs = true,
	},
};

static struct platform_device *sleep_device;

int pmuctr_power_init(void)
{
	int error = platform_driver_register(&sleep_driver);

	if (error)
		return error;
	sleep_device = platform_device_register_simple(
		KBUILD_MODNAME, PLATFORM_DEVID_NONE, NULL, 0);
	error = PTR_ERR_OR_ZERO(sleep_device);
	if (error)
		goto unregister_driver;
	error = cpu_pm_register_notifier(&idle_notifier);
	if (!error)
		return 0;

	platform_device_unregister(sleep_device);
unregister_driver:
	platform_driver_unregister(&sleep_driver);
	return error;
}

void pmuctr_power_exit(void)
{
	cpu_pm_unregister_notifier(&idle_notifier);
	platform_device_unregister(sleep_device);
	platform_driver_unregister(&sleep_driver);
}
