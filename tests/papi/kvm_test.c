// SPDX-License-Identifier: GPL-2.0
/* The library in a thread that runs a KVM guest. */
#include "sets.h"
#include "support.h"
#include "vcpu.h"

TEST(a_guest_is_left_out_or_reported_and_the_next_count_is_right)
{
	bool filters = pmu_filters_guests();
	struct vcpu vcpu;
	long long count;
	int set;

	REQUIRE(kvm_is_available(), "KVM");
	REQUIRE_ROOT();
	set = SET_OF(PAPI_TOT_INS);
	ASSERT_EQ(0, try_create_vcpu(&vcpu));
	run_vcpu(&vcpu, 1);

	CALL(PAPI_start(set));
	workload_spin(PASSES);
	run_vcpu(&vcpu, 10 * PASSES);
	if (filters) {
		CALL(PAPI_stop(set, &count));
		EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD, count);
	} else {
		EXPECT_REFUSAL(PAPI_ECLOST, "KVM guest",
			       PAPI_stop(set, &count));
	}
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
}

TEST_HARNESS_MAIN
