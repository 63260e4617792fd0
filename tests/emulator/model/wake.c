// SPDX-License-Identifier: GPL-2.0
/*
 * Wakes a guest as soon as it has entered S3. Its clock stands still there,
 * so no alarm would ever ring.
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/module.h"
#include "sysemu/runstate.h"
#include "pmu/wake.h"

static bool in_s3;

bool guest_is_in_s3(void)
{
	return in_s3;
}

static void wake(void *unused)
{
	qemu_system_wakeup_request(QEMU_WAKEUP_REASON_OTHER, NULL);
}

/* Called just before the machine counts as suspended. */
static void suspending(Notifier *notifier, void *unused)
{
	in_s3 = true;
	aio_bh_schedule_oneshot(qemu_get_aio_context(), wake, NULL);
}

/* Called after the devices have been reset. */
static void woken(Notifier *notifier, void *unused)
{
	in_s3 = false;
}

static void register_wake(void)
{
	static Notifier on_suspend = { .notify = suspending };
	static Notifier on_wakeup = { .notify = woken };

	qemu_register_suspend_notifier(&on_suspend);
	qemu_register_wakeup_notifier(&on_wakeup);
}

type_init(register_wake)
