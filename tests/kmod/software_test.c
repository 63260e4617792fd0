// SPDX-License-Identifier: GPL-2.0
/* The software counts that the kernel does not keep: by CPU, and by mode. */
#include <fcntl.h>

#include "kmod.h"

#define PAGES 100
/* The first use of code and stack, in a task that has only just begun. */
#define STRAY_FAULTS 30

static struct context context;

#define EXPECT_FAULTS(expected, seen)                       \
	do {                                                \
		EXPECT_GE(seen, expected);                  \
		EXPECT_LE(seen, (expected) + STRAY_FAULTS); \
	} while (0)

static char *fresh_pages(uint64_t pages)
{
	char *memory = mmap(NULL, pages * getpagesize(), PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	MUST(memory != MAP_FAILED);
	madvise(memory, pages * getpagesize(), MADV_NOHUGEPAGE);
	return memory;
}

static void job_fault_in_user_mode(uint64_t pages)
{
	volatile char *memory = fresh_pages(pages);

	while (pages--)
		memory[pages * getpagesize()] = 1;
}

static void job_fault_in_kernel_mode(uint64_t pages)
{
	char *memory = fresh_pages(pages);

	while (pages--)
		MUST(getcwd(memory + pages * getpagesize(), getpagesize()));
}

static void job_sleep(uint64_t times)
{
	while (times--)
		sleep_ms(1);
}

static void job_come_and_go(uint64_t times)
{
	while (times--) {
		pin_to_cpu(0);
		pin_to_cpu(1);
	}
}

FIXTURE(cpu)
{
	struct worker *first, *second;
};

FIXTURE_SETUP(cpu)
{
	REQUIRE_QUIET_CPU();
	REQUIRE_CPUS(2);
	pin_to_cpu(1);
	self->first = start_process();
	self->second = start_process();
	pin_to_cpu(0);
	open_cpu(&context, 1);
}

FIXTURE_TEARDOWN(cpu)
{
}

TEST_F(cpu, has_the_faults_of_all_its_tasks_and_of_no_others)
{
	worker_call(self->first, job_fault_in_user_mode, PAGES);
	configure(&context, NULL, 0);
	worker_call(self->first, job_fault_in_user_mode, PAGES);
	job_fault_in_user_mode(4 * PAGES);
	worker_call(self->second, job_fault_in_user_mode, 2 * PAGES);
	EXPECT_FAULTS(3 * PAGES,
		      read_counts(&context).software[PMUCTR_MINOR_FAULTS]);
	stop_counts(&context);
	worker_call(self->first, job_fault_in_user_mode, PAGES);
	EXPECT_FAULTS(3 * PAGES,
		      read_counts(&context).software[PMUCTR_MINOR_FAULTS]);
}

TEST_F(cpu, has_the_faults_of_a_task_that_is_still_running)
{
	pin_to_cpu(1);
	configure(&context, NULL, 0);
	job_fault_in_user_mode(PAGES);
	EXPECT_FAULTS(PAGES,
		      read_counts(&context).software[PMUCTR_MINOR_FAULTS]);
}

TEST_F(cpu, switches_twice_for_each_sleep)
{
	uint64_t switches;

	configure(&context, NULL, 0);
	worker_call(self->first, job_sleep, 50);
	switches = read_counts(&context).software[PMUCTR_SWITCHES];
	EXPECT_GE(switches, 2 * 50);
	/*
	 * The kernel's own threads wake now and then, but not at every sleep. On
	 * PREEMPT_RT they run its timer too, which makes up to two more.
	 */
	EXPECT_LT(switches, (kernel_is_preempt_rt() ? 5 : 3) * 50);
}

TEST_F(cpu, counts_the_tasks_that_arrive)
{
	uint64_t arrivals;

	context.flags = PMUCTR_CONFIG_TRACE;
	configure(&context, NULL, 0);
	worker_call(self->first, job_come_and_go, 50);
	arrivals = read_counts(&context).software[PMUCTR_MIGRATIONS];
	EXPECT_GE(arrivals, 50);
	/* Some kernel threads move too. With the departures it would be 100. */
	EXPECT_LT(arrivals, 75);
}

#define REQUIRE_FAULT_MODES()                               \
	REQUIRE(pmu_info()->flags &PMUCTR_INFO_FAULT_MODES, \
		"a kernel that tells faults by mode")

TEST_F(cpu, tells_faults_by_mode)
{
	struct pmuctr_counts counts;

	REQUIRE_FAULT_MODES();
	context.flags = PMUCTR_CONFIG_TRACE;
	configure(&context, NULL, 0);
	worker_call(self->first, job_fault_in_user_mode, PAGES);
	worker_call(self->second, job_fault_in_kernel_mode, 2 * PAGES);
	job_fault_in_user_mode(4 * PAGES);
	counts = read_counts(&context);
	EXPECT_FAULTS(PAGES, counts.software[PMUCTR_USER_FAULTS]);
	EXPECT_FAULTS(2 * PAGES, counts.software[PMUCTR_KERNEL_FAULTS]);
}

TEST(a_task_tells_its_own_faults_by_mode)
{
	struct pmuctr_counts counts;
	struct worker *neighbour;

	REQUIRE_FAULT_MODES();
	pin_to_cpu(0);
	neighbour = start_process();
	open_self(&context);
	/* The flag alone is new in the second configuration. */
	count_on(&context, 0);
	context.flags |= PMUCTR_CONFIG_TRACE;
	count_on(&context, 0);
	job_fault_in_user_mode(PAGES);
	job_fault_in_kernel_mode(2 * PAGES);
	worker_call(neighbour, job_fault_in_user_mode, 4 * PAGES);
	stop_counts(&context);
	job_fault_in_user_mode(PAGES);
	counts = read_counts(&context);
	EXPECT_FAULTS(PAGES, counts.software[PMUCTR_USER_FAULTS]);
	EXPECT_FAULTS(2 * PAGES, counts.software[PMUCTR_KERNEL_FAULTS]);
	EXPECT_FAULTS(3 * PAGES, counts.software[PMUCTR_MINOR_FAULTS]);
}

TEST_HARNESS_MAIN
