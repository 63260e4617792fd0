// SPDX-License-Identifier: GPL-2.0
/* What a multiplexed region reports for an event that is a ratio. */
#include <pmuctr.h>

#include "highlevel/log.h"
#include "support.h"

struct row {
	long long values[PC_HL_FIRST_EVENT + 1];
	struct pc_seen total;
};

/* The ratio goes from 40 to 41, in a region of 100 ns. */
static long long ratio_after(uint64_t counted_ns)
{
	struct pc_hl_event event = { 0 };
	struct pc_hl_settings settings = { .num_events = 1, .events = &event };
	struct row start = { .total = { 40, 500, 1000, .rotates = true } };
	struct row now = { .total = { 41, 500 + counted_ns, 1100,
				      .rotates = true } };
	long long results[PC_HL_FIRST_EVENT + 1];

	pc_hl_estimate(&settings, results, (void *)&now, (void *)&start);
	return results[PC_HL_FIRST_EVENT];
}

TEST(a_ratio_is_neither_scaled_nor_subtracted)
{
	EXPECT_EQ(41, ratio_after(100));
	EXPECT_EQ(41, ratio_after(25));
	EXPECT_EQ(PMUCTR_NOT_COUNTED, ratio_after(0));
}

TEST_HARNESS_MAIN
