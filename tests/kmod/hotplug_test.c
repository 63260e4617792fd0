// SPDX-License-Identifier: GPL-2.0
/* CPUs that go and come back. */
#include <sys/param.h>

#include "kmod.h"
#include "perf.h"

#define CYCLES 200

FIXTURE(hotplug)
{
	struct context context;
};

FIXTURE_SETUP(hotplug)
{
	REQUIRE_GUEST("CPU hotplug");
	REQUIRE_CPUS(2);
}

FIXTURE_TEARDOWN_PARENT(hotplug)
{
	EXPECT_TRUE(set_cpu_online(1, true));
}

static void job_cycle(uint64_t unused)
{
	MUST(set_cpu_online(1, false));
	MUST(set_cpu_online(1, true));
}

TEST_F_TIMEOUT(hotplug, counts_stay_exact_through_200_cycles, 600)
{
	struct worker *operator= start_process();

	worker_call(operator, job_pin, 0);
	open_self(&self->context);
	count_on(&self->context, 0);
	for (int i = 0; i < CYCLES; i++) {
		uint64_t count;

		/* The CPU is taken from under this thread, early or late. */
		pin_to_cpu(1);
		count = -page_value(&self->context, 0);
		worker_begin(operator, job_cycle, 0);
		workload_spin(PASSES + i * 1000);
		worker_finish(operator);
		count += page_value(&self->context, 0);
		EXPECT_SPIN(PASSES + i * 1000, count);
	}
}

/* Each round has the CPU go and come at another point of the exchange. */
TEST_F_TIMEOUT(hotplug, perf_and_we_take_200_turns_across_it, 600)
{
	for (int round = 0; round < CYCLES; round++) {
		int leaves = round % 3, returns = round / 3 % 3;

		for (int step = 0; step < 3; step++) {
			if (step == leaves)
				ASSERT_TRUE(set_cpu_online(1, false));
			if (step == MAX(leaves, returns))
				ASSERT_TRUE(set_cpu_online(1, true));
			if (step == 0) {
				open_self(&self->context);
				count_on(&self->context, 0);
			} else if (step == 1) {
				pin_to_cpu(leaves == 2 || returns < 2);
				ASSERT_TRUE(perf_is_kept_out());
				EXPECT_SPIN(PASSES,
					    count_spin(page_value,
						       &self->context, PASSES));
				release(&self->context);
			}
		}
		ASSERT_TRUE(perf_counts_on_each_cpu());
	}
}

static volatile int signals;

static void on_overflow(int signal)
{
	signals++;
}

TEST_F(hotplug, interrupts_work_on_a_cpu_that_came_back)
{
	struct pmuctr_event event = usual_event(0);

	REQUIRE(!machine_is_stock(), "event counters that interrupt on time");
	signal(SIGRTMIN, on_overflow);
	event.period = 10 * PASSES;
	open_self(&self->context);
	self->context.signal = SIGRTMIN;
	configure(&self->context, &event, 1);
	job_cycle(0);
	pin_to_cpu(1);
	workload_spin(10 * event.period / SPIN_INSTRUCTIONS);
	EXPECT_EQ(10, signals);
}

TEST_F(hotplug, a_cpus_context_keeps_its_count_and_goes_on)
{
	struct worker *worker = start_process();
	struct context offline;

	pin_to_cpu(0);
	worker_call(worker, job_pin, 1);
	open_cpu(&self->context, 1);
	count_on(&self->context, 0);
	worker_call(worker, workload_spin, PASSES);
	ASSERT_TRUE(set_cpu_online(1, false));
	EXPECT_SPIN(PASSES, ioctl_value(&self->context, 0));
	EXPECT_EQ(ENODEV, try_open_cpu(&offline, 1));
	ASSERT_TRUE(set_cpu_online(1, true));
	worker_call(worker, job_pin, 1);
	worker_call(worker, workload_spin, PASSES);
	EXPECT_SPIN_PLUS(2 * PASSES, TASK_OVERHEAD,
			 ioctl_value(&self->context, 0));
}

TEST_F(hotplug, a_cpu_that_was_offline_when_counting_began)
{
	sleep_ms(2 * PARKING_MS);
	ASSERT_TRUE(set_cpu_online(1, false));
	open_self(&self->context);
	count_on(&self->context, 0);
	ASSERT_TRUE(set_cpu_online(1, true));
	pin_to_cpu(1);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(hotplug, a_cpu_that_was_offline_when_the_module_loaded)
{
	struct pmuctr_cpu_kind question = { .cpu = machine_cpu(1) };
	int device;

	ASSERT_TRUE(set_cpu_online(1, false));
	reload_module("");
	device = open_device();
	EXPECT_EQ(ENODEV, request(device, PMUCTR_IOC_CPU_KIND, &question));
	ASSERT_TRUE(set_cpu_online(1, true));
	EXPECT_EQ(0, request(device, PMUCTR_IOC_CPU_KIND, &question));
	pin_to_cpu(1);
	open_self(&self->context);
	count_on(&self->context, 0);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_HARNESS_MAIN
