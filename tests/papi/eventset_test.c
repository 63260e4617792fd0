// SPDX-License-Identifier: GPL-2.0
/* The life cycle of the library and of an event set, and each wrong turn in it. */
#include "sets.h"
#include "support.h"

TEST(init_takes_only_its_own_version)
{
	int set = PAPI_NULL;

	EXPECT_EQ(PAPI_NOT_INITED, PAPI_is_initialized());
	EXPECT_EQ(PAPI_ENOINIT, PAPI_create_eventset(&set));
	EXPECT_REFUSAL(PAPI_EINVAL, "PAPI_VER_CURRENT",
		       PAPI_library_init(PAPI_VER_CURRENT + 1));
	EXPECT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	EXPECT_EQ(PAPI_LOW_LEVEL_INITED, PAPI_is_initialized());
	set = SET_OF(PAPI_TOT_INS);
	EXPECT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	EXPECT_EQ(1, PAPI_num_events(set));
}

TEST(shutdown_frees_everything_and_init_may_follow)
{
	long long value;

	PAPI_shutdown();
	for (int i = 0; i < 3; i++) {
		int set = SET_OF(PAPI_TOT_INS), attached = SET_OF(PAPI_TOT_CYC);

		EXPECT_EQ(0, set);
		EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
			     count_spin(set, PASSES));
		CALL(PAPI_start(set));
		CALL(PAPI_attach(attached, gettid()));
		CALL(PAPI_start(attached));
		EXPECT_EQ(1, count_pages());
		PAPI_shutdown();
		EXPECT_EQ(PAPI_NOT_INITED, PAPI_is_initialized());
		EXPECT_EQ(PAPI_ENOEVST, PAPI_read(set, &value));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_start(set));
		EXPECT_EQ(-1, find_descriptor());
		EXPECT_EQ(0, count_pages());
	}
}

TEST(handles_are_the_lowest_that_are_free)
{
	int set = 0;

	for (int i = 0; i < 600; i++)
		ASSERT_EQ(i, empty_set());
	EXPECT_REFUSAL(PAPI_EINVAL, "PAPI_NULL", PAPI_create_eventset(&set));
	EXPECT_EQ(PAPI_EINVAL, PAPI_create_eventset(NULL));
	destroy_set(550);
	destroy_set(3);
	EXPECT_EQ(3, empty_set());
	EXPECT_EQ(550, empty_set());
	EXPECT_EQ(600, empty_set());
}

TEST(a_bad_handle_is_refused_even_beside_a_running_set)
{
	int running = SET_OF(PAPI_TOT_INS), gone = SET_OF(PAPI_TOT_INS);
	int handles[] = { PAPI_NULL, gone, 77, INT_MAX, INT_MIN };
	long long value;
	int number = 0;

	count_spin(gone, 1);
	destroy_set(gone);
	EXPECT_EQ(PAPI_ENOEVST, PAPI_start(gone));
	CALL(PAPI_start(running));
	for (size_t i = 0; i < ARRAY_SIZE(handles); i++) {
		int set = handles[i];

		EXPECT_EQ(PAPI_ENOEVST, PAPI_start(set));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_stop(set, &value));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_read(set, &value));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_accum(set, &value));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_write(set, &value));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_reset(set));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_state(set, &number));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_num_events(set));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_add_event(set, PAPI_TOT_CYC));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_cleanup_eventset(set));
		EXPECT_EQ(PAPI_ENOEVST, PAPI_destroy_eventset(&set));
		EXPECT_EQ(0, PAPI_get_multiplex(set));
	}
	EXPECT_EQ(PAPI_OK, PAPI_stop(running, NULL));
}

TEST(an_unbound_set_cannot_count)
{
	int set = empty_set();
	long long value;

	CALL(PAPI_cleanup_eventset(set));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
	EXPECT_REFUSAL(PAPI_ENOCMP, "add an event", PAPI_start(set));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_stop(set, &value));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_read(set, &value));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_reset(set));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_set_multiplex(set));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_attach(set, gettid()));
	EXPECT_EQ(PAPI_EINVAL, PAPI_remove_event(set, PAPI_TOT_INS));
	EXPECT_EQ(PAPI_EINVAL, PAPI_add_event(set, 5));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_get_eventset_component(set));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_assign_eventset_component(set, 9));
	EXPECT_EQ(PAPI_OK, PAPI_assign_eventset_component(set, 0));
	EXPECT_EQ(PAPI_EINVAL, PAPI_assign_eventset_component(set, 0));
	EXPECT_EQ(0, PAPI_get_eventset_component(set));
	EXPECT_REFUSAL(PAPI_EINVAL, "empty", PAPI_start(set));
	EXPECT_EQ(PAPI_OK, PAPI_destroy_eventset(&set));
	EXPECT_EQ(PAPI_NULL, set);
}

TEST(a_running_set_cannot_change)
{
	int set = SET_OF(PAPI_TOT_INS), other = SET_OF(PAPI_TOT_CYC);

	CALL(PAPI_start(set));
	workload_spin(PASSES);
	EXPECT_EQ(PAPI_RUNNING, state_of(set));
	EXPECT_EQ(PAPI_EISRUN, PAPI_start(set));
	EXPECT_REFUSAL(PAPI_EISRUN, "already runs", PAPI_start(other));
	EXPECT_EQ(PAPI_EISRUN, PAPI_add_event(set, PAPI_TOT_CYC));
	EXPECT_EQ(PAPI_EISRUN, PAPI_remove_event(set, PAPI_TOT_INS));
	EXPECT_EQ(PAPI_EISRUN, PAPI_cleanup_eventset(set));
	EXPECT_EQ(PAPI_EISRUN, PAPI_destroy_eventset(&set));
	EXPECT_EQ(PAPI_EISRUN, set_domain(set, PAPI_DOM_USER));
	EXPECT_EQ(PAPI_EINVAL, PAPI_read(set, NULL));
	EXPECT_EQ(PAPI_EINVAL, PAPI_accum(set, NULL));
	EXPECT_EQ(PAPI_ENOTRUN, PAPI_stop(other, NULL));
	/* Each refusal takes some instructions, to be put into words. */
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, 10 * LIBRARY_OVERHEAD,
		     value_of(set));
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	EXPECT_EQ(PAPI_ENOTRUN, PAPI_stop(set, NULL));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
}

TEST(a_stopped_set_keeps_its_last_values)
{
	int set = SET_OF(PAPI_TOT_INS);
	long long sum = 7, last;

	EXPECT_EQ(0, value_of(set));
	last = count_spin(set, PASSES);
	EXPECT_EQ(PAPI_OK, PAPI_write(set, &sum));
	EXPECT_EQ(last, value_of(set));
	EXPECT_EQ(PAPI_OK, PAPI_accum(set, &sum));
	EXPECT_EQ(last + 7, sum);
	EXPECT_EQ(0, value_of(set));
	count_spin(set, PASSES);
	EXPECT_EQ(PAPI_OK, PAPI_reset(set));
	EXPECT_EQ(0, value_of(set));
	EXPECT_REFUSAL(PAPI_EINVAL, "PAPI_cleanup_eventset",
		       PAPI_destroy_eventset(&set));
}

TEST(a_failed_add_leaves_the_set_as_it_was)
{
	int set = SET_OF(PAPI_TOT_INS);
	long long values[32];
	int count;

	EXPECT_REFUSAL(PAPI_ECNFLCT, "PAPI_TOT_INS is in the event set",
		       PAPI_add_event(set, PAPI_TOT_INS));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_named_event(set, "NO_SUCH_EVENT"));
	count = 1 + add_raw_events(set, 31);
	EXPECT_TRUE(reason_has("no counter is left"));
	EXPECT_GE(count, PAPI_num_hwctrs());
	EXPECT_EQ(count, PAPI_num_events(set));
	CALL(PAPI_start(set));
	workload_spin(PASSES);
	CALL(PAPI_stop(set, values));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD, values[0]);
}

TEST(removing_an_event_closes_the_gap)
{
	int set = SET_OF(PAPI_TOT_CYC, PAPI_BR_INS, PAPI_TOT_INS);
	int codes[3] = { 0 }, number = 0;
	long long values[3];

	CALL(PAPI_start(set));
	CALL(PAPI_stop(set, values));
	EXPECT_EQ(PAPI_OK, PAPI_remove_named_event(set, "PAPI_BR_INS"));
	EXPECT_EQ(PAPI_EINVAL, PAPI_remove_event(set, PAPI_BR_INS));
	EXPECT_EQ(PAPI_OK, PAPI_list_events(set, NULL, &number));
	EXPECT_EQ(2, number);
	number = 1;
	EXPECT_EQ(PAPI_OK, PAPI_list_events(set, codes, &number));
	EXPECT_EQ(1, number);
	EXPECT_EQ(0, codes[1]);
	number = 3;
	EXPECT_EQ(PAPI_OK, PAPI_list_events(set, codes, &number));
	EXPECT_EQ(2, number);
	EXPECT_EQ(PAPI_TOT_CYC, codes[0]);
	EXPECT_EQ(PAPI_TOT_INS, codes[1]);
	CALL(PAPI_start(set));
	workload_spin(PASSES);
	CALL(PAPI_stop(set, values));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD, values[1]);
}

TEST(lists_of_events_report_how_far_they_got)
{
	int codes[] = { PAPI_TOT_INS, PAPI_TOT_CYC, PAPI_TOT_INS };
	int set = empty_set();

	EXPECT_EQ(PAPI_EINVAL, PAPI_add_events(set, codes, 0));
	EXPECT_EQ(PAPI_EINVAL, PAPI_add_events(set, NULL, 1));
	EXPECT_EQ(2, PAPI_add_events(set, codes, 3));
	EXPECT_EQ(PAPI_ECNFLCT, PAPI_add_events(set, codes, 3));
	EXPECT_EQ(2, PAPI_remove_events(set, codes, 3));
	EXPECT_EQ(PAPI_EINVAL, PAPI_remove_events(set, codes, 1));
	EXPECT_EQ(PAPI_OK, PAPI_add_events(set, codes, 2));
	EXPECT_EQ(PAPI_OK, PAPI_remove_events(set, codes, 2));
	EXPECT_EQ(0, PAPI_num_events(set));
}

TEST(cleanup_drops_the_options)
{
	int set = SET_OF(PAPI_TOT_INS);

	CALL(PAPI_set_multiplex(set));
	CALL(PAPI_attach(set, gettid()));
	EXPECT_EQ(PAPI_STOPPED | PAPI_MULTIPLEXING | PAPI_ATTACHED,
		  state_of(set));
	CALL(PAPI_cleanup_eventset(set));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
	CALL(PAPI_add_event(set, PAPI_TOT_INS));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
}

TEST_HARNESS_MAIN
