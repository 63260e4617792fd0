// SPDX-License-Identifier: GPL-2.0
/* Groups that take turns, and the ledger of what each has counted. */
#include "kmod.h"

#define TURN_NS 200000
#define GROUPS 3
/* Some fifty turns in a guest, and more than ten on silicon. */
#define MANY_PASSES 5000000ULL

static struct context context;
static struct rota rota;
static struct ledger ledger;

/* Each group counts the usual event first, and on another counter than the last. */
static void make_groups(__u32 turn_ns)
{
	rota_init(&rota, turn_ns);
	for (int group = 0; group < GROUPS; group++) {
		struct pmuctr_event events[] = {
			usual_event(group % 2),
			general_event(COUNT_CYCLES, !(group % 2)),
		};

		rota_add(&rota, events, 1 + !!group);
	}
}

static void read_ledger(void)
{
	fetch_ledger(&ledger, &context, &rota, PMUCTR_IOC_READ);
}

/*
 * The groups have all the time but that of their setting up. That is under 5 us
 * of a turn even by firmware, but forty times longer on a debug kernel.
 */
static uint64_t least_ledger_time(void)
{
	uint64_t time = total_time(&ledger.counts);

	return time - time / (machine_has_debug_kernel() ? 2 : 10);
}

#define EXPECT_WHOLE(passes, overhead)                                  \
	do {                                                            \
		EXPECT_SPIN_PLUS(passes, overhead,                      \
				 ledger_count(&ledger, ALL_GROUPS, 0)); \
		EXPECT_LE(least_ledger_time(),                          \
			  ledger_time(&ledger, ALL_GROUPS));            \
		EXPECT_GE(total_time(&ledger.counts),                   \
			  ledger_time(&ledger, ALL_GROUPS));            \
	} while (0)

#define EXPECT_EVERY_GROUP_SEEN()                    \
	for (int group = 0; group < GROUPS; group++) \
	EXPECT_GT(ledger_count(&ledger, group, 0), 0)

FIXTURE(rota){};

FIXTURE_SETUP(rota)
{
	pin_to_cpu(0);
	make_groups(machine_has_debug_kernel() ? 5 * TURN_NS : TURN_NS);
	open_self(&context);
}

FIXTURE_TEARDOWN(rota)
{
}

TEST_F(rota, no_event_falls_between_turns)
{
	play(&context, &rota);
	workload_spin(MANY_PASSES);
	read_ledger();
	EXPECT_WHOLE(MANY_PASSES, CALL_OVERHEAD);
	EXPECT_EVERY_GROUP_SEEN();
	EXPECT_EQ(0, ledger_wait(&ledger, ALL_GROUPS, 0));
	EXPECT_EQ(PMUCTR_STATUS_COUNTING, ledger.counts.status);
}

TEST_F(rota, nor_across_sleeps_migrations_and_reads)
{
	play(&context, &rota);
	for (int i = 0; i < 20; i++) {
		workload_spin(MANY_PASSES / 20);
		pin_to_cpu(i);
		sleep_ms(1);
		read_ledger();
	}
	EXPECT_WHOLE(MANY_PASSES, 20 * CALL_OVERHEAD + TASK_OVERHEAD);
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, each_group_counts_its_own_events)
{
	struct pmuctr_event first[] = { usual_event(0),
					general_event(COUNT_LOADS, 1) };
	struct pmuctr_event second[] = { usual_event(0),
					 general_event(COUNT_STORES, 1) };
	uint64_t passes[2];

	REQUIRE_EXACT(COUNT_LOADS);
	REQUIRE_EVENT(COUNT_STORES);
	rota_init(&rota, TURN_NS);
	rota_add(&rota, first, 2);
	rota_add(&rota, second, 2);
	play(&context, &rota);
	workload_mixed(MANY_PASSES / 5);
	read_ledger();
	for (int group = 0; group < 2; group++)
		passes[group] =
			ledger_count(&ledger, group, 0) / MIXED_INSTRUCTIONS;
	ASSERT_GT(passes[0], PASSES);
	ASSERT_GT(passes[1], PASSES);
	/* The calls, and a part of a pass at each end of each turn. */
	EXPECT_LT(llabs((long long)(ledger_count(&ledger, 0, 1) -
				    passes[0] * MIXED_LOADS)),
		  CALL_OVERHEAD);
	EXPECT_LT(llabs((long long)(ledger_count(&ledger, 1, 1) -
				    passes[1] * MIXED_STORES)),
		  CALL_OVERHEAD);
}

TEST_F(rota, a_pair_takes_turns_with_its_two_halves)
{
	struct pmuctr_event pair[] = { usual_event(2),
				       general_event(COUNT_FLOPS, 0) };
	struct pmuctr_event halves[] = { usual_event(1), usual_event(0) };

	REQUIRE(pmu_info()->flags & PMUCTR_INFO_PAIRS, "AMD's merged pairs");
	REQUIRE_EXACT(COUNT_FLOPS);
	pair[1].flags |= PMUCTR_EVENT_PAIR;
	rota_init(&rota, TURN_NS);
	rota_add(&rota, pair, 2);
	rota_add(&rota, halves, 2);
	play(&context, &rota);
	workload_flops(10 * PASSES);
	read_ledger();
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 10 * PASSES * FLOPS_INSTRUCTIONS,
		     CALL_OVERHEAD, ledger_count(&ledger, ALL_GROUPS, 0));
	EXPECT_EQ(ledger_count(&ledger, 1, 0), ledger_count(&ledger, 1, 1));
	ASSERT_GT(ledger_count(&ledger, 0, 0), PASSES);
	/* The calls, and a part of a pass at each end of each turn. */
	EXPECT_LT(llabs((long long)(ledger_count(&ledger, 0, 1) -
				    ledger_count(&ledger, 0, 0) *
					    FLOPS_OPERATIONS /
					    FLOPS_INSTRUCTIONS)),
		  CALL_OVERHEAD);
}

TEST_F(rota, the_page_and_the_ioctl_agree)
{
	static struct ledger before, after;

	REQUIRE(pmu_info()->tick_hz, "a clock of constant rate");
	play(&context, &rota);
	for (int round = 0; round < 100; round++) {
		workload_spin(MANY_PASSES / 100);
		page_ledger(&before, &context, &rota);
		read_ledger();
		page_ledger(&after, &context, &rota);
		for (int i = 0; i < rota_length(&rota); i++) {
			ASSERT_LE(before.entries[i], ledger.entries[i]);
			ASSERT_LE(ledger.entries[i], after.entries[i]);
		}
		if (round % 10 == 0)
			sleep_ms(1);
	}
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, a_ledger_that_is_too_long_for_the_page_closes_it)
{
	rota_init(&rota, TURN_NS);
	while (rota_length(&rota) < PMUCTR_PAGE_LEDGER)
		rota_add_usual(&rota, 0);
	play(&context, &rota);
	EXPECT_TRUE(page_is_readable(&context));
	rota_add(&rota, NULL, 0);
	play(&context, &rota);
	EXPECT_FALSE(page_is_readable(&context));
}

TEST_F(rota, a_stop_keeps_the_ledger_and_a_configuration_clears_it)
{
	static struct ledger stopped;

	play(&context, &rota);
	workload_spin(MANY_PASSES / 5);
	fetch_ledger(&stopped, &context, &rota, PMUCTR_IOC_STOP);
	workload_spin(PASSES);
	read_ledger();
	EXPECT_WHOLE(MANY_PASSES / 5, CALL_OVERHEAD);
	EXPECT_EQ(0, memcmp(stopped.entries, ledger.entries,
			    sizeof(ledger.entries)));
	EXPECT_EQ(ESTALE, try_pace(&context, 0));

	play(&context, &rota);
	page_ledger(&ledger, &context, &rota);
	EXPECT_SPIN(0, ledger_count(&ledger, ALL_GROUPS, 0));
	read_ledger();
	EXPECT_WHOLE(0, TASK_OVERHEAD);
}

TEST_F(rota, turns_follow_their_weights)
{
	const uint64_t turn_ns = 5ULL * rota.head.shortest_ns;

	rota.head.shortest_ns = rota.head.longest_ns = turn_ns;
	for (int group = 0; group < GROUPS; group++)
		rota.turns[group].weight = PMUCTR_MEAN_WEIGHT / 2 * (1 + group);
	play(&context, &rota);
	while (context.page->group != GROUPS - 1)
		;
	while (context.page->group == GROUPS - 1)
		;
	/* A tenth of the mean: the timer's interrupt comes a little late. */
	for (int group = 0, place = 0; group < GROUPS; group++) {
		EXPECT_LT(llabs((long long)(context.page->ledger[place] -
					    turn_ns / 2 * (1 + group))),
			  turn_ns / 10);
		place += 1 + rota.sizes[group];
	}
}

TEST_F(rota, no_turn_passes_during_a_sleep)
{
	/* Far more than the sleeps take of run time, and far less than they last. */
	make_groups(50000000);
	play(&context, &rota);
	for (int i = 0; i < 5; i++)
		sleep_ms(100);
	read_ledger();
	EXPECT_EQ(total_time(&ledger.counts), ledger_time(&ledger, 0));
}

TEST_F(rota, a_lone_groups_turn_never_ends)
{
	rota_init(&rota, PMUCTR_SHORTEST_TURN_NS);
	rota_add_usual(&rota, 0);
	play(&context, &rota);
	EXPECT_EQ(0, try_pace(&context, 0));
	workload_spin(MANY_PASSES / 5);
	EXPECT_EQ(0, context.page->turn_began);
	read_ledger();
	EXPECT_WHOLE(MANY_PASSES / 5, CALL_OVERHEAD);
}

static uint64_t next_whole_turn_ns(void)
{
	uint64_t began[3] = { context.page->turn_began };

	for (int i = 1; i < 3; i++)
		while ((began[i] = context.page->turn_began) == began[i - 1])
			;
	return began[2] - began[1];
}

TEST_F(rota, passes_through_the_turns_differ_in_length)
{
	const uint64_t mean = rota.head.shortest_ns;
	uint64_t least = UINT64_MAX, most = 0;

	REQUIRE(pmu_info()->tick_hz, "a clock of constant rate");
	play(&context, &rota);
	for (int i = 0; i < 40; i++) {
		uint64_t length = next_whole_turn_ns();

		least = length < least ? length : least;
		most = length > most ? length : most;
	}
	/* The timer is never early, so only the stretch can shorten a turn. */
	EXPECT_LT(least, mean - mean / 64);
	EXPECT_GT(least, mean - mean / 12);
	EXPECT_GT(most, mean + mean / 64);
}

TEST_F(rota, turns_grow_and_a_pace_makes_them_short_again)
{
	const uint64_t shortest = rota.head.shortest_ns;

	REQUIRE(pmu_info()->tick_hz, "a clock of constant rate");
	rota.head.longest_ns = 8 * shortest;
	rota.head.run_divisor = rota.head.interval_divisor = 4;
	play(&context, &rota);
	EXPECT_LT(next_whole_turn_ns(), 2 * shortest);
	while (page_time(&context) < 4 * rota.head.longest_ns)
		;
	EXPECT_GT(next_whole_turn_ns(), 7 * shortest);
	EXPECT_LT(next_whole_turn_ns(), 9 * shortest);
	ASSERT_EQ(0, try_pace(&context, 0));
	EXPECT_LT(next_whole_turn_ns(), 2 * shortest);
}

TEST_F(rota, a_hold_keeps_the_group_until_the_next_pace)
{
	uint64_t began;

	play(&context, &rota);
	ASSERT_EQ(0, try_pace(&context, PMUCTR_PACE_HOLD));
	began = context.page->turn_began;
	workload_spin(MANY_PASSES / 2);
	sleep_ms(1);
	EXPECT_EQ(began, context.page->turn_began);
	ASSERT_EQ(0, try_pace(&context, 0));
	workload_spin(MANY_PASSES / 2);
	read_ledger();
	EXPECT_WHOLE(MANY_PASSES, TASK_OVERHEAD);
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, of_another_task_on_another_cpu)
{
	struct worker *process = start_process();
	uint64_t before = 0;

	worker_call(process, job_pin, 1);
	attach(&context, process->tid, 0);
	play(&context, &rota);
	worker_begin(process, workload_spin, MANY_PASSES);
	for (int i = 0; i < 10; i++) {
		usleep(300);
		read_ledger();
		/* A turn may end between the counts and the ledger's copy. */
		EXPECT_LE(before, total_time(&ledger.counts));
		before = ledger_time(&ledger, ALL_GROUPS);
		EXPECT_LE(least_ledger_time(), before);
	}
	worker_finish(process);
	end_worker(process);
	read_ledger();
	EXPECT_WHOLE(MANY_PASSES, TASK_OVERHEAD);
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, a_family_shares_one_ledger)
{
	struct worker *children[4];

	unpin();
	attach(&context, gettid(), PMUCTR_OPEN_INHERIT);
	play(&context, &rota);
	for (int i = 0; i < 4; i++) {
		children[i] = i % 2 ? start_thread() : start_process();
		worker_begin(children[i], workload_spin, MANY_PASSES / 4);
	}
	for (int i = 0; i < 4; i++)
		worker_finish(children[i]);
	/* Two end, and their slots are freed. */
	end_worker(children[0]);
	end_worker(children[1]);
	sleep_ms(100);
	fetch_ledger(&ledger, &context, &rota, PMUCTR_IOC_STOP);
	EXPECT_WHOLE(MANY_PASSES, 4 * TASK_OVERHEAD);
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, short_children_begin_in_different_groups)
{
	make_groups(LONG_TURN_NS);
	attach(&context, gettid(), PMUCTR_OPEN_INHERIT);
	play(&context, &rota);
	/* By chance a group is left out less than once in a million runs. */
	for (int i = 0; i < 40; i++)
		end_worker(start_thread());
	read_ledger();
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, of_a_cpu)
{
	struct worker *process;

	REQUIRE_QUIET_CPU();
	REQUIRE_CPUS(2);
	process = start_process();
	worker_call(process, job_pin, 1);
	open_cpu(&context, 1);
	play(&context, &rota);
	for (int i = 0; i < 5; i++) {
		worker_call(process, workload_spin, MANY_PASSES / 5);
		sleep_ms(1);
	}
	fetch_ledger(&ledger, &context, &rota, PMUCTR_IOC_STOP);
	EXPECT_WHOLE(MANY_PASSES, TASK_OVERHEAD);
	EXPECT_EVERY_GROUP_SEEN();
}

TEST_F(rota, in_kernel_mode_beside_user_mode)
{
	struct pmuctr_event kernel[] = { usual_event(1), usual_event(0) };

	REQUIRE_ROOT();
	kernel[1].flags = PMUCTR_EVENT_KERNEL;
	rota_init(&rota, rota.head.shortest_ns);
	rota_add_usual(&rota, 0);
	rota_add(&rota, kernel, 2);
	play(&context, &rota);
	workload_spin(MANY_PASSES);
	read_ledger();
	EXPECT_WHOLE(MANY_PASSES, CALL_OVERHEAD);
	EXPECT_GT(ledger_count(&ledger, 1, 1), 0);
}

TEST_HARNESS_MAIN
