// SPDX-License-Identifier: GPL-2.0
/* Arm boards that give each CPU's PMU a shared interrupt (SPI) of its own. */
#include "kmod.h"

#define PERIODS 10

static volatile int signals;

static void on_overflow(int signal)
{
	signals++;
}

static int interrupt_lines(const char *owner)
{
	FILE *table = fopen("/proc/interrupts", "r");
	char line[4096];
	int count = 0;

	MUST(table);
	while (fgets(line, sizeof(line), table))
		count += strstr(line, owner) != NULL;
	fclose(table);
	return count;
}

static void expect_overflows_on_each_cpu(struct __test_metadata *_metadata)
{
	struct pmuctr_event event = usual_event(0);
	struct context context;

	event.period = 10 * PASSES;
	for (int cpu = 0; cpu < machine_cpu_count(); cpu++) {
		pin_to_cpu(cpu);
		signals = 0;
		open_self(&context);
		context.signal = SIGRTMIN;
		configure(&context, &event, 1);
		workload_spin(PERIODS * event.period / SPIN_INSTRUCTIONS);
		EXPECT_EQ(PERIODS, signals);
		release(&context);
	}
}

FIXTURE(shared_irq){};

FIXTURE_SETUP(shared_irq)
{
	REQUIRE_GUEST("CPU hotplug");
	REQUIRE(interrupt_lines("pmuctr") + interrupt_lines("arm-pmu") > 1,
		"a PMU interrupt for each CPU");
	signal(SIGRTMIN, on_overflow);
}

FIXTURE_TEARDOWN_PARENT(shared_irq)
{
	EXPECT_TRUE(set_cpu_online(1, true));
}

TEST_F(shared_irq, reaches_its_own_cpu)
{
	expect_overflows_on_each_cpu(_metadata);
}

TEST_F(shared_irq, returns_to_a_cpu_that_came_back)
{
	ASSERT_TRUE(set_cpu_online(1, false));
	ASSERT_TRUE(set_cpu_online(1, true));
	expect_overflows_on_each_cpu(_metadata);
}

TEST_F(shared_irq, finds_a_cpu_that_was_offline_when_the_module_loaded)
{
	ASSERT_TRUE(set_cpu_online(1, false));
	unload_module();
	EXPECT_EQ(0, interrupt_lines("pmuctr"));
	ASSERT_EQ(0, try_load_module(""));
	ASSERT_TRUE(set_cpu_online(1, true));
	expect_overflows_on_each_cpu(_metadata);
}

TEST_HARNESS_MAIN
