// SPDX-License-Identifier: GPL-2.0
/* A program does not notice that its events are being rotated. */
#include <glob.h>
#include <pmuctr.h>
#include <poll.h>
#include <pthread.h>
#include <sys/time.h>

#include "sampling.h"
#include "support.h"

#define PASSES 3000000
/* The thread's share of ticks and switches, over only a few turns. */
#define TOLERANCE 0.05

static volatile int signals, wrong;
static int set;

FIXTURE(rotating)
{
	long long values[MANY_EVENTS];
};

FIXTURE_SETUP(rotating)
{
	REQUIRE_MANY_EVENTS();
	set = multiplexed_set(MANY_EVENTS);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
}

FIXTURE_TEARDOWN(rotating)
{
}

static void count_signal(int signal)
{
	signals++;
}

static size_t thread_count(void)
{
	glob_t tasks;
	size_t count;

	MUST(!glob("/proc/self/task/*", 0, NULL, &tasks));
	count = tasks.gl_pathc;
	globfree(&tasks);
	return count;
}

TEST_F(rotating, a_sleeper_is_not_woken_and_its_sleep_is_not_counted)
{
	long switches;

	for (int number = 1; number <= SIGRTMAX; number++)
		signal(number, count_signal);
	workload_mixed(PASSES);
	switches = context_switches();
	EXPECT_EQ(0, poll(NULL, 0, 200));
	/* The sleep itself, and a rotation on this CPU on either side. */
	EXPECT_LE(context_switches() - switches, 3);
	workload_mixed(PASSES);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, self->values));
	EXPECT_EQ(0, signals);
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS, 2 * PASSES,
				       TOLERANCE));
}

TEST_F(rotating, the_programs_profiling_timer_keeps_its_pace)
{
	const struct itimerval every = { { 0, 10000 }, { 0, 10000 } };
	struct itimerval timer;

	ASSERT_EQ(0, getitimer(ITIMER_PROF, &timer));
	EXPECT_FALSE(timerisset(&timer.it_value));
	EXPECT_TRUE(signal(SIGPROF, count_signal) == SIG_DFL);
	ASSERT_EQ(0, setitimer(ITIMER_PROF, &every, NULL));
	workload_mixed(10000000);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, self->values));
	/* The kernel charges time by ticks, to whichever thread it finds. */
	EXPECT_LE(abs(signals - 10), 2);
	ASSERT_EQ(0, getitimer(ITIMER_PROF, &timer));
	EXPECT_EQ(10000, timer.it_interval.tv_usec);
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS, 10000000,
				       TOLERANCE));
}

TEST_F(rotating, a_thread_that_blocks_every_signal_is_rotated)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	/* Fatal if the library's thread were to take it. */
	kill(getpid(), SIGTERM);
	workload_mixed(PASSES);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, self->values));
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS, PASSES,
				       TOLERANCE));
}

static void read_in_handler(int signal)
{
	long long first[MANY_EVENTS], second[MANY_EVENTS];

	signals++;
	wrong += PAPI_read(set, first) || PAPI_read(set, second);
	for (int i = 0; i < MANY_EVENTS; i++)
		wrong += second[i] < first[i] ||
			 first[i] < PMUCTR_NOT_COUNTED || first[i] > 1000000000;
}

TEST_F(rotating, a_handler_can_read_in_the_middle_of_any_call)
{
	const struct itimerval every = { { 0, 170 }, { 0, 170 } };
	const struct sigaction action = { .sa_handler = read_in_handler };

	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	ASSERT_EQ(0, setitimer(ITIMER_REAL, &every, NULL));
	while (signals < 300) {
		ASSERT_EQ(PAPI_OK, PAPI_read(set, self->values));
		ASSERT_EQ(PAPI_OK, PAPI_accum(set, self->values));
		ASSERT_EQ(PAPI_OK, PAPI_reset(set));
	}
	while (signals < 400) {
		ASSERT_EQ(PAPI_OK, PAPI_stop(set, self->values));
		ASSERT_EQ(PAPI_OK, PAPI_start(set));
	}
	signal(SIGALRM, SIG_IGN);
	EXPECT_EQ(0, wrong);
}

static bool counts_own_work(void)
{
	long long values[MANY_EVENTS];
	int own = multiplexed_set(MANY_EVENTS);

	MUST(PAPI_start(own) == PAPI_OK);
	workload_mixed(PASSES);
	MUST(PAPI_stop(own, values) == PAPI_OK);
	return mixed_values_match(values, MANY_EVENTS, PASSES, TOLERANCE);
}

TEST_F(rotating, a_child_multiplexes_and_shuts_down_apart_from_its_parent)
{
	pid_t child;

	workload_mixed(PASSES);
	child = fork_child();
	if (!child) {
		bool right = counts_own_work();

		PAPI_shutdown();
		_exit(!right);
	}
	EXPECT_EQ(0, wait_for_child(child));
	ASSERT_EQ(PAPI_OK, PAPI_reset(set));
	workload_mixed(PASSES);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, self->values));
	EXPECT_TRUE(mixed_values_match(self->values, MANY_EVENTS, PASSES,
				       TOLERANCE));
}

/* A joined thread stays listed for a moment. */
static bool becomes_single_threaded(void)
{
	for (int tries = 0; tries < 100 && thread_count() > 1; tries++)
		sleep_ms(1);
	return thread_count() == 1;
}

TEST_F(rotating, the_thread_ends_with_the_last_set_or_the_library)
{
	EXPECT_EQ(2, thread_count());
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	ASSERT_EQ(PAPI_OK, PAPI_cleanup_eventset(set));
	EXPECT_TRUE(becomes_single_threaded());

	ASSERT_EQ(PAPI_OK, PAPI_start(multiplexed_set(MANY_EVENTS)));
	PAPI_shutdown();
	EXPECT_TRUE(becomes_single_threaded());
	EXPECT_TRUE(counts_own_work());
}

TEST(losing_the_right_to_rotate_is_an_error)
{
	long long values[MANY_EVENTS];

	REQUIRE_MANY_EVENTS();
	REQUIRE_ROOT();
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	ASSERT_EQ(PAPI_OK, PAPI_set_domain(PAPI_DOM_USER | PAPI_DOM_KERNEL));
	set = multiplexed_set(MANY_EVENTS);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	become_member();
	workload_mixed(PASSES);
	EXPECT_EQ(PAPI_ECLOST, PAPI_stop(set, values));
	EXPECT_NE(NULL, strstr(pmuctr_last_error(), "privileges"));
}

TEST_HARNESS_MAIN
