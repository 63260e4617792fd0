// SPDX-License-Identifier: GPL-2.0
/* The estimates of a thread's own multiplexed set. */
#include <pmuctr.h>

#include "sampling.h"
#include "support.h"

/* As STEADY, where one tick is a larger part of a group's time. */
#define BRIEF 0.05

FIXTURE(many)
{
	int set;
	long long values[MOST_EVENTS];
};

FIXTURE_SETUP(many)
{
	REQUIRE_MANY_EVENTS();
	self->set = multiplexed_set(MANY_EVENTS);
}

FIXTURE_TEARDOWN(many)
{
}

TEST_F_TIMEOUT(many, are_within_one_percent_over_a_steady_second, 200)
{
	double shares[MANY_EVENTS];
	double counters = 0;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	workload_mixed(1000 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS,
				       1000 * PASSES_PER_MS, STEADY));

	ASSERT_EQ(PAPI_OK, pmuctr_counted_share(self->set, shares));
	for (int i = 0; i < MANY_EVENTS; i++) {
		EXPECT_TRUE(shares[i] > 0.1 && shares[i] <= 1);
		counters += shares[i];
	}
	/* Each counter serves one event at a time, or two that are the same. */
	EXPECT_TRUE(counters > 3 && counters < MANY_EVENTS / 2.0);
}

TEST(sixty_four_events)
{
	long long values[MOST_EVENTS];
	int set;

	REQUIRE_MANY_EVENTS();
	set = multiplexed_set(MOST_EVENTS);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	workload_mixed(100 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_TRUE(mixed_values_match(values, MOST_EVENTS, 100 * PASSES_PER_MS,
				       BRIEF));
}

TEST(past_the_limit_an_event_is_refused_and_the_set_still_runs)
{
	int set, limit, error = PAPI_OK;
	long long *values;

	REQUIRE_MANY_EVENTS();
	set = multiplexed_set(1);
	limit = PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL);
	ASSERT_GE(limit, MOST_EVENTS);
	/* A few codes are refused, as events that the processor miscounts. */
	for (int i = 1; i < 300 && (!error || error == PAPI_ENOEVNT); i++) {
		char name[PAPI_MIN_STR_LEN];

		/* It does not matter whether they ever happen. */
		snprintf(name, sizeof(name), "r%x",
			 0x100 * (1 + i / 100) + 0x50 + i % 100);
		error = PAPI_add_named_event(set, name);
	}
	EXPECT_EQ(PAPI_ECOUNT, error);
	TH_LOG("%s", pmuctr_last_error());
	ASSERT_EQ(limit, PAPI_num_events(set));
	values = calloc(limit, sizeof(*values));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	workload_mixed(80 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_TRUE(mixed_values_match(values, 1, 80 * PASSES_PER_MS, BRIEF));
	for (int i = 0; i < limit; i++)
		EXPECT_GE(values[i], 0);
}

TEST(a_set_that_fits_is_exact)
{
	int set = set_with_event(PAPI_TOT_INS);
	long long total;
	double share;

	ASSERT_EQ(PAPI_OK, PAPI_multiplex_init());
	ASSERT_EQ(PAPI_OK, PAPI_set_multiplex(set));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(30000000);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 30000000, CALL_OVERHEAD, total);
	ASSERT_EQ(PAPI_OK, pmuctr_counted_share(set, &share));
	EXPECT_TRUE(share == 1);
}

TEST_F(many, a_pinned_real_time_thread_is_rotated)
{
	REQUIRE_ROOT();
	pin_to_cpu(0);
	become_real_time();
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	for (int step = 0; step < 20; step++) {
		spin_instructions(400000);
		sleep_ms(1);
	}
	ASSERT_EQ(PAPI_OK, PAPI_reset(self->set));
	workload_mixed(300 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS,
				       300 * PASSES_PER_MS, STEADY));
}

TEST_F(many, an_event_without_a_turn_reads_zero_with_no_share)
{
	double shares[MANY_EVENTS];
	int missed = 0;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	workload_mixed(PASSES_PER_MS / 50);
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
	ASSERT_EQ(PAPI_OK, pmuctr_counted_share(self->set, shares));
	for (int i = 0; i < MANY_EVENTS; i++) {
		EXPECT_GE(self->values[i], 0);
		EXPECT_TRUE(shares[i] > 0 || self->values[i] == 0);
		missed += shares[i] == 0;
	}
	EXPECT_GT(missed, 0);
	EXPECT_LT(missed, MANY_EVENTS);
}

/* Loads less branches: 2 a pass of workload_mixed(), -1 of workload_spin(). */
#define RISE 30000000LL
#define FALL 60000000LL

static int set_with_difference(int slice_ns)
{
	PAPI_option_t option = { .multiplex.ns = slice_ns };
	int set;

	define_events("EVENT,GAP,DERIVED_SUB,PAPI_LD_INS,PAPI_BR_INS\n");
	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	MUST(PAPI_set_opt(PAPI_DEF_MPX_NS, &option) == PAPI_OK);
	set = multiplexed_set(SOME_EVENTS);
	MUST(PAPI_add_named_event(set, "GAP") == PAPI_OK);
	return set;
}

FIXTURE(difference){};

FIXTURE_VARIANT(difference)
{
	int slice_ns;
	double tolerance;
};

/* The change of phase falls into so short a round that it costs next to nothing. */
FIXTURE_VARIANT_ADD(difference, in_short_turns){ 100000, STEADY };

/*
 * The change of phase and the end each misplace up to half a round, which by
 * then is 3 ms and 6 ms: 2 M events each, against the 30 M that remain.
 */
FIXTURE_VARIANT_ADD(difference, in_growing_turns){ 0, 0.15 };

FIXTURE_SETUP(difference)
{
	REQUIRE_MANY_EVENTS();
}

FIXTURE_TEARDOWN(difference)
{
}

TEST_F(difference, rises_and_falls_with_its_terms)
{
	int set = set_with_difference(variant->slice_ns);
	long long values[SOME_EVENTS + 1];

	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	workload_mixed(RISE / (MIXED_LOADS - MIXED_BRANCHES));
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_TRUE(is_near(values[SOME_EVENTS], RISE, STEADY));
	workload_spin(FALL / SPIN_BRANCHES);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_TRUE(
		is_near(values[SOME_EVENTS], RISE - FALL, variant->tolerance));
}

/* When the loads end, a plain ratio of counts to time falls again and again. */
TEST_F(many, reads_never_fall)
{
	long long before[MANY_EVENTS];

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	ASSERT_EQ(PAPI_OK, PAPI_read(self->set, before));
	for (int step = 0; step < 600; step++) {
		if (step / 100 % 2)
			spin_instructions(100000);
		else
			workload_mixed(PASSES_PER_MS / 10);
		ASSERT_EQ(PAPI_OK, step < 599 ?
					   PAPI_read(self->set, self->values) :
					   PAPI_stop(self->set, self->values));
		for (int i = 0; i < MANY_EVENTS; i++)
			ASSERT_GE(self->values[i], before[i]);
		memcpy(before, self->values, sizeof(before));
	}
}

TEST_F(many, a_reset_leaves_the_earlier_phase_behind)
{
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	spin_instructions(50000000);
	ASSERT_EQ(PAPI_OK, PAPI_reset(self->set));
	workload_mixed(50 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS,
				       50 * PASSES_PER_MS, BRIEF));
}

TEST_F(many, a_second_run_and_a_plain_set_start_afresh)
{
	int plain = set_with_event(PAPI_TOT_INS);

	for (int run = 0; run < 2; run++) {
		long long total;

		ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
		workload_mixed(30 * PASSES_PER_MS);
		ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
		EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS,
					       30 * PASSES_PER_MS, BRIEF));

		ASSERT_EQ(PAPI_OK, PAPI_start(plain));
		spin_instructions(5000000);
		ASSERT_EQ(PAPI_OK, PAPI_stop(plain, &total));
		EXPECT_COUNT(COUNT_INSTRUCTIONS, 5000000, CALL_OVERHEAD, total);
	}
}

TEST_F(many, derived_and_software_events_take_part)
{
	const long long passes = 50 * PASSES_PER_MS;
	long long began, took;

	ASSERT_EQ(PAPI_OK, PAPI_add_event(self->set, PAPI_LST_INS));
	ASSERT_EQ(PAPI_OK, PAPI_add_named_event(self->set, "perf::TASK-CLOCK"));
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	began = PAPI_get_virt_nsec();
	workload_mixed(passes);
	took = PAPI_get_virt_nsec() - began;
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
	EXPECT_TRUE(is_near(self->values[MANY_EVENTS],
			    passes * (MIXED_LOADS + MIXED_STORES), BRIEF));
	EXPECT_TRUE(is_near(self->values[MANY_EVENTS + 1], took, STEADY));
}

TEST_F(many, the_force_sw_flag_changes_nothing)
{
	int count = MANY_EVENTS, codes[MANY_EVENTS], set = PAPI_NULL;
	PAPI_option_t option;

	ASSERT_EQ(PAPI_OK, PAPI_list_events(self->set, codes, &count));
	ASSERT_EQ(PAPI_OK, PAPI_create_eventset(&set));
	ASSERT_EQ(PAPI_OK, PAPI_assign_eventset_component(set, 0));
	option.multiplex = (PAPI_multiplex_option_t){ set, 500000,
						      PAPI_MULTIPLEX_FORCE_SW };
	ASSERT_EQ(PAPI_OK, PAPI_set_opt(PAPI_MULTIPLEX, &option));
	ASSERT_EQ(PAPI_OK, PAPI_add_events(set, codes, count));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	workload_mixed(30 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, self->values));
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS,
				       30 * PASSES_PER_MS, BRIEF));
}

static volatile int calls;

static void note(int set, void *pc, long long vector, void *context)
{
	calls++;
}

TEST_F(many, can_be_polled_but_cannot_overflow_in_hardware)
{
	int count = MANY_EVENTS, codes[MANY_EVENTS];

	ASSERT_EQ(PAPI_OK, PAPI_list_events(self->set, codes, &count));
	ASSERT_EQ(PAPI_OK, PAPI_overflow(self->set, codes[0], 1000, 0, note));
	EXPECT_EQ(PAPI_ECNFLCT, PAPI_start(self->set));
	EXPECT_NE(NULL, strstr(pmuctr_last_error(), "FORCE_SW"));

	ASSERT_EQ(PAPI_OK, PAPI_overflow(self->set, codes[0], 40000000,
					 PAPI_OVERFLOW_FORCE_SW, note));
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	workload_mixed(110 * PASSES_PER_MS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, NULL));
	EXPECT_EQ(2, calls);
}

TEST_HARNESS_MAIN
