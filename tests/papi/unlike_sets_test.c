// SPDX-License-Identifier: GPL-2.0
/* A thread that moves between unlike CPUs gets a right count, or is told. */
#include "sets.h"
#include "support.h"

#define MOVES 4

/* On the emulated Alder Lake, even CPUs are the large cores. */
#define ON_LARGE "adl_glc::PAPI_TOT_INS"
#define ON_SMALL "adl_grt::PAPI_TOT_INS"
#define REQUIRE_HYBRID()                                 \
	REQUIRE(!strcmp(machine_name(), "intel-hybrid"), \
		"the emulated hybrid machine")

/* Each CPU gets half of the loops. */
static int count_while_moving(int set, long long *values)
{
	pin_to_cpu(0);
	CALL(PAPI_start(set));
	for (int i = 0; i < MOVES; i++) {
		pin_to_cpu(i);
		workload_spin(PASSES);
	}
	return PAPI_stop(set, values);
}

TEST(a_preset_counts_on_every_kind_however_full_the_set)
{
	int set = SET_OF(PAPI_TOT_INS);
	long long values[32];

	REQUIRE_CPUS(2);
	for (int round = 0; round < 2; round++) {
		EXPECT_EQ(PAPI_OK, count_while_moving(set, values));
		EXPECT_COUNT(COUNT_INSTRUCTIONS, MOVES * SPUN, LIBRARY_OVERHEAD,
			     values[0]);
		add_raw_events(set, 31);
	}
}

TEST(an_event_of_one_kind_is_partial_once_the_thread_has_left_it)
{
	int set = empty_set();
	long long value;

	REQUIRE_HYBRID();
	CALL(PAPI_add_named_event(set, ON_LARGE));
	EXPECT_REFUSAL(PAPI_ECLOST, "partial", count_while_moving(set, &value));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, MOVES / 2 * SPUN, LIBRARY_OVERHEAD,
		     value);
	EXPECT_EQ(PAPI_ECLOST, PAPI_read(set, &value));

	/* A start or a reset on the right kind clears the slate. */
	pin_to_cpu(0);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD,
		     count_spin(set, PASSES));
	CALL(PAPI_start(set));
	pin_to_cpu(1);
	EXPECT_REFUSAL(PAPI_ECLOST, "taskset", pmuctr_read(set, &value, 1));
	pin_to_cpu(0);
	CALL(PAPI_reset(set));
	workload_spin(PASSES);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD, value_of(set));
}

TEST(an_event_for_each_kind_adds_up_without_an_error)
{
	int set = empty_set();
	long long values[2];

	REQUIRE_HYBRID();
	CALL(PAPI_add_named_event(set, ON_LARGE));
	CALL(PAPI_add_named_event(set, ON_SMALL));
	EXPECT_EQ(PAPI_OK, count_while_moving(set, values));
	for (int i = 0; i < 2; i++)
		EXPECT_COUNT(COUNT_INSTRUCTIONS, MOVES / 2 * SPUN,
			     LIBRARY_OVERHEAD, values[i]);
}

TEST_HARNESS_MAIN
