// SPDX-License-Identifier: GPL-2.0
/* Arm's counters have 32 bits, and the page read uses no more on any machine. */
#include "sets.h"
#include "support.h"

#define LOOPS 9
#define LOOP_PASSES 250000000LL

FIXTURE(wrap){};

FIXTURE_SETUP(wrap)
{
	if (machine_is_emulated())
		keep_the_cpu(true);
}

FIXTURE_TEARDOWN_PARENT(wrap)
{
	if (machine_is_emulated())
		keep_the_cpu(false);
}

TEST_F_TIMEOUT(wrap, counts_beyond_32_bits_without_a_context_switch, 200)
{
	int set = SET_OF(PAPI_TOT_INS);
	long long values[LOOPS];
	long switches;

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
