// SPDX-License-Identifier: GPL-2.0
/* The library and perf_event take turns with the PMU. */
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "sets.h"
#include "support.h"

/* Longer than an idle configuration keeps the PMU. */
#define IDLE_MS 2000

static int open_perf_event(void)
{
	struct perf_event_attr instructions = {
		.size = sizeof(instructions),
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.exclude_kernel = 1,
	};

	return (int)syscall(SYS_perf_event_open, &instructions, 0, -1, -1, 0);
}

TEST(an_idle_program_lets_perf_in_and_is_then_told_of_it)
{
	int set = SET_OF(PAPI_TOT_INS), fd;
	long long value;

	REQUIRE_GUEST("an idle PMU");
	CALL(PAPI_start(set));
	/* On x86 perf is refused; on Arm its event waits. */
	fd = open_perf_event();
	if (fd >= 0) {
		workload_spin(PASSES);
		ASSERT_EQ(sizeof(value), read(fd, &value, sizeof(value)));
		EXPECT_EQ(0, value);
		close(fd);
	}
	CALL(PAPI_stop(set, NULL));
	sleep_ms(IDLE_MS);
	fd = open_perf_event();
	ASSERT_GE(fd, 0);
	workload_spin(PASSES);
	ASSERT_EQ(sizeof(value), read(fd, &value, sizeof(value)));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD, value);
	EXPECT_REFUSAL(PAPI_ECNFLCT, "perf_event holds the PMU",
		       PAPI_start(set));
	close(fd);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
}

TEST_HARNESS_MAIN
