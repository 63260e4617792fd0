// SPDX-License-Identifier: GPL-2.0
/* The library on a machine that has no PMU. */
#include "sets.h"
#include "support.h"

TEST(the_component_is_disabled_with_the_cure)
{
	REQUIRE_GUEST("a machine without a PMU");
	EXPECT_TRUE(is_disabled_because("enable the virtual PMU"));
}

TEST_HARNESS_MAIN
