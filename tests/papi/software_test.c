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

/* The kernel fills half of the fresh pages, and the caller touches the rest. */
static void fault_in_both_modes(size_t pages)
{
	size_t size = getpagesize(), half = pages / 2 * size;
	char *memory = mmap(NULL, pages * size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	MUST(memory != MAP_FAILED);
	madvise(memory, pages * size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < half; at += size) {
		*(volatile char *)&memory[at] = 1;
		MUST(getcwd(&memory[half + at], size));
	}
}

static long long faults_of(const char *name, int domain)
{
	int set = empty_set();
	long long faults;

	CALL(PAPI_add_named_event(set, name));
	CALL(set_domain(set, domain));
	/* The first round faults in code and stack. */
	for (int round = 0; round < 2; round++) {
		CALL(PAPI_start(set));
		fault_in_both_modes(200);
		CALL(PAPI_stop(set, &faults));
	}
	destroy_set(set);
	return faults;
}

TEST(faults_are_counted_by_mode_or_say_that_they_are_not)
{
	PAPI_event_info_t info;
	int code;

	REQUIRE_ROOT();
	EXPECT_EQ(200, faults_of("perf::PAGE-FAULTS", PAPI_DOM_ALL));
	EXPECT_EQ(200, faults_of("perf::MINOR-FAULTS", PAPI_DOM_USER));
#ifdef __x86_64__
	EXPECT_EQ(100, faults_of("perf::PAGE-FAULTS", PAPI_DOM_USER));
	EXPECT_EQ(100, faults_of("perf::PAGE-FAULTS:k", PAPI_DOM_USER));
	EXPECT_EQ(100, faults_of("perf::PAGE-FAULTS:u", PAPI_DOM_ALL));
	CALL(PAPI_event_name_to_code("perf::MINOR-FAULTS", &code));
#else
	EXPECT_REFUSAL(PAPI_ENOEVNT, "both modes",
		       PAPI_add_named_event(empty_set(), "perf::FAULTS:u"));
	CALL(PAPI_event_name_to_code("perf::PAGE-FAULTS", &code));
#endif
	CALL(PAPI_get_event_info(code, &info));
	EXPECT_TRUE(text_has(info.note, "user and kernel mode together"));
}

TEST(a_cpu_counts_the_faults_switches_and_arrivals_of_its_tasks)
{
	const char *names[] = { "perf::PAGE-FAULTS", "perf::MINOR-FAULTS",
				"perf::CS", "perf::MIGRATIONS" };
	long long values[ARRAY_SIZE(names)];
	int set = empty_set();

	REQUIRE_QUIET_CPU();
	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		CALL(PAPI_add_named_event(set, names[i]));
	CALL(set_domain(set, PAPI_DOM_ALL));
	CALL(set_cpu(set, machine_cpu(1)));
	fault_in_both_modes(2);
	sleep_ms(1);
	CALL(PAPI_start(set));
	for (int i = 0; i < 10; i++) {
		fault_in_both_modes(50);
		pin_to_cpu(1);
		fault_in_both_modes(20);
		sleep_ms(1);
		pin_to_cpu(0);
	}
	CALL(PAPI_stop(set, values));
	EXPECT_EQ(200, values[0]);
	EXPECT_EQ(200, values[1]);
	/* In, out and in for the sleep, and out; then the kernel's threads. */
	EXPECT_GE(values[2], 40);
	EXPECT_LE(values[2], 100);
	EXPECT_GE(values[3], 10);
	EXPECT_LE(values[3], 20);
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

TEST(switches_happen_in_kernel_mode)
{
	int set = empty_set();
	long long values[3];

	CALL(PAPI_add_named_event(set, "perf::CS"));
	CALL(PAPI_add_named_event(set, "perf::CS:k=1"));
	CALL(PAPI_add_named_event(set, "perf::CS:u=1"));
	CALL(PAPI_start(set));
	for (int i = 0; i < 10; i++)
		sleep_ms(1);
	CALL(PAPI_stop(set, values));
	EXPECT_GE(values[0], 10);
	EXPECT_EQ(values[0], values[1]);
	EXPECT_EQ(0, values[2]);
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
