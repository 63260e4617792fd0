// SPDX-License-Identifier: GPL-2.0
/* Arm's counters have 32 bits, and the page read uses no more on any machine. */
#include <sched.h>

#include "sets.h"
#include "support.h"

#define RT_RUNTIME "/proc/sys/kernel/sched_rt_runtime_us"
#define LOOPS 9
#define LOOP_PASSES 250000000LL

FIXTURE(wrap)
{
	long rt_runtime;
};

FIXTURE_SETUP(wrap)
{
	self->rt_runtime = 0;
	if (machine_is_emulated() &&
	    read_setting(RT_RUNTIME, &self->rt_runtime))
		ASSERT_TRUE(write_setting(RT_RUNTIME, "-1"));
}

FIXTURE_TEARDOWN(wrap)
{
	char text[32];

	snprintf(text, sizeof(text), "%ld", self->rt_runtime);
	if (self->rt_runtime)
		EXPECT_TRUE(write_setting(RT_RUNTIME, text));
}

TEST_F_TIMEOUT(wrap, counts_beyond_32_bits_without_a_context_switch, 200)
{
	struct sched_param highest = { sched_get_priority_max(SCHED_FIFO) };
	int set = SET_OF(PAPI_TOT_INS);
	long long values[LOOPS];
	long switches;

	if (machine_is_emulated())
		ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &highest));
	CALL(PAPI_start(set));
	switches = context_switches();
	for (int i = 0; i < LOOPS; i++) {
		workload_spin(LOOP_PASSES);
		values[i] = value_of(set);
	}
	if (machine_is_emulated())
		EXPECT_EQ(switches, context_switches());
	EXPECT_GT(values[LOOPS - 1], 1LL << 32);
	for (int i = 0; i < LOOPS; i++)
		EXPECT_COUNT(COUNT_INSTRUCTIONS,
			     (i + 1) * LOOP_PASSES * SPIN_INSTRUCTIONS,
			     (i + 1) * CALL_OVERHEAD, values[i]);
}

TEST_HARNESS_MAIN
