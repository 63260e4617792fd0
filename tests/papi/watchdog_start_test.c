// SPDX-License-Identifier: GPL-2.0
/* The library while the NMI watchdog holds the PMU. */
#include "sets.h"
#include "support.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"

TEST(the_error_names_the_watchdog_and_its_cure_works)
{
	int set = SET_OF(PAPI_TOT_INS);

	REQUIRE_GUEST("switching the watchdog");
	EXPECT_REFUSAL(PAPI_ECNFLCT, "sysctl kernel.nmi_watchdog=0",
		       PAPI_start(set));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
	ASSERT_TRUE(write_setting(WATCHDOG, "0"));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
	/* Leave the machine as it was, once the module has let go. */
	PAPI_shutdown();
	sleep_ms(2000);
	EXPECT_TRUE(write_setting(WATCHDOG, "1"));
}

TEST_HARNESS_MAIN
