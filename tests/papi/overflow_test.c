// SPDX-License-Identifier: GPL-2.0
/* How often the handler is called, where, and what it can do there. */
#include <pmuctr.h>
#include <pthread.h>
#include <ucontext.h>

#include "sampling.h"
#include "support.h"

#define THRESHOLD 100000
#define CALLS 1000
#define THREADS 4

/* The most that one call of the handler adds to the user-mode count. */
#define DELIVERY_INSTRUCTIONS (2 * CALL_OVERHEAD)

static __thread struct {
	int set;
	long long calls;
	long long by_bit[2];
	long long in_loop;
	long long wrong;
} seen;

static uintptr_t context_pc(const ucontext_t *context)
{
#ifdef __x86_64__
	return context->uc_mcontext.gregs[REG_RIP];
#elif defined(__riscv)
	return context->uc_mcontext.__gregs[REG_PC];
#else
	return context->uc_mcontext.pc;
#endif
}

static bool is_in_loop(uintptr_t pc)
{
	return pc >= (uintptr_t)workload_spin &&
	       pc < (uintptr_t)workload_spin_end;
}

static void note(int set, void *pc, long long vector, void *context)
{
	seen.calls++;
	seen.by_bit[0] += vector & 1;
	seen.by_bit[1] += vector >> 1 & 1;
	seen.wrong += set != seen.set || !vector || vector & ~3;
	seen.in_loop += is_in_loop((uintptr_t)pc) &&
			is_in_loop(context_pc(context));
}

static int armed_set(int code, int threshold, PAPI_overflow_handler_t handler)
{
	seen.set = set_with_event(code);
	MUST(PAPI_overflow(seen.set, code, threshold, 0, handler) == PAPI_OK);
	return seen.set;
}

/*
 * The handler is counted too, so the loop runs until the set's own total says
 * that there have been 100 million. Returns that total.
 */
static long long count_100_million(int set)
{
	const long long goal = (long long)CALLS * THRESHOLD;
	long long total = 0;

	MUST(PAPI_start(set) == PAPI_OK);
	while (total < goal) {
		spin_instructions((goal - total) / 32 + THRESHOLD / 32);
		MUST(PAPI_read(set, &total) == PAPI_OK);
	}
	MUST(PAPI_stop(set, &total) == PAPI_OK);
	return total;
}

FIXTURE(event){};

FIXTURE_VARIANT(event)
{
	int code;
	enum count_type type;
};

FIXTURE_VARIANT_ADD(event, instructions){ PAPI_TOT_INS, COUNT_INSTRUCTIONS };
FIXTURE_VARIANT_ADD(event, cycles){ PAPI_TOT_CYC, COUNT_CYCLES };

FIXTURE_SETUP(event)
{
	REQUIRE_COUNT(variant->type);
}

FIXTURE_TEARDOWN(event)
{
}

TEST_F(event, one_call_for_each_threshold)
{
	int set = armed_set(variant->code, THRESHOLD, note);
	long long delivered, lost;

	count_100_million(set);
	TH_LOG("%lld calls, %lld in the loop", seen.calls, seen.in_loop);
	EXPECT_LE(llabs(seen.calls - CALLS), 1);
	EXPECT_EQ(0, seen.wrong);
	/* The rest fall in the calls that read the total. */
	EXPECT_GE(seen.in_loop, CALLS * 99 / 100);
	ASSERT_EQ(PAPI_OK, pmuctr_overflow_counts(set, variant->code,
						  &delivered, &lost));
	EXPECT_EQ(seen.calls, delivered);
	EXPECT_LE(lost, 1);
}

struct worker {
	pthread_t thread;
	int index;
	int code;
	long long calls;
	long long wrong;
	long switches;
};

static void *work(void *argument)
{
	struct worker *worker = argument;

	pin_to_cpu(worker->index);
	count_100_million(armed_set(worker->code, THRESHOLD, note));
	worker->calls = seen.calls;
	worker->wrong = seen.wrong;
	worker->switches = context_switches();
	return NULL;
}

TEST_F(event, four_threads_on_two_cpus_each_get_their_own)
{
	struct worker workers[THREADS];

	REQUIRE_CPUS(2);
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	for (int i = 0; i < THREADS; i++) {
		workers[i] = (struct worker){ .index = i % 2,
					      .code = variant->code };
		ASSERT_EQ(0, pthread_create(&workers[i].thread, NULL, work,
					    &workers[i]));
	}
	for (int i = 0; i < THREADS; i++) {
		pthread_join(workers[i].thread, NULL);
		TH_LOG("%lld calls, %ld switches", workers[i].calls,
		       workers[i].switches);
		EXPECT_LE(llabs(workers[i].calls - CALLS), 1);
		EXPECT_EQ(0, workers[i].wrong);
		EXPECT_GT(workers[i].switches, 2);
	}
	EXPECT_EQ(0, seen.calls);
}

TEST(the_total_is_true_and_arming_survives_a_stop)
{
	int set = armed_set(PAPI_TOT_INS, THRESHOLD, note);

	for (int run = 0; run < 2; run++) {
		long long total;

		seen.calls = 0;
		ASSERT_EQ(PAPI_OK, PAPI_start(set));
		spin_instructions(20 * THRESHOLD + THRESHOLD / 2);
		ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
		EXPECT_EQ(20, seen.calls);
		EXPECT_COUNT(COUNT_INSTRUCTIONS, 20 * THRESHOLD + THRESHOLD / 2,
			     (20 + 2) * DELIVERY_INSTRUCTIONS, total);
	}
}

TEST(two_events_keep_their_own_thresholds)
{
	int set = armed_set(PAPI_TOT_INS, THRESHOLD, note);
	long long totals[2];

	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_CYC));
	/* Every seventh comes with, or inside the handler of, the other's. */
	ASSERT_EQ(PAPI_OK, PAPI_overflow(set, PAPI_TOT_CYC, THRESHOLD / 7 * 10,
					 0, note));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(300 * THRESHOLD);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, totals));
	EXPECT_LE(llabs(seen.by_bit[0] - totals[0] / THRESHOLD), 1);
	EXPECT_LE(llabs(seen.by_bit[1] - totals[1] / (THRESHOLD / 7 * 10)), 1);
	EXPECT_EQ(0, seen.wrong);
}

TEST(none_is_lost_at_a_context_switch)
{
	int set = armed_set(PAPI_TOT_INS, THRESHOLD, note);
	long before = context_switches();
	long long total;

	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	/* The sleeps creep past the overflows, three instructions at a time. */
	for (int i = 0; i < 400; i++) {
		long long count;

		ASSERT_EQ(PAPI_OK, PAPI_read(set, &count));
		spin_instructions(2 * THRESHOLD - count % THRESHOLD - 3 * i);
		usleep(1);
	}
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
	EXPECT_GE(context_switches() - before, 200);
	EXPECT_LE(llabs(seen.calls - total / THRESHOLD), 1);
}

static long long latest, lateness;

/* What HPCToolkit's handler does. */
static void inspect(int set, void *pc, long long vector, void *context)
{
	int codes[2], indices[2], listed = 2, fired = 2, state;
	long long values[2];

	seen.calls++;
	seen.wrong +=
		PAPI_read(set, values) ||
		PAPI_list_events(set, codes, &listed) ||
		PAPI_get_eventset_component(set) ||
		PAPI_get_overflow_event_index(set, vector, indices, &fired) ||
		PAPI_state(set, &state);
	seen.wrong += vector != 2 || listed != 2 || fired != 1 ||
		      codes[indices[0]] != PAPI_TOT_INS ||
		      state != (PAPI_RUNNING | PAPI_OVERFLOWING);
	seen.wrong += values[1] < seen.calls * THRESHOLD;
	if (values[1] - seen.calls * THRESHOLD > lateness)
		lateness = values[1] - seen.calls * THRESHOLD;
}

TEST(the_handler_can_read_even_when_it_interrupts_a_read)
{
	int set = set_with_event(PAPI_TOT_CYC);
	long long values[2];
	int state;

	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_INS));
	ASSERT_EQ(PAPI_OK,
		  PAPI_overflow(set, PAPI_TOT_INS, THRESHOLD, 0, inspect));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	while (seen.calls < 50) {
		ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
		ASSERT_GE(values[1], latest);
		latest = values[1];
	}
	ASSERT_EQ(PAPI_OK, PAPI_state(set, &state));
	EXPECT_EQ(PAPI_RUNNING | PAPI_OVERFLOWING, state);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_EQ(0, seen.wrong);
	EXPECT_LE(lateness, DELIVERY_INSTRUCTIONS + machine_skid());
}

static void restart(int set, void *pc, long long vector, void *context)
{
	long long total;

	seen.wrong += PAPI_stop(set, &total) || total < THRESHOLD ||
		      total > THRESHOLD + 2 * DELIVERY_INSTRUCTIONS;
	if (++seen.calls < 5)
		seen.wrong += PAPI_start(set) != PAPI_OK;
	else
		seen.wrong += PAPI_cleanup_eventset(set) ||
			      PAPI_destroy_eventset(&set);
}

TEST(the_handler_can_stop_start_and_destroy_its_set)
{
	ASSERT_EQ(PAPI_OK,
		  PAPI_start(armed_set(PAPI_TOT_INS, THRESHOLD, restart)));
	spin_instructions(20 * THRESHOLD);
	EXPECT_EQ(5, seen.calls);
	EXPECT_EQ(0, seen.wrong);
}

TEST(removing_an_event_moves_the_bit_of_the_next)
{
	int set = armed_set(PAPI_TOT_CYC, THRESHOLD, note);

	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_INS));
	ASSERT_EQ(PAPI_OK,
		  PAPI_overflow(set, PAPI_TOT_INS, 2 * THRESHOLD, 0, note));
	ASSERT_EQ(PAPI_OK, PAPI_remove_event(set, PAPI_TOT_CYC));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(21 * THRESHOLD);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	EXPECT_EQ(10, seen.by_bit[0]);
	EXPECT_EQ(0, seen.by_bit[1]);
}

TEST_HARNESS_MAIN
