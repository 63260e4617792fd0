// SPDX-License-Identifier: GPL-2.0
/* Unwanted contexts are parked or evicted; wanted ones and readers are safe. */
#include "kmod.h"

FIXTURE(parking)
{
	struct context context;
};

FIXTURE_SETUP(parking)
{
	open_self(&self->context);
	count_on(&self->context, 0);
}

FIXTURE_TEARDOWN(parking)
{
}

TEST_F(parking, a_wanted_context_stays)
{
	sleep_ms(PARKING_MS);
	EXPECT_TRUE(is_counting(&self->context));
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(parking, an_unwanted_context_parks_and_can_restart)
{
	workload_spin(PASSES);
	self->context.hint->epoch++;
	sleep_ms(PARKING_MS);
	EXPECT_FALSE(page_is_readable(&self->context));
	EXPECT_FALSE(is_counting(&self->context));
	EXPECT_SPIN(PASSES, ioctl_value(&self->context, 0));

	self->context.hint->epoch++;
	count_on(&self->context, 0);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(parking, not_while_it_is_wanted_now_and_then)
{
	for (int i = 0; i < PARKING_MS / 20; i++) {
		self->context.hint->epoch++;
		sleep_ms(20);
		self->context.hint->epoch++;
		ASSERT_TRUE(page_is_readable(&self->context));
	}
}

TEST_F(parking, not_without_user_reads)
{
	self->context.flags = 0;
	count_on(&self->context, 0);
	self->context.hint->epoch++;
	sleep_ms(PARKING_MS);
	EXPECT_TRUE(is_counting(&self->context));
}

/* A fork must not leave the module looking at the child's copy of the hint. */
TEST_F(parking, the_hint_is_heard_after_a_fork)
{
	struct worker *child;

	self->context.hint->epoch++;
	child = start_process();
	self->context.hint->epoch++;
	count_on(&self->context, 0);
	sleep_ms(PARKING_MS);
	EXPECT_TRUE(page_is_readable(&self->context));
	end_worker(child);
}

TEST_F(parking, the_pmu_is_given_back_after_the_last)
{
	REQUIRE_GUEST("a PMU that nobody else uses");
	EXPECT_TRUE(pmu_is_leased());
	self->context.hint->epoch++;
	sleep_ms(2 * PARKING_MS);
	EXPECT_FALSE(pmu_is_leased());
}

TEST_F(parking, an_unwanted_context_is_evicted_at_once)
{
	struct context rival;

	attach(&rival, gettid(), 0);
	EXPECT_EQ(ENOSPC, try_count_on(&rival, 0));
	self->context.hint->epoch++;
	ASSERT_EQ(0, try_count_on(&rival, 0));
	EXPECT_FALSE(page_is_readable(&self->context));
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &rival, PASSES));

	self->context.hint->epoch++;
	EXPECT_EQ(ENOSPC, try_count_on(&self->context, 0));
}

TEST_F(parking, no_eviction_for_other_counters)
{
	struct context rival;

	attach(&rival, gettid(), 0);
	self->context.hint->epoch++;
	count_on(&rival, 1);
	EXPECT_TRUE(page_is_readable(&self->context));
}

TEST_F(parking, no_eviction_by_a_request_that_fails)
{
	const struct pmuctr_event both[] = { usual_event(0), usual_event(1) };
	struct context holder, rival;

	attach(&holder, gettid(), 0);
	attach(&rival, gettid(), 0);
	count_on(&holder, 1);
	self->context.hint->epoch++;
	EXPECT_EQ(ENOSPC, try_configure(&rival, both, 2));
	EXPECT_TRUE(page_is_readable(&self->context));
}

/* These stall between the look at the sequence and the counter's read. */
TEST_F(parking, a_stalled_reader_survives_parking)
{
	uint64_t value;

	self->context.hint->reading = 1;
	self->context.hint->epoch++;
	sleep_ms(3 * PARKING_MS);
	EXPECT_TRUE(try_read_counter(0, &value));
}

TEST_F(parking, a_stalled_reader_survives_eviction)
{
	struct context rival;
	uint64_t value;
	int error;

	attach(&rival, gettid(), 0);
	self->context.hint->reading = 1;
	self->context.hint->epoch++;
	/* The module may evict it, or let it finish first. */
	error = try_count_on(&rival, 0);
	EXPECT_TRUE(!error || error == ENOSPC);
	sleep_ms(1);
	EXPECT_TRUE(try_read_counter(0, &value));
}

TEST_F(parking, a_stalled_reader_survives_a_stop_and_a_migration)
{
	uint64_t value;

	pin_to_cpu(0);
	self->context.hint->reading = 1;
	stop_counts(&self->context);
	sleep_ms(3 * PARKING_MS);
	pin_to_cpu(1);
	EXPECT_TRUE(try_read_counter(0, &value));
}

TEST_F(parking, a_stalled_reader_survives_a_configuration_without_reads)
{
	uint64_t value;

	self->context.hint->reading = 1;
	self->context.flags = 0;
	count_on(&self->context, 1);
	sleep_ms(1);
	EXPECT_TRUE(try_read_counter(0, &value));
}

TEST_HARNESS_MAIN
