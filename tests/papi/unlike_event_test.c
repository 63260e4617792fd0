// SPDX-License-Identifier: GPL-2.0
/* Presets of a thread that moves between CPUs with different PMUs. */
#include "sets.h"
#include "support.h"

static long long count_on_both(int event)
{
	int set = SET_OF(event);
	long long value;

	pin_to_cpu(0);
	CALL(PAPI_start(set));
	workload_mixed(PASSES);
	pin_to_cpu(1);
	workload_mixed(2 * PASSES);
	CALL(PAPI_stop(set, &value));
	destroy_set(set);
	return value;
}

TEST(one_term_counts_on_every_kind)
{
	REQUIRE_CPUS(2);
	REQUIRE_COUNT(COUNT_LOADS);
	EXPECT_COUNT(COUNT_LOADS, 3 * PASSES * MIXED_LOADS, LIBRARY_OVERHEAD,
		     count_on_both(PAPI_LD_INS));
}

#ifdef __x86_64__
/* The two core types of a hybrid have other codes for these. */
TEST(terms_of_different_kinds_add_up)
{
	REQUIRE_CPUS(2);
	REQUIRE_COUNT(COUNT_BRANCHES);
	EXPECT_COUNT(COUNT_BRANCHES, 3 * PASSES * MIXED_BRANCHES,
		     LIBRARY_OVERHEAD, count_on_both(PAPI_BR_CN));
	EXPECT_COUNT(COUNT_BRANCHES,
		     3 * PASSES * (MIXED_BRANCHES - MIXED_TAKEN_BRANCHES),
		     LIBRARY_OVERHEAD, count_on_both(PAPI_BR_NTK));
}
#endif

TEST_HARNESS_MAIN
