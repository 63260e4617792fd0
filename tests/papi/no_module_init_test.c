// SPDX-License-Identifier: GPL-2.0
/* The library on a machine where the module is not loaded. */
#include "sets.h"
#include "support.h"

TEST(the_component_is_disabled_with_the_cure)
{
	REQUIRE_GUEST("a machine without the module");
	EXPECT_TRUE(
		is_disabled_because("not loaded; run 'sudo modprobe pmuctr'"));
}

TEST_HARNESS_MAIN
