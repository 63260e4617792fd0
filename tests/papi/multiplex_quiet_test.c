// SPDX-License-Identifier: GPL-2.0
/* A program does not notice that its events are being rotated. */
#include <pmuctr.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "sampling.h"
#include "support.h"

#define PASSES (30 * PASSES_PER_MS)
/* As STEADY, where one tick or switch is a larger part of a group's time. */
#define TOLERANCE 0.05

#define SLEEPERS 256
#define SLEEPER_STACK (256 << 10)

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

TEST_F(rotating, a_sleeper_is_not_woken_and_its_sleep_is_not_counted)
{
	long switches;

	for (int number = 1; number <= SIGRTMAX; number++)
		signal(number, count_signal);
	workload_mixed(PASSES);
	switches = context_switches();
	EXPECT_EQ(0, poll(NULL, 0, 200));
	/* The sleep itself, and perhaps a kernel thread's turn beside it. */
	EXPECT_LE(context_switches() - switches, 2);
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
		wrong += second[i] < first[i] || first[i] < 0 ||
			 first[i] > 1000000000;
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

TEST_F(rotating, a_child_multiplexes_and_shuts_down_apart_from_its_parent)
{
	pid_t child;

	workload_mixed(PASSES);
	child = fork_child();
	if (!child) {
		bool right = estimates_own_work(PASSES, TOLERANCE);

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

TEST_F(rotating, a_shutdown_under_a_running_set_frees_its_counters)
{
	PAPI_shutdown();
	EXPECT_TRUE(estimates_own_work(PASSES, TOLERANCE));
}

/* The number after @label, on the line of @path that begins with it; or -1. */
static long long field_of(const char *path, const char *label, int base)
{
	FILE *file = fopen(path, "r");
	long long value = -1;
	char line[256];

	MUST(file);
	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, label, strlen(label)))
			value = strtoll(line + strlen(label), NULL, base);
	fclose(file);
	return value;
}

TEST(no_thread_signal_timer_or_locked_memory_is_needed)
{
	static const char status[] = "/proc/self/status";
	long long caught = field_of(status, "SigCgt:", 16), values[MANY_EVENTS];
	const struct rlimit none = {};

	REQUIRE_MANY_EVENTS();
	REQUIRE_ROOT();
	become_member();
	ASSERT_EQ(0, setrlimit(RLIMIT_NPROC, &none));
	ASSERT_EQ(0, setrlimit(RLIMIT_SIGPENDING, &none));
	ASSERT_EQ(0, setrlimit(RLIMIT_MEMLOCK, &none));
	set = multiplexed_set(MANY_EVENTS);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	workload_mixed(PASSES);
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_TRUE(mixed_values_match(values, MANY_EVENTS, PASSES, TOLERANCE));

	EXPECT_EQ(1, field_of(status, "Threads:", 10));
	EXPECT_EQ(caught, field_of(status, "SigCgt:", 16));
	/* Not every kernel lists them, but the limit of signals forbids them. */
	if (!access("/proc/self/timers", F_OK))
		EXPECT_EQ(-1, field_of("/proc/self/timers", "ID:", 10));
	for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++) {
		struct itimerval timer;

		ASSERT_EQ(0, getitimer(which, &timer));
		EXPECT_FALSE(timerisset(&timer.it_value));
	}
}

static void *sleep_with_a_running_set(void *barrier)
{
	int own = multiplexed_set(SOME_EVENTS);

	MUST(PAPI_start(own) == PAPI_OK);
	pthread_barrier_wait(barrier);
	pthread_barrier_wait(barrier);
	MUST(PAPI_stop(own, NULL) == PAPI_OK);
	return NULL;
}

struct cost {
	long long cpu_us, interrupts;
};

static struct cost cost_of_sleeping_a_second(void)
{
	long long interrupts;
	clock_t began;

	/* The kernel's deferred work for earlier events is not the sleep's. */
	sleep_ms(1000);
	interrupts = field_of("/proc/stat", "intr", 10);
	began = clock();
	sleep_ms(1000);
	began = clock() - began;
	return (struct cost){ began,
			      field_of("/proc/stat", "intr", 10) - interrupts };
}

TEST(sleeping_threads_cost_nothing)
{
	pthread_t threads[SLEEPERS];
	pthread_barrier_t barrier;
	struct cost alone, cost;
	pthread_attr_t small;

	REQUIRE_MANY_EVENTS();
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	alone = cost_of_sleeping_a_second();
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, SLEEPER_STACK);
	pthread_barrier_init(&barrier, NULL, SLEEPERS + 1);
	for (int i = 0; i < SLEEPERS; i++)
		ASSERT_EQ(0,
			  pthread_create(&threads[i], &small,
					 sleep_with_a_running_set, &barrier));
	pthread_barrier_wait(&barrier);
	cost = cost_of_sleeping_a_second();
	fprintf(stderr, "# %lld us and %lld interrupts; alone, %lld and %lld\n",
		cost.cpu_us, cost.interrupts, alone.cpu_us, alone.interrupts);
	/* Reading the process's clock visits each thread, in under 1 us. */
	EXPECT_LT(cost.cpu_us, alone.cpu_us + SLEEPERS);
	/* Even the longest turns would take 100; the idle kernel's own vary. */
	EXPECT_LT(cost.interrupts, alone.interrupts + 100);

	EXPECT_TRUE(estimates_own_work(PASSES, TOLERANCE));
	pthread_barrier_wait(&barrier);
	for (int i = 0; i < SLEEPERS; i++)
		pthread_join(threads[i], NULL);
}

/* Kernel mode adds the ticks and the rotations, which are within TOLERANCE. */
TEST(turns_in_kernel_mode_go_on_after_root_is_given_up)
{
	long long values[MANY_EVENTS];

	REQUIRE_MANY_EVENTS();
	REQUIRE_ROOT();
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	ASSERT_EQ(PAPI_OK, PAPI_set_domain(PAPI_DOM_USER | PAPI_DOM_KERNEL));
	set = multiplexed_set(MANY_EVENTS);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	become_member();
	workload_mixed(2 * PASSES);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_TRUE(
		mixed_values_match(values, MANY_EVENTS, 2 * PASSES, TOLERANCE));
}

TEST_HARNESS_MAIN
