// SPDX-License-Identifier: GPL-2.0
/*
 * From version 6 of Intel's PMU, perf_event reserves nothing, and is kept out
 * by a placeholder.  Kernels before 6.11 do not know that version, and reserve.
 */
#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "kmod.h"
#include "perf.h"

#define SECOND_UNIT_MASK (0xffULL << 40)

FIXTURE(version6)
{
	struct context context;
};

FIXTURE_SETUP(version6)
{
	REQUIRE(pmu_info()->vendor == PMUCTR_VENDOR_INTEL &&
			pmu_info()->kinds[0].version >= 6,
		"version 6 of Intel's PMU");
	REQUIRE_GUEST("a PMU that nobody else uses");
	REQUIRE_CPUS(2);
	wait_for_release();
	open_self(&self->context);
}

FIXTURE_TEARDOWN_PARENT(version6)
{
	if (machine_is_emulated())
		set_cpu_online(1, true);
}

TEST_F(version6, offers_the_wider_code_and_no_fixed_counter)
{
	const struct pmuctr_kind *kind = &pmu_info()->kinds[0];

	EXPECT_EQ(SECOND_UNIT_MASK, kind->code_mask & SECOND_UNIT_MASK);
	EXPECT_EQ(0, kind->counters >> PMUCTR_FIXED);
}

static volatile int signals;

static void on_overflow(int signal)
{
	signals++;
}

TEST_F(version6, each_counter_counts_and_interrupts)
{
	signal(SIGRTMIN, on_overflow);
	self->context.signal = SIGRTMIN;
	for (int counter = 0; counter < general_counters(); counter++) {
		struct pmuctr_event event = usual_event(counter);

		event.period = PASSES * SPIN_INSTRUCTIONS;
		signals = 0;
		pin_to_cpu(counter);
		configure(&self->context, &event, 1);
		EXPECT_SPIN(3 * PASSES,
			    count_spin(page_value, &self->context, 3 * PASSES));
		EXPECT_EQ(3, signals);
	}
}

static bool perf_is_out_and_we_count(const struct context *context, int cpu)
{
	pin_to_cpu(cpu);
	return perf_is_kept_out() &&
	       count_matches(usual_type(), PASSES * SPIN_INSTRUCTIONS,
			     CALL_OVERHEAD,
			     count_spin(page_value, context, PASSES));
}

TEST_F(version6, perf_counts_before_and_after_but_not_during)
{
	EXPECT_TRUE(perf_counts_on_each_cpu());
	count_on(&self->context, 0);
	EXPECT_TRUE(perf_is_out_and_we_count(&self->context, 0));
	EXPECT_TRUE(perf_is_out_and_we_count(&self->context, 1));
	EXPECT_FALSE(stop_counts(&self->context).status &
		     PMUCTR_STATUS_REVOKED);
	wait_for_release();
	EXPECT_TRUE(perf_counts_on_each_cpu());
}

TEST_F(version6, perf_is_kept_off_a_cpu_that_joins)
{
	ASSERT_TRUE(set_cpu_online(1, false));
	count_on(&self->context, 0);
	for (int round = 0; round < 2; round++) {
		ASSERT_TRUE(set_cpu_online(1, true));
		EXPECT_TRUE(perf_is_out_and_we_count(&self->context, 1));
		ASSERT_TRUE(set_cpu_online(1, false));
	}
}

TEST_F(version6, we_are_refused_while_perf_counts)
{
	int event = perf_open(0);

	/* Only an event that is on a counter shows, as this one is during our call. */
	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	EXPECT_SPIN(PASSES, perf_count_spin(event, PASSES));
	close(event);
	EXPECT_EQ(0, try_count_on(&self->context, 0));
}

TEST_F(version6, we_are_refused_beside_an_event_that_could_push_us_out)
{
	int event = perf_open_pinned_and_disabled(1);

	ASSERT_GE(event, 0);
	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	pin_to_cpu(1);
	ASSERT_EQ(0, ioctl(event, PERF_EVENT_IOC_ENABLE, 0));
	EXPECT_SPIN(PASSES, perf_count_spin(event, PASSES));
	close(event);
	EXPECT_EQ(0, try_count_on(&self->context, 0));
}

TEST_HARNESS_MAIN
