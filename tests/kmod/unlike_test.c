// SPDX-License-Identifier: GPL-2.0
/* A thread that moves between CPUs with different PMUs. */
#include "kmod.h"

FIXTURE(unlike)
{
	struct context context;
	/* The second CPU, or the first, has a counter that the other lacks. */
	int rich, poor;
	int extra_counter;
};

static uint64_t counters_of(int cpu)
{
	return pmu_info()->kinds[kind_of_cpu(cpu)].counters;
}

FIXTURE_SETUP(unlike)
{
	uint32_t extra = 0;

	if (machine_has_unlike_cpus())
		ASSERT_EQ(2, pmu_info()->kind_count);
	for (int cpu = 0; cpu < machine_cpu_count(); cpu++) {
		uint32_t general = counters_of(cpu) & ~common_counters();

		if (general) {
			extra = general;
			self->rich = cpu;
		} else {
			self->poor = cpu;
		}
	}
	REQUIRE(extra, "CPUs with different numbers of counters");
	self->extra_counter = __builtin_ctz(extra);
	pin_to_cpu(self->rich);
	open_self(&self->context);
}

FIXTURE_TEARDOWN(unlike)
{
}

static struct pmuctr_event only_on(int cpu, int counter)
{
	struct pmuctr_event event = usual_event(counter);

	event.kinds = 1 << kind_of_cpu(cpu);
	return event;
}

/* One part on the first CPU and two on the second. */
static void run_on_both(int first, int second)
{
	workload_spin(PASSES);
	pin_to_cpu(second);
	workload_spin(2 * PASSES);
	pin_to_cpu(first);
}

TEST_F(unlike, a_common_counter_counts_everywhere)
{
	count_on(&self->context, 0);
	run_on_both(self->rich, self->poor);
	EXPECT_SPIN_PLUS(3 * PASSES, TASK_OVERHEAD,
			 page_value(&self->context, 0));
}

TEST_F(unlike, a_counter_must_exist_on_each_kind_named)
{
	EXPECT_EQ(EINVAL, try_count_on(&self->context, self->extra_counter));
}

TEST_F(unlike, a_partial_count_shows_in_the_times)
{
	struct pmuctr_event event = only_on(self->rich, self->extra_counter);
	struct pmuctr_counts counts;

	configure(&self->context, &event, 1);
	EXPECT_FALSE(page_is_readable(&self->context));
	run_on_both(self->rich, self->poor);
	counts = read_counts(&self->context);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counts.value[0]);
	EXPECT_GT(counts.time[kind_of_cpu(self->rich)], 0);
	EXPECT_GT(counts.time[kind_of_cpu(self->poor)], 0);
}

TEST_F(unlike, the_page_is_good_until_an_event_rests)
{
	struct pmuctr_event event = only_on(self->rich, 0);

	configure(&self->context, &event, 1);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
	EXPECT_EQ(0, read_counts(&self->context).time[kind_of_cpu(self->poor)]);
	run_on_both(self->rich, self->poor);
	EXPECT_FALSE(page_is_readable(&self->context));
}

TEST_F(unlike, events_for_different_kinds_share_a_counter)
{
	struct pmuctr_event events[] = { only_on(self->rich, 0),
					 only_on(self->poor, 0) };
	struct pmuctr_counts counts;

	configure(&self->context, events, 2);
	run_on_both(self->rich, self->poor);
	counts = read_counts(&self->context);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counts.value[0]);
	EXPECT_SPIN_PLUS(2 * PASSES, TASK_OVERHEAD, counts.value[1]);
}

TEST_HARNESS_MAIN
