// SPDX-License-Identifier: GPL-2.0
/* Nothing that a child does touches its parent's counts. */
#include <sched.h>
#include <sys/syscall.h>

#include "sets.h"
#include "support.h"

/* What the C library does for a fork and a wait, in the parent. */
#define FORK_OVERHEAD 10000

static int set;

static pid_t raw_fork(void)
{
	return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

static bool counts_itself(int own)
{
	return count_matches(COUNT_INSTRUCTIONS, 3 * SPUN, LIBRARY_OVERHEAD,
			     count_spin(own, 3 * PASSES));
}

FIXTURE(child){};

FIXTURE_VARIANT(child)
{
	pid_t (*fork)(void);
};

/* clang-format off */
FIXTURE_VARIANT_ADD(child, of_fork) { fork };
FIXTURE_VARIANT_ADD(child, without_atfork_handlers) { raw_fork };
/* clang-format on */

FIXTURE_SETUP(child)
{
	set = SET_OF(PAPI_TOT_INS);
}

FIXTURE_TEARDOWN(child)
{
}

/* Runs @check in a child, between two loops that the parent counts. */
#define EXPECT_IN_CHILD(check)                                            \
	do {                                                              \
		pid_t child;                                              \
                                                                          \
		CALL(PAPI_start(set));                                    \
		workload_spin(PASSES);                                    \
		child = variant->fork();                                  \
		if (!child)                                               \
			_exit(!(check));                                  \
		EXPECT_EQ(0, wait_for_child(child));                      \
		workload_spin(PASSES);                                    \
		EXPECT_COUNT(COUNT_INSTRUCTIONS, 2 * SPUN, FORK_OVERHEAD, \
			     value_of(set));                              \
	} while (0)

static bool is_told_that_it_is_not_counted(void)
{
	long long value;

	return pmuctr_read(set, &value, 1) == PAPI_ECLOST &&
	       PAPI_is_initialized() && state_of(set) == PAPI_RUNNING &&
	       PAPI_read(set, &value) == PAPI_ECLOST && reason_has("fork") &&
	       PAPI_reset(set) == PAPI_ECLOST &&
	       PAPI_stop(set, &value) == PAPI_ECLOST && counts_itself(set);
}

TEST_F(child, gets_an_error_from_a_running_set_and_can_restart_it)
{
	EXPECT_IN_CHILD(is_told_that_it_is_not_counted());
}

static bool starts_afresh(void)
{
	return PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
	       PAPI_num_events(set) == PAPI_ENOEVST &&
	       counts_itself(SET_OF(PAPI_TOT_INS));
}

TEST_F(child, starts_afresh_with_init)
{
	EXPECT_IN_CHILD(starts_afresh());
}

TEST_F(child, may_shut_down_first)
{
	EXPECT_IN_CHILD(
		(PAPI_shutdown(), find_descriptor() < 0 && starts_afresh()));
}

TEST_F(child, counts_itself_with_a_set_that_was_stopped)
{
	int stopped = SET_OF(PAPI_TOT_INS), inheriting = SET_OF(PAPI_TOT_INS);
	long long last = count_spin(stopped, PASSES);

	CALL(set_inherit(inheriting));
	EXPECT_IN_CHILD(value_of(stopped) == last && counts_itself(stopped) &&
			counts_itself(inheriting));
}

TEST_F(child, cannot_stop_an_attached_set)
{
	CALL(PAPI_attach(set, gettid()));
	EXPECT_IN_CHILD(PAPI_stop(set, NULL) == PAPI_ECLOST);
}

TEST_F(child, may_execute_a_program)
{
	EXPECT_IN_CHILD(execlp("true", "true", NULL) == 0);
}

static void *hold_the_library(void *unused)
{
	for (;;) {
		int own = SET_OF(PAPI_TOT_CYC);

		CALL(PAPI_attach(own, gettid()));
		destroy_set(own);
	}
	return NULL;
}

TEST(locks_that_another_thread_holds_do_not_follow_a_fork)
{
	set = SET_OF(PAPI_TOT_INS);
	start_thread(hold_the_library, NULL);
	for (int i = 0; i < 10; i++) {
		pid_t child;

		sleep_ms(1);
		child = fork_child();
		if (!child)
			_exit(!starts_afresh());
		EXPECT_EQ(0, wait_for_child(child));
	}
}

static long long seen_by_child;

static int read_and_spin(void *unused)
{
	workload_spin(5 * PASSES);
	return PAPI_read(set, &seen_by_child);
}

/* Such a child has the thread's TLS, but not its counters. */
static void expect_unharmed_by(struct __test_metadata *_metadata, int flags)
{
	static char stack[256 * 1024] __attribute__((aligned(16)));

	set = SET_OF(PAPI_TOT_INS);
	CALL(PAPI_start(set));
	workload_spin(PASSES);
	EXPECT_EQ(0, wait_for_child(clone(read_and_spin, stack + sizeof(stack),
					  flags | SIGCHLD, NULL)));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, FORK_OVERHEAD, seen_by_child);
	workload_spin(PASSES);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 2 * SPUN, FORK_OVERHEAD,
		     value_of(set));
	CALL(PAPI_stop(set, NULL));
	EXPECT_TRUE(counts_itself(set));
}

TEST(a_vfork_child_does_not_read_the_hardware)
{
	expect_unharmed_by(_metadata, CLONE_VM | CLONE_VFORK);
}

TEST(a_child_that_shares_memory_does_not_read_the_hardware)
{
	expect_unharmed_by(_metadata, CLONE_VM);
}

TEST_HARNESS_MAIN
