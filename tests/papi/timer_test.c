// SPDX-License-Identifier: GPL-2.0
/* The real and virtual clocks, against the kernel's. */
#include <time.h>

#include "sets.h"
#include "support.h"

#define MS 1000000LL

/* Between two clocks that are read one after the other, with an interrupt. */
#define SKEW_NS 100000

static long long kernel_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

TEST(real_time_is_the_date_and_works_before_init)
{
	long long ns = PAPI_get_real_nsec(), us = PAPI_get_real_usec();
	long long ticks = PAPI_get_real_cyc();

	EXPECT_LT(llabs(ns - kernel_ns(CLOCK_REALTIME)), 100 * MS);
	sleep_ms(50);
	EXPECT_GE(PAPI_get_real_nsec() - ns, 50 * MS);
	EXPECT_GE(PAPI_get_real_usec() - us, 50000);
	EXPECT_LE(PAPI_get_real_usec() - us,
		  (PAPI_get_real_nsec() - ns) / 1000 + SKEW_NS);
	/* No tick counter is slower than 1 MHz. */
	EXPECT_GE(PAPI_get_real_cyc() - ticks, 50000);
}

TEST(real_time_does_not_fall_when_the_clock_is_set)
{
	struct timespec now;
	long long before;

	REQUIRE_GUEST("setting the clock");
	clock_gettime(CLOCK_REALTIME, &now);
	/* A kernel with no clock driver starts in 1970, and cannot go back. */
	now.tv_sec += 200;
	ASSERT_EQ(0, clock_settime(CLOCK_REALTIME, &now));
	before = PAPI_get_real_nsec();
	now.tv_sec -= 100;
	ASSERT_EQ(0, clock_settime(CLOCK_REALTIME, &now));
	EXPECT_GT(PAPI_get_real_nsec(), before);
}

FIXTURE(virtual_time){};

FIXTURE_VARIANT(virtual_time)
{
	bool counting;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(virtual_time, before_init) { false };
FIXTURE_VARIANT_ADD(virtual_time, while_counting) { true };
/* clang-format on */

FIXTURE_SETUP(virtual_time)
{
	if (variant->counting)
		CALL(PAPI_start(SET_OF(PAPI_TOT_INS)));
}

FIXTURE_TEARDOWN(virtual_time)
{
}

TEST_F(virtual_time, keeps_to_the_kernels_across_switches_and_never_falls)
{
	pid_t neighbour = start_busy_neighbour(0);
	long long last = 0;

	pin_to_cpu(0);
	for (int i = 0; i < 1000; i++) {
		long long before = kernel_ns(CLOCK_THREAD_CPUTIME_ID), now;

		workload_spin(10000);
		now = PAPI_get_virt_nsec();
		ASSERT_GE(now, last);
		ASSERT_GT(now, before - SKEW_NS);
		ASSERT_LT(now, kernel_ns(CLOCK_THREAD_CPUTIME_ID) + SKEW_NS);
		last = now;
		if (i % 100 == 50)
			sleep_ms(1);
	}
	kill_child(neighbour);
}

TEST_F(virtual_time, comes_in_microseconds_and_cycles_too)
{
	long long mhz, before, us, cycles, after;

	mhz = PAPI_library_init(PAPI_VER_CURRENT) > 0 ?
		      PAPI_get_opt(PAPI_CLOCKRATE, NULL) :
		      0;
	before = PAPI_get_virt_nsec();
	us = PAPI_get_virt_usec();
	cycles = PAPI_get_virt_cyc();
	after = PAPI_get_virt_nsec();
	EXPECT_GT(mhz, 0);
	EXPECT_TRUE(us >= before / 1000 && us <= after / 1000);
	EXPECT_TRUE(cycles >= before * mhz / 1000 &&
		    cycles <= after * mhz / 1000);
}

static void *time_after_counting(void *unused)
{
	count_spin(SET_OF(PAPI_TOT_INS), 1);
	return (void *)(PAPI_get_virt_nsec() -
			kernel_ns(CLOCK_THREAD_CPUTIME_ID));
}

static void *spin_and_look(void *unused)
{
	count_spin(SET_OF(PAPI_TOT_INS), 10 * PASSES);
	return (void *)PAPI_get_virt_nsec();
}

TEST(a_new_thread_or_child_does_not_inherit_the_time)
{
	pid_t child;

	empty_set();
	EXPECT_GT((long)join_thread(start_thread(spin_and_look, NULL)), MS);
	EXPECT_LT((long)join_thread(start_thread(time_after_counting, NULL)),
		  SKEW_NS);
	spin_and_look(NULL);
	child = fork_child();
	if (!child)
		_exit(PAPI_get_virt_nsec() >
		      kernel_ns(CLOCK_THREAD_CPUTIME_ID) + SKEW_NS);
	EXPECT_EQ(0, wait_for_child(child));
}

TEST_HARNESS_MAIN
