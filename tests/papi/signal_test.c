// SPDX-License-Identifier: GPL-2.0
/* Signal handlers that use a set while they interrupt calls on it. */
#include <sys/mman.h>
#include <sys/time.h>

#include "sets.h"
#include "support.h"

#define SIGNALS 1000
/* Far more than a thread can retire between two of these signals. */
#define IMPLAUSIBLE 1000000000LL

static int set;
static volatile int signals, changed, refused, wrong;
static volatile long long accumulated;

static bool is_plausible(long long value)
{
	return value >= 0 && value < IMPLAUSIBLE;
}

static void note(int result)
{
	changed += result == PAPI_OK;
	refused += result == PAPI_EISRUN;
	signals++;
}

static void reset_set(int signal)
{
	note(PAPI_reset(set));
}

static void accumulate(int signal)
{
	long long values[2] = { 0 };

	note(PAPI_accum(set, values));
	accumulated += values[0];
}

static void read_set(int signal)
{
	long long values[2];
	int codes[2], number = 2;

	wrong += PAPI_read(set, values) || !is_plausible(values[0]) ||
		 PAPI_list_events(set, codes, &number) ||
		 codes[0] != PAPI_TOT_INS;
	signals++;
}

static void interrupt_with(void (*handler)(int))
{
	/* Longer than a signal takes, and prime, to drift through the loop. */
	long us = machine_has_debug_kernel() ? 1061 : 53;
	struct itimerval often = { { 0, us }, { 0, us } }, never = { 0 };

	if (handler)
		signal(SIGALRM, handler);
	MUST(!setitimer(ITIMER_REAL, handler ? &often : &never, NULL));
}

FIXTURE(path){};

FIXTURE_VARIANT(path)
{
	const char *second;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(path, fast) { "PAPI_TOT_CYC" };
FIXTURE_VARIANT_ADD(path, locked) { "perf::INSTRUCTIONS" };
FIXTURE_VARIANT_ADD(path, module) { "perf::TASK-CLOCK" };
/* clang-format on */

FIXTURE_SETUP(path)
{
	set = SET_OF(PAPI_TOT_INS);
	CALL(PAPI_add_named_event(set, variant->second));
}

FIXTURE_TEARDOWN(path)
{
}

TEST_F(path, a_reset_never_makes_an_interrupted_read_negative)
{
	long long values[2];

	CALL(PAPI_start(set));
	interrupt_with(reset_set);
	while (signals < SIGNALS) {
		wrong += PAPI_read(set, values) || !is_plausible(values[0]);
		wrong += pmuctr_read(set, values, 2) ||
			 !is_plausible(values[0]);
		workload_spin(200);
	}
	interrupt_with(NULL);
	EXPECT_EQ(0, wrong);
	EXPECT_EQ(signals, changed + refused);
	EXPECT_GT(changed, 0);
	EXPECT_GT(refused, 0);
	EXPECT_TRUE(reason_has("signal handler"));
}

TEST_F(path, a_read_may_interrupt_any_call)
{
	long long values[2] = { 0 };

	interrupt_with(read_set);
	while (signals < SIGNALS) {
		CALL(PAPI_start(set));
		CALL(PAPI_read(set, values));
		CALL(PAPI_reset(set));
		CALL(PAPI_accum(set, values));
		CALL(PAPI_stop(set, values));
	}
	interrupt_with(NULL);
	EXPECT_EQ(0, wrong);
}

TEST_F(path, what_a_handler_and_its_thread_accumulate_adds_up)
{
	int witness = SET_OF(PAPI_TOT_INS);
	long long values[2] = { 0 }, total;

	CALL(PAPI_attach(witness, gettid()));
	CALL(PAPI_start(witness));
	CALL(PAPI_start(set));
	CALL(PAPI_reset(witness));
	CALL(PAPI_reset(set));
	interrupt_with(accumulate);
	while (signals < SIGNALS) {
		CALL(PAPI_accum(set, values));
		workload_spin(200);
	}
	interrupt_with(NULL);
	CALL(PAPI_accum(set, values));
	total = value_of(witness);
	EXPECT_GT(changed, 0);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, values[0] + accumulated,
		     LIBRARY_OVERHEAD, total);
}

static pthread_barrier_t both;
static long long *guarded;
static int pair[2];
static __thread int own, nested_result;

static void ignore_overflow(int set, void *pc, long long vector, void *context)
{
}

/* NOLINTBEGIN(bugprone-signal-handler): the test places the fault itself. */
/* Each thread is now in a call on the other's set, and stays there. */
static void use_own_set(int signal)
{
	long long value;

	pthread_barrier_wait(&both);
	raise(SIGRTMIN + 2);
	nested_result = PAPI_read(own, &value);
	pthread_barrier_wait(&both);
	mprotect(guarded, getpagesize(), PROT_READ | PROT_WRITE);
}
/* NOLINTEND(bugprone-signal-handler) */

static void *read_the_other_set(void *argument)
{
	long side = (long)argument;

	own = pair[side];
	CALL(PAPI_overflow(own, PAPI_TOT_INS, IMPLAUSIBLE, 0, ignore_overflow));
	CALL(PAPI_start(own));
	pthread_barrier_wait(&both);
	CALL(PAPI_read(pair[!side], &guarded[side]));
	CALL(PAPI_stop(own, NULL));
	return (void *)(long)nested_result;
}

TEST(handlers_of_threads_that_read_each_other_do_not_deadlock)
{
	pthread_t other;

	guarded = mmap(NULL, getpagesize(), PROT_NONE,
		       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	MUST(guarded != MAP_FAILED && !pthread_barrier_init(&both, NULL, 2));
	pair[0] = SET_OF(PAPI_TOT_INS);
	pair[1] = SET_OF(PAPI_TOT_INS);
	signal(SIGSEGV, use_own_set);
	other = start_thread(read_the_other_set, (void *)1);
	EXPECT_EQ(PAPI_EISRUN, (long)read_the_other_set(NULL));
	EXPECT_EQ(PAPI_EISRUN, (long)join_thread(other));
}

TEST_HARNESS_MAIN
