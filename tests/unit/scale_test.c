// SPDX-License-Identifier: GPL-2.0
/* The estimator and the schedule of turns, on simulated programs. */
#include <math.h>

#include "base/scale.h"
#include "multiplex/schedule.h"
#include "base/random.h"
#include "support.h"

#define MS 1000000ULL
#define SLICE (10 * MS)
#define GROUPS 4

static const struct pc_tally start;

/* Small, large and extreme numbers alike. */
static uint64_t any_size(uint64_t *seed)
{
	return pc_random(seed) >> (2 + pc_random_below(seed, 62));
}

static struct pc_tally advance(struct pc_tally tally, uint64_t *seed)
{
	uint64_t ran = any_size(seed);

	tally.count += ran ? any_size(seed) : 0;
	tally.ran += ran;
	tally.elapsed += ran + any_size(seed) / 2;
	return tally;
}

TEST(an_estimate_holds_what_was_seen_and_never_wraps)
{
	uint64_t seed = 1;

	for (int round = 0; round < 200000; round++) {
		struct pc_tally then = advance(start, &seed);
		struct pc_tally now = advance(then, &seed);
		int64_t estimate = pc_scale(&then, &now);
		uint64_t seen = now.count - then.count;
		uint64_t ran = now.ran - then.ran;
		long double exact =
			(long double)seen * (now.elapsed - then.elapsed) / ran;

		ASSERT_GE(estimate, (int64_t)seen);
		if (ran >= PC_SCALE_EVIDENCE_NS)
			ASSERT_TRUE(fabsl(fminl(exact, INT64_MAX) - estimate) <=
				    0.5 + exact * 1e-15);
	}
}

TEST(an_event_that_was_always_counted_is_exact)
{
	uint64_t seed = 2;

	for (int round = 0; round < 10000; round++) {
		uint64_t count = any_size(&seed), time = any_size(&seed);
		const struct pc_tally now = { count, time, time };

		ASSERT_EQ(count, pc_scale(&start, &now));
	}
}

TEST(a_reset_forgets_the_old_rate_once_there_is_a_new_one)
{
	const struct pc_tally then = { 1000 * MS, 100 * MS, 400 * MS };
	const struct pc_tally no_turn = { 1000 * MS, 100 * MS, 401 * MS };
	const struct pc_tally idle_turn = { 1000 * MS, 101 * MS, 404 * MS };

	EXPECT_EQ(10 * MS, pc_scale(&then, &no_turn));
	EXPECT_EQ(0, pc_scale(&then, &idle_turn));
}

TEST(turns_start_short_and_grow_to_full_length)
{
	EXPECT_EQ(PC_TURN_FIRST_NS, pc_turn_mean(SLICE, 0));
	EXPECT_EQ(SLICE / 2, pc_turn_mean(SLICE, SLICE / 2 * PC_TURNS_PER_AGE));
	EXPECT_EQ(SLICE, pc_turn_mean(SLICE, UINT64_MAX));
	EXPECT_EQ(MS / 2, pc_turn_mean(MS / 2, 0));
	EXPECT_EQ(PC_TURN_SHORTEST_NS, pc_turn_mean(1, 0));
}

TEST(every_group_runs_in_the_first_round_and_none_falls_behind)
{
	uint64_t seed = 3;

	for (int count = 2; count <= 48; count++) {
		uint64_t ran[48] = { 0 };
		int group = 0;

		for (int turn = 1; turn <= 100 * count; turn++) {
			int last = group;

			ran[group] += pc_turn_length(MS, &seed);
			group = pc_turn_group(ran, count, group, MS, &seed);
			ASSERT_NE(last, group);
			for (int i = 0; turn == count && i < count; i++)
				ASSERT_NE(0, ran[i]);
		}
		for (int i = 0; i < count; i++)
			ASSERT_LT(fabs((double)ran[i] / (100 * MS) - 1), 0.1);
	}
}

/* Events up to @time of a program that is busy for half of each @period. */
static uint64_t square_wave(uint64_t time, uint64_t period)
{
	uint64_t rest = time % period;

	return time / period * (period / 2) +
	       (rest < period / 2 ? rest : period / 2);
}

/* The worst relative error of any group, after 30 s of turns of full length. */
static double worst_error(uint64_t period, uint64_t *seed)
{
	uint64_t ran[GROUPS] = { 0 }, seen[GROUPS] = { 0 }, time = 0;
	double worst = 0;
	int group = 0;

	while (time < 30000 * MS) {
		uint64_t end = time + pc_turn_length(SLICE, seed);

		seen[group] +=
			square_wave(end, period) - square_wave(time, period);
		ran[group] += end - time;
		time = end;
		group = pc_turn_group(ran, GROUPS, group, SLICE, seed);
	}
	for (int i = 0; i < GROUPS; i++) {
		const struct pc_tally now = { seen[i], ran[i], time };
		double ratio = (double)pc_scale(&start, &now) /
			       square_wave(time, period);

		worst = fmax(worst, fabs(ratio - 1));
	}
	return worst;
}

/*
 * A fixed rota is 100% out at 2 and 4 turns. Each group's 750 turns, placed
 * by chance, have a standard error below 1 / sqrt(750); four are allowed.
 */
TEST(no_period_of_the_program_locks_onto_the_turns)
{
	uint64_t seed = 4;

	for (uint64_t period = SLICE / 4; period <= 16 * SLICE;
	     period += SLICE / 4)
		ASSERT_LT(worst_error(period, &seed), 4 / sqrt(750));
}

TEST_HARNESS_MAIN
