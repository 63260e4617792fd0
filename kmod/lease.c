// SPDX-License-Identifier: GPL-2.0
/* The lease: the time for which the PMU is ours, and the switch probe is on. */
#include <linux/cpu.h>
#include <linux/mutex.h>

#include "cpu.h"
#include "kvm.h"
#include "lease.h"
#include "sched.h"
#include "watchdog.h"

static DEFINE_MUTEX(lease_lock);
/* Rises from zero only under the lock. */
static atomic_t holders;

static int take(void)
{
	/* The hook takes the hotplug lock itself. */
	int error = pmuctr_kvm_hook_error() ?: pmuctr_switch_hook_on();

	if (error)
		return error;

	cpus_read_lock();
	if (pmuctr_pmu.lease)
		error = pmuctr_pmu.lease();
	if (!error)
		pmuctr_cpus_start();
	cpus_read_unlock();

	if (error)
		pmuctr_switch_hook_off();
	return error;
}

static void give_back(void)
{
	if (pmuctr_pmu.before_release)
		pmuctr_pmu.before_release();

	cpus_read_lock();
	pmuctr_cpus_stop();
	if (pmuctr_pmu.release)
		pmuctr_pmu.release();
	cpus_read_unlock();

	pmuctr_switch_hook_off();
	pmuctr_watchdog_resume_later();
}

static int try_hold(void)
{
	int error = 0;

	if (atomic_inc_not_zero(&holders))
		return 0;
	mutex_lock(&lease_lock);
	if (!pmuctr_leased())
		error = take();
	if (!error)
		atomic_inc_return_release(&holders);
	mutex_unlock(&lease_lock);
	return error;
}

int pmuctr_lease_hold(void)
{
	int error = pmuctr_watchdog_is_wanted_back() ? -EBUSY : try_hold();

	/* Nothing tells the watchdog from perf's other users, but trying. */
	if (error == -EBUSY && PMUCTR_HAS_WATCHDOG)
		error = pmuctr_watchdog_pause() ?: try_hold();
	return error;
}

void pmuctr_lease_hold_again(void)
{
	atomic_inc(&holders);
}

void pmuctr_lease_drop(void)
{
	/* The holder's use of the PMU comes before the acquire below. */
	atomic_dec_return_release(&holders);
}

void pmuctr_lease_settle(void)
{
	mutex_lock(&lease_lock);
	if (pmuctr_leased() && !atomic_read_acquire(&holders))
		give_back();
	mutex_unlock(&lease_lock);
}
