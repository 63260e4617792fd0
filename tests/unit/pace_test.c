// SPDX-License-Identifier: GPL-2.0
/* The guard against slow overflow handlers, on a simulated thread. */
#include "overflow/pace.h"
#include "base/random.h"
#include "support.h"

#define RUN_NS 1000000000ULL
#define SIGNAL_NS 5000

struct outcome {
	uint64_t progress; /* the time that the program had */
	uint64_t dropped;
};

/* Time is the event. The program's registers change as it makes progress. */
static struct outcome simulate(uint64_t period, uint64_t handler_ns)
{
	struct outcome outcome = { 0 };
	struct pc_pace pace = { 0 };
	uint64_t now = 0, due = period;

	while (now < RUN_NS) {
		if (now < due) {
			outcome.progress += due - now;
			now = due;
		}
		now += SIGNAL_NS / 2;
		due = (now / period + 1) * period;
		if (pc_pace_allow(&pace, outcome.progress, 1, now)) {
			pc_pace_returned(&pace, now, now + handler_ns);
			now += handler_ns;
		} else {
			outcome.dropped++;
		}
		now += SIGNAL_NS / 2;
	}
	return outcome;
}

TEST(a_handler_that_keeps_up_misses_nothing)
{
	uint64_t seed = 1;

	for (int round = 0; round < 200; round++) {
		uint64_t period = 20000 + pc_random_below(&seed, 1000000);
		uint64_t handler = pc_random_below(&seed, period - SIGNAL_NS);

		ASSERT_EQ(0, simulate(period, handler).dropped);
	}
}

/* Half of the time, less the dropped signals: at most a quarter of that. */
TEST(a_handler_that_cannot_leaves_the_program_a_third_of_the_time)
{
	uint64_t seed = 2;

	for (int round = 0; round < 200; round++) {
		uint64_t period = 20000 + pc_random_below(&seed, 1000000);
		uint64_t handler = period - SIGNAL_NS +
				   pc_random_below(&seed, round % 2 ?
								  20 * period :
								  SIGNAL_NS);

		ASSERT_GT(simulate(period, handler).progress, RUN_NS / 3);
	}
}

TEST(another_event_is_served_at_the_same_registers_but_only_once)
{
	struct pc_pace pace = { 0 };

	ASSERT_TRUE(pc_pace_allow(&pace, 7, 1, 1000000));
	pc_pace_returned(&pace, 1000000, 1000100);
	ASSERT_TRUE(pc_pace_allow(&pace, 7, 2, 1005000));
	pc_pace_returned(&pace, 1005000, 1005100);
	EXPECT_FALSE(pc_pace_allow(&pace, 7, 1, 1010000));
}

TEST(a_loop_that_changes_no_register_is_not_taken_for_starving)
{
	struct pc_pace pace = { 0 };

	for (uint64_t now = 100000; now < RUN_NS; now += 100000) {
		ASSERT_TRUE(pc_pace_allow(&pace, 7, 1, now));
		pc_pace_returned(&pace, now, now + 1000);
	}
}

TEST_HARNESS_MAIN
