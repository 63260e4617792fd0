// SPDX-License-Identifier: GPL-2.0
/* Configuring, stopping, and what is reported beside the counts. */
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

#include "kmod.h"

FIXTURE(own)
{
	struct context context;
};

FIXTURE_SETUP(own)
{
	open_self(&self->context);
}

FIXTURE_TEARDOWN(own)
{
}

static uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	MUST(!clock_gettime(clock, &now));
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

TEST(info_describes_the_machine)
{
	const struct pmuctr_info *info = pmu_info();

	EXPECT_EQ(PMUCTR_ABI_VERSION, info->abi_version);
#ifdef __x86_64__
	EXPECT_EQ(__builtin_cpu_is("intel") ? PMUCTR_VENDOR_INTEL :
					      PMUCTR_VENDOR_AMD,
		  info->vendor);
#elif defined(__riscv)
	EXPECT_EQ(PMUCTR_VENDOR_RISCV, info->vendor);
#else
	EXPECT_EQ(PMUCTR_VENDOR_ARM, info->vendor);
#endif
	ASSERT_GE(info->kind_count, 1);
	ASSERT_LE(info->kind_count, PMUCTR_MAX_KINDS);
	EXPECT_GE(general_counters(), 2);
	for (int i = 0; i < machine_cpu_count(); i++)
		EXPECT_LT(kind_of_cpu(i), info->kind_count);
	for (__u32 kind = info->kind_count; kind < PMUCTR_MAX_KINDS; kind++)
		EXPECT_EQ(0, info->kinds[kind].counters);
}

TEST(tick_rate_is_the_real_one)
{
	uint64_t elapsed, ticked, rate = pmu_info()->tick_hz;

	REQUIRE(rate, "a clock of constant rate");
	pin_to_cpu(0);
	elapsed = -clock_ns(CLOCK_MONOTONIC_RAW);
	ticked = -read_ticks();
	sleep_ms(1000);
	elapsed += clock_ns(CLOCK_MONOTONIC_RAW);
	ticked += read_ticks();
	/* 2%: the two clocks are not read at the same instant. */
	EXPECT_LT(llabs((long long)(1e9 * ticked / elapsed - rate)), rate / 50);
}

TEST_F(own, a_new_context_is_stopped_and_empty)
{
	struct pmuctr_counts counts;

	workload_spin(PASSES);
	counts = read_counts(&self->context);
	EXPECT_EQ(0, counts.status);
	EXPECT_EQ(0, counts.value[0]);
	EXPECT_EQ(0, total_time(&counts));
	EXPECT_FALSE(page_is_readable(&self->context));
}

TEST_F(own, stopped_counts_stay_readable)
{
	struct pmuctr_counts last, later;

	count_on(&self->context, 0);
	workload_spin(PASSES);
	last = stop_counts(&self->context);
	workload_spin(PASSES);
	sleep_ms(1);
	later = read_counts(&self->context);
	EXPECT_SPIN(PASSES, last.value[0]);
	EXPECT_EQ(0, later.status);
	EXPECT_EQ(last.value[0], later.value[0]);
	EXPECT_EQ(total_time(&last), total_time(&later));
	EXPECT_EQ(last.software[PMUCTR_SWITCHES],
		  later.software[PMUCTR_SWITCHES]);
	EXPECT_FALSE(page_is_readable(&self->context));
}

TEST_F(own, stop_needs_no_result)
{
	struct pmuctr_read stop = { .context = self->context.number };

	count_on(&self->context, 0);
	EXPECT_TRUE(is_counting(&self->context));
	EXPECT_EQ(0, request(self->context.device, PMUCTR_IOC_STOP, &stop));
	EXPECT_FALSE(is_counting(&self->context));
}

TEST_F(own, configurations_cost_a_neighbour_no_event)
{
	struct pmuctr_event events[] = { usual_event(0), usual_event(1) };
	struct context witness;

	REQUIRE_COUNTERS(3);
	attach(&witness, gettid(), 0);
	count_on(&self->context, 0);
	count_on(&witness, 2);
	for (int i = 1; i <= 100; i++) {
		workload_spin(PASSES);
		configure(&self->context, &events[i % 2], 1);
	}
	EXPECT_SPIN_PLUS(100 * PASSES, 100 * CALL_OVERHEAD,
			 ioctl_value(&witness, 0));
}

TEST_F(own, the_page_and_the_ioctl_tell_one_time)
{
	REQUIRE(pmu_info()->tick_hz, "a clock of constant rate");
	count_on(&self->context, 0);
	for (int i = 0; i < 20; i++) {
		uint64_t before = page_time(&self->context);
		struct pmuctr_counts counts = read_counts(&self->context);

		ASSERT_LE(before, total_time(&counts));
		ASSERT_LE(total_time(&counts), page_time(&self->context));
		pin_to_cpu(i);
		sleep_ms(1);
	}
}

TEST_F(own, time_is_the_threads_own)
{
	pid_t neighbour = start_busy_neighbour(0);
	struct pmuctr_counts counts;
	uint64_t cpu_time, time;

	pin_to_cpu(0);
	configure(&self->context, NULL, 0);
	cpu_time = -clock_ns(CLOCK_THREAD_CPUTIME_ID);
	workload_spin(10000000);
	sleep_ms(10);
	cpu_time += clock_ns(CLOCK_THREAD_CPUTIME_ID);
	counts = read_counts(&self->context);
	kill_child(neighbour);

	/* 5%: the scheduler charges a switch, and may an interrupt, otherwise. */
	time = counts.time[kind_of_cpu(0)];
	EXPECT_LT(llabs((long long)(time - cpu_time)), cpu_time / 20);
	EXPECT_EQ(time, total_time(&counts));
	EXPECT_EQ(0, counts.value[0]);
}

TEST_F(own, software_counts_agree_with_the_kernels)
{
	const int pages = 50;
	volatile char *memory = mmap(NULL, (size_t)pages * getpagesize(),
				     PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct rusage before, after;
	struct pmuctr_counts counts;

	pin_to_cpu(0);
	getrusage(RUSAGE_THREAD, &before);
	configure(&self->context, NULL, 0);
	for (int i = 0; i < pages; i++)
		memory[(size_t)i * getpagesize()] = 1;
	for (int i = 0; i < 10; i++)
		sleep_ms(10);
	counts = read_counts(&self->context);
	getrusage(RUSAGE_THREAD, &after);

	EXPECT_GE(counts.software[PMUCTR_MINOR_FAULTS], pages);
	EXPECT_LE(counts.software[PMUCTR_MINOR_FAULTS],
		  after.ru_minflt - before.ru_minflt);
	EXPECT_LE(counts.software[PMUCTR_MAJOR_FAULTS],
		  after.ru_majflt - before.ru_majflt);
	EXPECT_GE(counts.software[PMUCTR_SWITCHES], 10);
	EXPECT_LE(counts.software[PMUCTR_SWITCHES],
		  after.ru_nvcsw + after.ru_nivcsw - before.ru_nvcsw -
			  before.ru_nivcsw);
	EXPECT_EQ(0, counts.software[PMUCTR_MIGRATIONS]);
}

TEST_F(own, counts_name_their_task)
{
	struct pmuctr_counts counts;

	prctl(PR_SET_NAME, "fifteen letters");
	count_on(&self->context, 0);
	counts = read_counts(&self->context);
	EXPECT_EQ(gettid(), counts.tid);
	EXPECT_STREQ("fifteen letters", counts.name);
}

static void job_count_on_1(uint64_t context)
{
	count_on((struct context *)context, 1);
}

TEST_F(own, another_thread_may_configure)
{
	worker_call(start_thread(), job_count_on_1, (uintptr_t)&self->context);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(own, one_descriptor_holds_many_contexts)
{
	struct context second;

	open_self_on(&second, self->context.device);
	EXPECT_NE(self->context.number, second.number);
	count_on(&self->context, 0);
	workload_spin(PASSES);
	count_on(&second, 1);
	workload_spin(PASSES);
	EXPECT_EQ(0, try_close(&second));
	EXPECT_SPIN_PLUS(2 * PASSES, 10 * CALL_OVERHEAD,
			 page_value(&self->context, 0));
}

TEST_HARNESS_MAIN
