// SPDX-License-Identifier: GPL-2.0
/* The kernel's own counts, which programs mix into their sets. */
#include <sys/mman.h>
#include <time.h>

#include "sets.h"
#include "support.h"

static int started_set_of(const char *name)
{
	int set = empty_set();

	CALL(PAPI_add_named_event(set, name));
	CALL(PAPI_start(set));
	return set;
}

TEST(page_faults)
{
	size_t size = getpagesize(), pages = 100;
	volatile char *memory = mmap(NULL, pages * size, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int set = started_set_of("perf::PAGE-FAULTS");
	long long faults;

	ASSERT_NE(MAP_FAILED, memory);
	madvise((void *)memory, pages * size, MADV_NOHUGEPAGE);
	/* The first calls may fault in the library's code and stack. */
	value_of(set);
	CALL(PAPI_reset(set));
	CALL(PAPI_reset(set));
	for (size_t i = 0; i < pages; i++)
		memory[i * size] = 1;
	faults = value_of(set);
	EXPECT_EQ(pages, faults);
}

TEST(each_sleep_is_a_context_switch)
{
	long before = context_switches();
	int set = started_set_of("perf::CONTEXT-SWITCHES");
	long long switches;

	for (int i = 0; i < 10; i++)
		sleep_ms(1);
	switches = value_of(set);
	EXPECT_GE(switches, 10);
	EXPECT_LE(switches, context_switches() - before);
}

TEST(migrations)
{
	int set;

	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	set = started_set_of("perf::CPU-MIGRATIONS");
	for (int i = 1; i <= 6; i++)
		pin_to_cpu(i);
	EXPECT_EQ(6, value_of(set));
}

TEST(the_task_clock_is_the_threads_cpu_time)
{
	int set = started_set_of("perf::TASK-CLOCK");
	long long before, counted, spent;

	CALL(PAPI_reset(set));
	before = PAPI_get_virt_nsec();
	workload_spin(10 * PASSES);
	sleep_ms(100);
	spent = PAPI_get_virt_nsec() - before;
	counted = value_of(set);
	/* The two are read a few system calls apart. */
	EXPECT_LT(llabs(counted - spent), spent / 50);
}

TEST_HARNESS_MAIN
