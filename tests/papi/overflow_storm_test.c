// SPDX-License-Identifier: GPL-2.0
/*
 * Thresholds that nothing can keep up with. The guest's runner fails the file
 * if the kernel logs an unknown NMI, a stall or a warning meanwhile.
 */
#include <pmuctr.h>

#include "sampling.h"
#include "support.h"

#define THRESHOLD 100000
#define WORK 5000000

static volatile long long *calls;
static uint64_t handler_instructions;

static void handler(int set, void *pc, long long vector, void *context)
{
	++*calls;
	if (handler_instructions)
		spin_instructions(handler_instructions);
}

static int armed_set(int code, int threshold, int domain)
{
	int set;

	calls = calls ?: shared_memory(sizeof(*calls));
	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	MUST(PAPI_set_domain(domain) == PAPI_OK);
	set = set_with_event(code);
	MUST(PAPI_overflow(set, code, threshold, 0, handler) == PAPI_OK);
	return set;
}

TEST(threshold_1_in_kernel_mode_leaves_the_cpu_usable_and_the_program_killable)
{
	static const int codes[] = { PAPI_TOT_INS, PAPI_TOT_CYC };

	REQUIRE_ROOT();
	REQUIRE_GUEST("an interrupt storm");
	pin_to_cpu(0);
	calls = shared_memory(sizeof(*calls));
	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		pid_t child;

		*calls = 0;
		child = fork_child();
		if (!child) {
			MUST(!PAPI_start(armed_set(
				codes[i], 1, PAPI_DOM_USER | PAPI_DOM_KERNEL)));
			for (;;)
				workload_syscall(1000);
		}
		/* This process has to run, on the same CPU, to get any further. */
		while (*calls < 200)
			sleep_ms(1);
		spin_instructions(WORK);
		ASSERT_EQ(0, kill(child, SIGTERM));
		EXPECT_EQ(128 + SIGTERM, wait_for_child(child));
	}
}

TEST(a_throttled_program_finishes_and_can_learn_what_it_lost)
{
	int set = armed_set(PAPI_TOT_INS, 10, PAPI_DOM_USER);
	long long total, delivered, lost;

	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(WORK);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
	ASSERT_EQ(PAPI_OK,
		  pmuctr_overflow_counts(set, PAPI_TOT_INS, &delivered, &lost));
	TH_LOG("%lld delivered, %lld lost, of %lld", delivered, lost,
	       total / 10);
	EXPECT_GE(total, WORK);
	EXPECT_EQ(*calls, delivered);
	EXPECT_GT(lost, delivered);
	EXPECT_LE(llabs(delivered + lost - total / 10), 1);
}

TEST(a_throttled_profile_finishes_and_weighs_what_it_lost)
{
	int set = set_with_event(PAPI_TOT_INS);
	uint64_t bucket = 0;
	long long total;

	ASSERT_EQ(PAPI_OK,
		  PAPI_profil(&bucket, sizeof(bucket), NULL, 2, set,
			      PAPI_TOT_INS, 1,
			      PAPI_PROFIL_BUCKET_64 | PAPI_PROFIL_WEIGHTED));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(WORK);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
	/* What follows the last sample has none to stand for it. */
	EXPECT_LE(bucket, total);
	EXPECT_GE(bucket, total / 2);
}

TEST(a_slow_handler_does_not_starve_the_program)
{
	static const int lengths[] = { THRESHOLD, 3 * THRESHOLD / 2,
				       10 * THRESHOLD };
	int set = armed_set(PAPI_TOT_INS, THRESHOLD, PAPI_DOM_USER);

	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		long long total, delivered, lost;

		handler_instructions = lengths[i];
		ASSERT_EQ(PAPI_OK, PAPI_start(set));
		spin_instructions(WORK);
		ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
		ASSERT_EQ(PAPI_OK, pmuctr_overflow_counts(set, PAPI_TOT_INS,
							  &delivered, &lost));
		TH_LOG("handler of %d: %lld delivered, %lld lost, %lld in all",
		       lengths[i], delivered, lost, total);
		EXPECT_LE(total, 3 * WORK);
		EXPECT_GT(lost, 0);
		EXPECT_LE(llabs(delivered + lost - total / THRESHOLD), 1);
	}
}

TEST_HARNESS_MAIN
