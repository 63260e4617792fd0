// SPDX-License-Identifier: GPL-2.0
/* What PAPI_overflow() refuses, its polled mode, and the signal's manners. */
#include <pmuctr.h>
#include <pthread.h>
#include <sys/time.h>

#include "sampling.h"
#include "support.h"

#define THRESHOLD 100000
#define POLLED PAPI_OVERFLOW_FORCE_SW

static volatile long long calls;
static volatile int foreign_calls;
static volatile int last_index = -1;

static void note(int set, void *pc, long long vector, void *context)
{
	int index, number = 1;

	calls++;
	if (!PAPI_get_overflow_event_index(set, vector, &index, &number))
		last_index = number ? index : -1;
}

static void note_foreign(int signal)
{
	foreign_calls++;
}

static int armed_set(int flags)
{
	int set = set_with_event(PAPI_TOT_INS);

	MUST(!PAPI_overflow(set, PAPI_TOT_INS, THRESHOLD, flags, note));
	return set;
}

static int state_of(int set)
{
	int state;

	MUST(PAPI_state(set, &state) == PAPI_OK);
	return state;
}

static void mask_signal(int how)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, OVERFLOW_SIGNAL);
	pthread_sigmask(how, &signals, NULL);
}

static bool error_mentions(const char *text)
{
	return strstr(pmuctr_last_error(), text);
}

TEST(bad_requests_change_nothing)
{
	int set = set_with_event(PAPI_TOT_INS);
	int index, number = 1, empty = PAPI_NULL;

	ASSERT_EQ(PAPI_OK, PAPI_create_eventset(&empty));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_overflow(empty, PAPI_TOT_INS, 1, 0, note));
	EXPECT_EQ(PAPI_ENOEVST, PAPI_overflow(99, PAPI_TOT_INS, 1, 0, note));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_overflow(set, PAPI_TOT_CYC, 1, 0, note));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(set, PAPI_TOT_INS, -1, 0, note));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(set, PAPI_TOT_INS, 0, 0, note));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(set, PAPI_TOT_INS, 1, 0, NULL));
	EXPECT_EQ(PAPI_EINVAL,
		  pmuctr_overflow_counts(set, PAPI_TOT_INS, NULL, NULL));
	EXPECT_EQ(PAPI_EINVAL,
		  PAPI_get_overflow_event_index(set, 0, &index, &number));
	EXPECT_EQ(PAPI_EINVAL,
		  PAPI_get_overflow_event_index(set, 1, NULL, &number));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	EXPECT_EQ(PAPI_EISRUN, PAPI_overflow(set, PAPI_TOT_INS, 1, 0, note));
}

TEST(hardware_and_polling_do_not_mix)
{
	int set = armed_set(0);

	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_CYC));
	EXPECT_EQ(PAPI_ECNFLCT,
		  PAPI_overflow(set, PAPI_TOT_CYC, 1, POLLED, note));
	EXPECT_TRUE(error_mentions("FORCE_SW"));
}

TEST(an_attached_set_is_refused_in_either_order)
{
	int first = set_with_event(PAPI_TOT_INS), second = armed_set(0);
	pid_t other = start_busy_neighbour(1);

	ASSERT_EQ(PAPI_OK, PAPI_attach(first, other));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(first, PAPI_TOT_INS, 1, 0, note));
	EXPECT_EQ(PAPI_ECOMBO, PAPI_attach(second, other));
	kill_child(other);
}

TEST(an_inheriting_set_is_refused_in_either_order)
{
	int first = set_with_event(PAPI_TOT_INS), second = armed_set(0);
	PAPI_option_t option = { .inherit = { first, PAPI_INHERIT_ALL } };

	ASSERT_EQ(PAPI_OK, PAPI_set_opt(PAPI_INHERIT, &option));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(first, PAPI_TOT_INS, 1, 0, note));
	option.inherit.eventset = second;
	EXPECT_EQ(PAPI_ECOMBO, PAPI_set_opt(PAPI_INHERIT, &option));
}

TEST(threshold_zero_disarms)
{
	int set = armed_set(0);

	EXPECT_EQ(PAPI_STOPPED | PAPI_OVERFLOWING, state_of(set));
	ASSERT_EQ(PAPI_OK, PAPI_overflow(set, PAPI_TOT_INS, 0, 0, NULL));
	EXPECT_EQ(PAPI_STOPPED, state_of(set));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(10 * THRESHOLD);
	EXPECT_EQ(0, calls);
}

static long long tick_ns(void)
{
	PAPI_option_t option;

	MUST(PAPI_get_opt(PAPI_DEF_ITIMER, &option) >= PAPI_OK);
	return option.itimer.ns;
}

TEST(polling_calls_once_a_tick_at_most_and_accounts_for_the_rest)
{
	int set = armed_set(POLLED);
	long long began, ticks, total, delivered, lost;

	signal(SIGPROF, note_foreign);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	began = PAPI_get_virt_nsec();
	while (calls < 10) {
		spin_instructions(THRESHOLD / 2);
		/* Which must not put the next threshold off. */
		ASSERT_EQ(PAPI_OK, PAPI_reset(set));
	}
	ticks = (PAPI_get_virt_nsec() - began) / tick_ns();
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
	/* The kernel looks at such timers only at its own ticks. */
	EXPECT_LE(llabs(ticks - 10), 1);
	EXPECT_EQ(0, last_index);
	EXPECT_EQ(0, foreign_calls);
	ASSERT_EQ(PAPI_OK,
		  pmuctr_overflow_counts(set, PAPI_TOT_INS, &delivered, &lost));
	EXPECT_EQ(10, delivered);
	EXPECT_GT(lost, 10);
}

TEST(polling_keeps_a_threshold_longer_than_a_tick)
{
	const int threshold = 40000000;
	int set = set_with_event(PAPI_TOT_INS);

	REQUIRE_GUEST("ticks that are shorter than the threshold");
	ASSERT_EQ(PAPI_OK,
		  PAPI_overflow(set, PAPI_TOT_INS, threshold, POLLED, note));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(threshold / 2 * 7);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	EXPECT_EQ(3, calls);
}

TEST(a_software_count_can_only_be_polled)
{
	int set = set_with_event(PAPI_TOT_INS);
	int code;

	ASSERT_EQ(PAPI_OK,
		  PAPI_event_name_to_code("perf::CONTEXT-SWITCHES", &code));
	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, code));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(set, code, 1000, 0, note));
	EXPECT_TRUE(error_mentions("FORCE_SW"));
	ASSERT_EQ(PAPI_OK, PAPI_overflow(set, code, 1, POLLED, note));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	usleep(1000);
	while (!calls)
		spin_instructions(THRESHOLD);
	EXPECT_EQ(1, last_index);
}

TEST(a_derived_event_can_only_be_polled)
{
	static const char line[] =
		"EVENT,BOTH,DERIVED_ADD,PAPI_TOT_INS,PAPI_TOT_CYC\n";
	char path[] = "/tmp/events-XXXXXX";
	int file = mkstemp(path), set, code;

	ASSERT_EQ(strlen(line), write(file, line, strlen(line)));
	setenv("PAPI_USER_EVENTS_FILE", path, 1);
	set = set_with_event(PAPI_TOT_INS);
	unlink(path);
	ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code("BOTH", &code));
	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, code));
	EXPECT_EQ(PAPI_EINVAL, PAPI_overflow(set, code, 1000, 0, note));
	/* Its first term is event 0 too, yet the two can be told apart. */
	ASSERT_EQ(PAPI_OK,
		  PAPI_overflow(set, PAPI_TOT_INS, INT_MAX, POLLED, note));
	ASSERT_EQ(PAPI_OK, PAPI_overflow(set, code, 1000, POLLED, note));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	while (!calls)
		spin_instructions(THRESHOLD);
	EXPECT_EQ(1, last_index);
}

FIXTURE(mode)
{
	int set;
};

FIXTURE_VARIANT(mode)
{
	int flags;
};

FIXTURE_VARIANT_ADD(mode, hardware){ 0 };
FIXTURE_VARIANT_ADD(mode, polled){ POLLED };

FIXTURE_SETUP(mode)
{
	PAPI_option_t option = { .itimer.ns = 1000000 };

	self->set = armed_set(variant->flags);
	ASSERT_EQ(PAPI_OK, PAPI_set_opt(PAPI_DEF_ITIMER_NS, &option));
}

FIXTURE_TEARDOWN(mode)
{
}

/* Long enough for overflows in either mode: more than a kernel tick. */
static void spin_for_ticks(void)
{
	struct timespec now;
	long long end = 0, ns;

	do {
		spin_instructions(THRESHOLD);
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
		ns = now.tv_sec * 1000000000LL + now.tv_nsec;
		end = end ?: ns + 12000000;
	} while (ns < end);
}

TEST_F(mode, nothing_comes_after_a_stop_or_a_shutdown)
{
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	spin_for_ticks();
	ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, NULL));
	ASSERT_GT(calls, 0);
	calls = 0;
	spin_for_ticks();
	EXPECT_EQ(0, calls);

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	PAPI_shutdown();
	signal(OVERFLOW_SIGNAL, note_foreign);
	spin_for_ticks();
	EXPECT_EQ(0, foreign_calls);
}

TEST_F(mode, a_child_gets_none_and_its_parent_still_does)
{
	pid_t child;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	child = fork_child();
	if (!child) {
		signal(OVERFLOW_SIGNAL, note_foreign);
		spin_for_ticks();
		PAPI_shutdown();
		_exit(foreign_calls);
	}
	EXPECT_EQ(0, wait_for_child(child));
	calls = 0;
	spin_for_ticks();
	EXPECT_GT(calls, 0);
}

/* With a signal pending: the new program would die of it once it unblocks. */
TEST_F(mode, none_survives_an_exec)
{
	pid_t child = fork_child();

	if (!child) {
		MUST(PAPI_start(armed_set(variant->flags)) == PAPI_OK);
		mask_signal(SIG_BLOCK);
		spin_for_ticks();
		execl("/proc/self/exe", "after-exec", NULL);
		_exit(1);
	}
	EXPECT_EQ(0, wait_for_child(child));
}

__attribute__((constructor)) static void after_exec(int count, char **arguments)
{
	if (strcmp(arguments[0], "after-exec"))
		return;
	mask_signal(SIG_UNBLOCK);
	spin_for_ticks();
	_exit(0);
}

TEST_F(mode, a_sleeping_thread_is_not_woken)
{
	const struct timespec pause = { .tv_nsec = 50000000 };

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	EXPECT_EQ(0, nanosleep(&pause, NULL));
}

TEST_F(mode, a_blocked_signal_is_an_error_at_the_start)
{
	mask_signal(SIG_BLOCK);
	EXPECT_EQ(PAPI_EMISC, PAPI_start(self->set));
	EXPECT_TRUE(error_mentions("SIGRTMIN+2"));
	mask_signal(SIG_UNBLOCK);
	EXPECT_EQ(PAPI_OK, PAPI_start(self->set));
}

TEST_F(mode, a_blocked_signal_is_an_error_at_the_stop)
{
	long long total = 0;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	mask_signal(SIG_BLOCK);
	spin_for_ticks();
	EXPECT_EQ(PAPI_ECLOST, PAPI_stop(self->set, &total));
	EXPECT_TRUE(error_mentions("blocked"));
	EXPECT_GE(total, THRESHOLD);
	mask_signal(SIG_UNBLOCK);
	EXPECT_EQ(0, calls);
}

TEST_F(mode, a_replaced_handler_is_an_error_at_the_stop)
{
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	signal(OVERFLOW_SIGNAL, SIG_IGN);
	spin_for_ticks();
	EXPECT_EQ(PAPI_ECLOST, PAPI_stop(self->set, NULL));
	EXPECT_TRUE(error_mentions("replaced"));
}

TEST_F(mode, the_programs_own_use_of_the_signal_goes_on)
{
	signal(OVERFLOW_SIGNAL, note_foreign);
	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	spin_for_ticks();
	raise(OVERFLOW_SIGNAL);
	EXPECT_GT(calls, 0);
	EXPECT_EQ(1, foreign_calls);
}

static void *finalise(void *argument)
{
	int *set = argument;

	while (calls < 3)
		sleep_ms(1);
	MUST(PAPI_stop(*set, NULL) == PAPI_OK);
	MUST(PAPI_cleanup_eventset(*set) == PAPI_OK);
	MUST(PAPI_destroy_eventset(set) == PAPI_OK);
	return NULL;
}

TEST_F(mode, another_thread_can_destroy_the_set_while_signals_come)
{
	pthread_t other;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	ASSERT_EQ(0, pthread_create(&other, NULL, finalise, &self->set));
	while (pthread_tryjoin_np(other, NULL))
		spin_instructions(THRESHOLD);
	calls = 0;
	spin_for_ticks();
	EXPECT_EQ(0, calls);
}

TEST(overflows_wait_while_the_signal_is_blocked_for_a_time)
{
	int set = armed_set(0);

	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	mask_signal(SIG_BLOCK);
	spin_instructions(10 * THRESHOLD + THRESHOLD / 2);
	mask_signal(SIG_UNBLOCK);
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	EXPECT_EQ(10, calls);
}

TEST_HARNESS_MAIN
