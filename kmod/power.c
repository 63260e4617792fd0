// SPDX-License-Identifier: GPL-2.0
/* Suspend and deep idle, in which a PMU forgets everything; and shutdown. */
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
				 this_cpu_ptr(&pmuctr_cpus)->available);
		pmuctr_cpu_sleep(NULL);
		return NOTIFY_OK;
	case CPU_PM_ENTER_FAILED:
	case CPU_PM_EXIT:
		/* A CPU on its way down or to sleep idles too. */
		if (__this_cpu_xchg(stopped_for_idle, false))
			pmuctr_cpu_wake(NULL);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

/* After the notifier of perf's Arm driver, which resets the PMU at each exit. */
static struct notifier_block idle_notifier = {
	.notifier_call = idle_notify,
	.priority = -1,
};

static int __maybe_unused suspend(struct device *device)
{
	on_each_cpu(pmuctr_cpu_sleep, NULL, true);
	return 0;
}

static int __maybe_unused resume(struct device *device)
{
	on_each_cpu(pmuctr_cpu_wake, NULL, true);
	return 0;
}

/*
 * A device's callbacks run while tasks are frozen. A PM notifier's do not, so
 * counts would be lost; and hotplug alone would miss the boot CPU.
 */
static const struct dev_pm_ops sleep_ops = { SET_NOIRQ_SYSTEM_SLEEP_PM_OPS(
	suspend, resume) };

/*
 * A kernel set may be open to the end. kexec resets no PMU, so the next kernel
 * would take its counters for firmware's.
 */
static void shut_down(struct platform_device *device)
{
	on_each_cpu(pmuctr_cpu_sleep, NULL, true);
}

static struct platform_driver sleep_driver = {
	.shutdown = shut_down,
	.driver = {
		.name = KBUILD_MODNAME,
		.pm = &sleep_ops,
	},
};

static struct platform_device *sleep_device;

static void remove_sleep_device(void)
{
	platform_device_unregister(sleep_device);
	platform_driver_unregister(&sleep_driver);
}

int __init pmuctr_power_init(void)
{
	int error;

	/* Registering the two singly would hide a failure to bind them. */
	sleep_device =
		platform_create_bundle(&sleep_driver, NULL, NULL, 0, NULL, 0);
	if (IS_ERR(sleep_device)) {
		pr_err("cannot bind its platform device (%pe): free some memory, and leave /sys/bus/platform/drivers_autoprobe at 1\n",
		       sleep_device);
		return PTR_ERR(sleep_device);
	}
	error = cpu_pm_register_notifier(&idle_notifier);
	if (error)
		remove_sleep_device();
	return error;
}

void pmuctr_power_exit(void)
{
	cpu_pm_unregister_notifier(&idle_notifier);
	remove_sleep_device();
}
