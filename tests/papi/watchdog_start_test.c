// SPDX-License-Identifier: GPL-2.0
/* The library while the NMI watchdog holds the PMU. */
#include "sets.h"
#include "support.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define MAY_PAUSE "/sys/module/pmuctr/parameters/pause_watchdog"

TEST(a_start_pauses_it_unless_that_is_forbidden)
{
	int set = SET_OF(PAPI_TOT_INS);

	REQUIRE_GUEST("switching the watchdog");
	REQUIRE(write_setting(MAY_PAUSE, "0"), "a watchdog that uses the PMU");
	ASSERT_TRUE(write_setting(WATCHDOG, "1"));
	EXPECT_REFUSAL(PAPI_ECNFLCT, "sysctl kernel.nmi_watchdog=0",
		       PAPI_start(set));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
	ASSERT_TRUE(write_setting(MAY_PAUSE, "1"));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
}

TEST_HARNESS_MAIN
