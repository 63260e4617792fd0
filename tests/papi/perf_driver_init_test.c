// SPDX-License-Identifier: GPL-2.0
/* The library where the kernel's own Arm driver has the PMU. */
#include "sets.h"
#include "support.h"

TEST(the_component_is_disabled_with_the_cure)
{
	REQUIRE_GUEST("the stock driver");
	EXPECT_TRUE(is_disabled_because(
		"initcall_blacklist=armv8_pmu_driver_init"));
}

TEST_HARNESS_MAIN
