// SPDX-License-Identifier: GPL-2.0
/* Signal handlers that use a set while they interrupt calls on it. */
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
	/* A prime, so that the signals drift through the loop. */
	struct itimerval often = { { 0, 53 }, { 0, 53 } }, never = { 0 };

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
FIXTURE_VARIANT_ADD(path, tuned) { "PAPI_TOT_CYC" };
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

TEST_HARNESS_MAIN
