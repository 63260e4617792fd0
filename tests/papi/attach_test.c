// SPDX-License-Identifier: GPL-2.0
/* Sets that count another task. */
#include <sys/stat.h>

#include "sets.h"
#include "support.h"

static struct gate go, done;

/* A process that spins each time it is told, for as long as it is told. */
static pid_t start_spinner(volatile long *passes)
{
	pid_t child;

	gate_init(&go);
	gate_init(&done);
	child = fork_child();
	if (child) {
		gate_wait(&done);
		return child;
	}
	pin_to_cpu(1);
	for (;;) {
		gate_open(&done);
		gate_wait(&go);
		if (!*passes)
			_exit(0);
		workload_spin(*passes);
	}
}

/* Each pause lets the spinner get to its sleep. */
static long long count_turn(int set, volatile long *passes, long length)
{
	long long value;

	sleep_ms(10);
	*passes = length;
	CALL(PAPI_start(set));
	gate_open(&go);
	gate_wait(&done);
	sleep_ms(10);
	CALL(PAPI_stop(set, &value));
	return value;
}

TEST(an_attached_process_counts_exactly)
{
	volatile long *passes = shared_memory(sizeof(*passes));
	pid_t child = start_spinner(passes);
	int set = SET_OF(PAPI_TOT_INS);
	long long constant;

	CALL(PAPI_attach(set, child));
	constant = count_turn(set, passes, 1);
	EXPECT_LT(constant, CALL_OVERHEAD);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN + constant, 0,
		     count_turn(set, passes, PASSES + 1));
	kill_child(child);
}

TEST(it_is_read_while_it_runs_and_after_it_ends)
{
	volatile long *passes = shared_memory(sizeof(*passes));
	pid_t child = start_spinner(passes);
	long long value = 0, last;
	int set = SET_OF(PAPI_TOT_INS), partway = 0;

	pin_to_cpu(0);
	CALL(PAPI_attach(set, child));
	CALL(PAPI_start(set));
	*passes = 20 * PASSES;
	gate_open(&go);
	while (value < 19 * SPUN) {
		last = value;
		usleep(500);
		value = value_of(set);
		ASSERT_GE(value, last);
		partway += value > SPUN && value < 19 * SPUN;
	}
	EXPECT_GT(partway, 0);
	gate_wait(&done);
	*passes = 0;
	gate_open(&go);
	EXPECT_EQ(0, wait_for_child(child));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 20 * SPUN, LIBRARY_OVERHEAD,
		     value_of(set));
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, &value));
	EXPECT_REFUSAL(PAPI_ECLOST, "has ended", PAPI_start(set));
	EXPECT_EQ(value, value_of(set));
	CALL(PAPI_detach(set));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
}

static void *spin_when_told(void *tid)
{
	*(pid_t *)tid = gettid();
	gate_open(&done);
	gate_wait(&go);
	workload_spin(PASSES);
	gate_open(&done);
	pause();
	return NULL;
}

TEST(several_attached_sets_run_beside_the_threads_own)
{
	int own = SET_OF(PAPI_TOT_INS), sets[3];
	pid_t tid;

	gate_init(&go);
	gate_init(&done);
	CALL(PAPI_start(own));
	for (int i = 0; i < 3; i++) {
		start_thread(spin_when_told, &tid);
		gate_wait(&done);
		sets[i] = SET_OF(PAPI_TOT_INS);
		CALL(PAPI_attach(sets[i], tid));
		CALL(PAPI_start(sets[i]));
	}
	for (int i = 0; i < 3; i++) {
		gate_open(&go);
		gate_wait(&done);
	}
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 3 * SPUN, LIBRARY_OVERHEAD,
		     value_of(sets[0]) + value_of(sets[1]) + value_of(sets[2]));
	EXPECT_EQ(PAPI_RUNNING | PAPI_ATTACHED, state_of(sets[0]));
}

TEST(wrong_targets_are_named)
{
	int set = SET_OF(PAPI_TOT_INS);
	PAPI_option_t option = { .attach = { .eventset = set } };

	EXPECT_REFUSAL(PAPI_EINVAL, "no thread", PAPI_attach(set, INT_MAX));
	EXPECT_REFUSAL(PAPI_EINVAL, "pthread_self",
		       PAPI_attach(set, pthread_self()));
	EXPECT_REFUSAL(PAPI_EINVAL, "not attached", PAPI_detach(set));
	EXPECT_EQ(0, PAPI_get_opt(PAPI_ATTACH, &option));
	CALL(PAPI_attach(set, gettid()));
	EXPECT_REFUSAL(PAPI_EINVAL, "attached already",
		       PAPI_attach(set, gettid()));
	EXPECT_EQ(1, PAPI_get_opt(PAPI_ATTACH, &option));
	EXPECT_EQ(gettid(), option.attach.tid);
}

TEST(attaching_needs_the_right_to_ptrace)
{
	REQUIRE_GUEST("a user of the device's group");
	become_member();
	EXPECT_REFUSAL(PAPI_EPERM, "ptrace",
		       PAPI_attach(SET_OF(PAPI_TOT_INS), 1));
}

TEST(a_set_user_id_program_ends_the_count_with_an_error)
{
	long long value;
	pid_t child;
	int set;

	REQUIRE_GUEST("a set-user-ID program");
	/* NOLINTNEXTLINE(cert-env33-c): a fixed command, in a guest */
	ASSERT_EQ(0, system("cp \"$(which true)\" /tmp/true"));
	ASSERT_EQ(0, chmod("/tmp/true", 04755));
	become_member();
	set = SET_OF(PAPI_TOT_INS);
	gate_init(&go);
	child = fork_child();
	if (!child) {
		gate_wait(&go);
		workload_spin(PASSES);
		_exit(execl("/tmp/true", "true", NULL));
	}
	CALL(PAPI_attach(set, child));
	CALL(PAPI_start(set));
	gate_open(&go);
	EXPECT_EQ(0, wait_for_child(child));
	EXPECT_REFUSAL(PAPI_ECLOST, "set-user-ID", PAPI_read(set, &value));
	EXPECT_REFUSAL(PAPI_ECLOST, "set-user-ID", PAPI_stop(set, &value));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD, value);
	EXPECT_REFUSAL(PAPI_ECLOST, "short", PAPI_read(set, &value));
}

TEST(two_users_of_one_thread_both_count_rightly)
{
	int set = SET_OF(PAPI_TOT_INS, PAPI_TOT_CYC);
	long long values[2];
	pid_t child;

	gate_init(&go);
	gate_init(&done);
	child = fork_child();
	if (!child) {
		int own = SET_OF(PAPI_TOT_INS);

		count_spin(own, 1);
		gate_open(&done);
		gate_wait(&go);
		_exit(!count_matches(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD,
				     count_spin(own, PASSES)));
	}
	gate_wait(&done);
	CALL(PAPI_attach(set, child));
	CALL(PAPI_start(set));
	gate_open(&go);
	EXPECT_EQ(0, wait_for_child(child));
	CALL(PAPI_stop(set, values));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD, values[0]);
}

TEST(the_second_user_is_refused_and_the_first_loses_nothing)
{
	int first = SET_OF(PAPI_TOT_INS), second = empty_set();
	long long values[32];

	add_raw_events(first, 31);
	add_raw_events(second, 1);
	CALL(PAPI_attach(second, gettid()));
	CALL(PAPI_start(first));
	workload_spin(PASSES);
	EXPECT_REFUSAL(PAPI_ECNFLCT, "holds counters", PAPI_start(second));
	workload_spin(PASSES);
	CALL(PAPI_stop(first, values));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 2 * SPUN, 2 * LIBRARY_OVERHEAD,
		     values[0]);

	/* The first is still loaded, but gives way now. */
	EXPECT_EQ(PAPI_OK, PAPI_start(second));
	EXPECT_REFUSAL(PAPI_ECNFLCT, "holds counters", PAPI_start(first));
	CALL(PAPI_stop(second, NULL));
	EXPECT_EQ(PAPI_OK, PAPI_start(first));
}

TEST(a_set_moves_around_the_counters_that_another_holds)
{
	int blocker = empty_set(), filler = empty_set(),
	    own = SET_OF(PAPI_TOT_INS);

	/* The filler pushes the blocker down to counter 0, and then goes. */
	add_raw_events(filler, PAPI_num_hwctrs() - 1);
	add_raw_events(blocker, 1);
	CALL(PAPI_attach(filler, gettid()));
	CALL(PAPI_attach(blocker, gettid()));
	CALL(PAPI_start(filler));
	CALL(PAPI_start(blocker));
	CALL(PAPI_stop(filler, NULL));
	for (int i = 0; i < 2; i++)
		EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD,
			     count_spin(own, PASSES));
}

TEST_HARNESS_MAIN
