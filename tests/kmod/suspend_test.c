// SPDX-License-Identifier: GPL-2.0
/* Counting goes on after the machine has slept. */
#include "kmod.h"

/* Writing three files through stdio, and ten signals. */
#define SUSPEND_OVERHEAD 20000

#define PM_TEST "/sys/power/pm_test"
#define PM_TEST_DELAY "/sys/module/suspend/parameters/pm_test_delay"

/*
 * Where the kernel turns back, or NULL: the emulated PC enters S3, loses its
 * PMU's state and wakes at once.
 */
static const char *turning_point(void)
{
#ifndef __x86_64__
	/* No such state here; tasks freeze, and notifiers and drivers run. */
	return "platform";
#else
	/* Booted with pci=noacpi, it would wake without the ports' interrupt. */
	return machine_has_debug_kernel() ? "core" : NULL;
#endif
}

static void suspend(void)
{
	if (turning_point()) {
		MUST(write_setting(PM_TEST_DELAY, "0"));
		MUST(write_setting(PM_TEST, turning_point()));
	}
	MUST(write_setting("/sys/power/state", "mem"));
	/* On PREEMPT_RT a signal waits behind the log's work, for a tick. */
	sleep_ms(20);
}

FIXTURE(suspend)
{
	struct context context;
};

FIXTURE_SETUP(suspend)
{
	REQUIRE_GUEST("suspend");
	REQUIRE(!turning_point() || !access(PM_TEST, F_OK), "CONFIG_PM_DEBUG");
	REQUIRE(!access("/sys/power/mem_sleep", F_OK), "CONFIG_SUSPEND");
}

FIXTURE_TEARDOWN_PARENT(suspend)
{
	write_setting(PM_TEST, "none");
}

static volatile int signals;

static void on_overflow(int signal)
{
	signals++;
}

static void job_suspend(uint64_t unused)
{
	suspend();
}

/* One test, as each suspend takes seconds. */
TEST_F_TIMEOUT(suspend, threads_cpus_and_interrupts_go_on, 120)
{
	struct worker *target = start_process();
	struct pmuctr_event event = usual_event(0);
	struct context attached, cpu;

	REQUIRE_COUNTERS(3);
	pin_to_cpu(0);
	worker_call(target, job_pin, 1);
	signal(SIGRTMIN, on_overflow);
	event.period = PASSES * SPIN_INSTRUCTIONS;
	open_self(&self->context);
	self->context.signal = SIGRTMIN;
	configure(&self->context, &event, 1);
	attach(&attached, target->tid, 0);
	count_on(&attached, 1);

	/* This thread itself is the one that runs through the suspend. */
	workload_spin(5 * PASSES);
	worker_call(target, workload_spin, PASSES);
	suspend();
	workload_spin(5 * PASSES);
	worker_call(target, workload_spin, PASSES);
	EXPECT_SPIN_PLUS(10 * PASSES, SUSPEND_OVERHEAD,
			 page_value(&self->context, 0));
	EXPECT_SPIN(2 * PASSES, ioctl_value(&attached, 0));
	if (!machine_is_stock())
		EXPECT_EQ(10, signals);

	/* The first CPU is the one that gets no hotplug callback. */
	open_cpu(&cpu, 0);
	count_on(&cpu, 2);
	workload_spin(PASSES);
	worker_call(target, job_suspend, 0);
	workload_spin(PASSES);
	EXPECT_SPIN_PLUS(2 * PASSES, SUSPEND_OVERHEAD, ioctl_value(&cpu, 0));
}

TEST_HARNESS_MAIN
