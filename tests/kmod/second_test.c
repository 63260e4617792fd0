// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's second registers. Without its caches, the emulator takes each load or
 * store for an offcore request, so a register's value shows in an exact count.
 */
#include "cpu_msr.h"
#include "emulator.h"
#include "kmod.h"

#define LOADS 0x10001
#define STORES 0x10002
#define OFFCORE_MSR 0x1a6
#define REGISTER(n) (1ULL << (PMUCTR_SECOND + (n)))

static struct context own, observer;
static struct rota rota;
static struct ledger ledger;

#define REQUIRE_SECONDS()                                                     \
	do {                                                                  \
		REQUIRE_GUEST("the emulator's offcore events");               \
		REQUIRE(!emulator_has("pmu-second=off"), "second registers"); \
	} while (0)

static struct pmuctr_event offcore(int counter, int number, uint64_t value)
{
	struct pmuctr_event event = usual_event(counter);

	event.flags |= PMUCTR_EVENT_SECOND;
	event.select = number ? 0x1bb : 0x1b7;
	event.code = value;
	return event;
}

static void count_offcore(struct context *context, int counter, int number,
			  uint64_t value)
{
	struct pmuctr_event event = offcore(counter, number, value);

	configure(context, &event, 1);
}

static bool counts_right(uint64_t value, uint64_t seen)
{
	if (value == LOADS)
		return count_matches(COUNT_LOADS, PASSES * MIXED_LOADS,
				     TASK_OVERHEAD, seen);
	return count_matches(COUNT_STORES, PASSES * MIXED_STORES, TASK_OVERHEAD,
			     seen);
}

TEST(a_register_that_keeps_no_value_is_not_offered)
{
	struct pmuctr_event event = offcore(0, 0, LOADS);
	bool absent = emulator_has("pmu-second=off");

	REQUIRE_GUEST("a known model");
	EXPECT_EQ(absent ? 0 : 7, pmu_info()->kinds[0].events[1]);
	open_self(&own);
	EXPECT_EQ(absent ? EINVAL : 0, try_configure(&own, &event, 1));
}

TEST(each_register_qualifies_its_own_event)
{
	struct pmuctr_event events[] = { offcore(0, 1, STORES),
					 offcore(1, 0, LOADS),
					 offcore(2, 0, LOADS) };

	REQUIRE_SECONDS();
	open_self(&own);
	configure(&own, events, 3);
	workload_mixed(PASSES);
	EXPECT_TRUE(counts_right(STORES, page_value(&own, 0)));
	EXPECT_TRUE(counts_right(LOADS, page_value(&own, 1)));
	EXPECT_TRUE(counts_right(LOADS, ioctl_value(&own, 2)));
}

TEST(only_what_the_model_takes_reaches_a_register)
{
	struct pmuctr_event events[] = { offcore(0, 0, LOADS),
					 offcore(1, 0, STORES) };

	REQUIRE_SECONDS();
	open_self(&own);
	EXPECT_EQ(EINVAL, try_configure(&own, events, 2));
	/* The emulator faults on the others, which would mark the counts. */
	for (int bit = 0; bit < 64; bit++) {
		events[0].code = 1ULL << bit;
		ASSERT_EQ(0x3fffff8fff >> bit & 1 ? 0 : EINVAL,
			  try_configure(&own, events, 1));
		ASSERT_EQ(0, read_counts(&own).status & PMUCTR_STATUS_REVOKED);
	}
	events[0].code = LOADS;
	for (const __u32 *select =
		     (const __u32[]){ 0xc0, 0x1cd, 0x1a6, 0x2001b7, 0 };
	     *select; select++) {
		events[0].select = *select;
		EXPECT_EQ(EINVAL, try_configure(&own, events, 1));
	}
	events[0] = offcore(PMUCTR_FIXED, 0, LOADS);
	EXPECT_EQ(EINVAL, try_configure(&own, events, 1));
}

static void count_in_slices(uint64_t value)
{
	open_self(&own);
	count_offcore(&own, 0, 0, value);
	for (int i = 0; i < 20; i++) {
		workload_mixed(PASSES / 20);
		sched_yield();
	}
	MUST(counts_right(value, page_value(&own, 0)));
}

TEST(tasks_on_one_cpu_each_have_their_value)
{
	pid_t child;

	REQUIRE_SECONDS();
	pin_to_cpu(0);
	child = fork_child();
	count_in_slices(child ? LOADS : STORES);
	if (!child)
		_exit(0);
	EXPECT_EQ(0, wait_for_child(child));
}

TEST(a_value_follows_its_task_and_its_children)
{
	pid_t child;

	REQUIRE_SECONDS();
	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	attach(&observer, gettid(), PMUCTR_OPEN_INHERIT);
	count_offcore(&observer, 0, 1, STORES);
	child = fork_child();
	if (!child) {
		pin_to_cpu(1);
		workload_mixed(PASSES);
		_exit(0);
	}
	ASSERT_EQ(0, wait_for_child(child));
	EXPECT_TRUE(counts_right(STORES, ioctl_value(&observer, 0)));
}

TEST(a_switch_writes_no_value_that_is_there)
{
	uint32_t accesses[2];

	REQUIRE_SECONDS();
	pin_to_cpu(0);
	open_self(&own);
	for (int with = 0; with < 2; with++) {
		if (with)
			count_offcore(&own, 0, 0, LOADS);
		else
			count_on(&own, 0);
		sleep_ms(1);
		accesses[with] = -emulator_register_accesses();
		for (int i = 0; i < 100; i++)
			sleep_ms(1);
		accesses[with] += emulator_register_accesses();
	}
	/* One inspection may fall into either stretch. */
	EXPECT_LT(accesses[1], accesses[0] + 50);
}

TEST(a_register_is_held_like_a_counter)
{
	struct pmuctr_event event = offcore(1, 0, STORES);

	REQUIRE_SECONDS();
	open_self(&own);
	count_offcore(&own, 0, 0, LOADS);
	attach(&observer, gettid(), 0);
	EXPECT_EQ(ENOSPC, try_configure(&observer, &event, 1));
	EXPECT_EQ(1 | REGISTER(0), observer.taken);
	count_offcore(&observer, 1, 1, STORES);
	workload_mixed(PASSES);
	EXPECT_TRUE(counts_right(LOADS, ioctl_value(&own, 0)));
	EXPECT_TRUE(counts_right(STORES, ioctl_value(&observer, 0)));
}

TEST(groups_take_turns_in_one_register)
{
	static const int per_pass[] = { MIXED_LOADS, MIXED_STORES };

	REQUIRE_SECONDS();
	rota_init(&rota, 100000);
	for (int group = 0; group < 2; group++)
		rota_add(&rota,
			 (struct pmuctr_event[]){
				 offcore(0, 0, group ? STORES : LOADS),
				 usual_event(1) },
			 2);
	open_self(&own);
	play(&own, &rota);
	workload_mixed(10 * PASSES);
	fetch_ledger(&ledger, &own, &rota, PMUCTR_IOC_STOP);
	for (int group = 0; group < 2; group++) {
		uint64_t passes =
			ledger_count(&ledger, group, 1) / MIXED_INSTRUCTIONS;

		/* Each turn may cut a pass in two. */
		ASSERT_GT(passes, PASSES);
		EXPECT_LT(labs((long)(ledger_count(&ledger, group, 0) -
				      passes * per_pass[group])),
			  TASK_OVERHEAD);
	}
}

TEST(an_observer_gives_way_on_the_register)
{
	struct pmuctr_event event = offcore(1, 0, STORES);

	REQUIRE_SECONDS();
	rota_init(&rota, LONG_TURN_NS);
	rota_add(&rota, &event, 1);
	attach(&observer, gettid(), 0);
	observer.flags = PMUCTR_CONFIG_GIVE_WAY;
	play(&observer, &rota);
	open_self(&own);
	count_offcore(&own, 0, 0, LOADS);
	workload_mixed(PASSES);
	EXPECT_TRUE(counts_right(LOADS, stop_counts(&own).value[0]));
	workload_mixed(PASSES);
	fetch_ledger(&ledger, &observer, &rota, PMUCTR_IOC_STOP);
	EXPECT_TRUE(counts_right(STORES, ledger_count(&ledger, 0, 0)));
	EXPECT_GE(ledger_wait(&ledger, 0, 0), PASSES * MIXED_INSTRUCTIONS);
}

TEST(the_register_is_left_as_it_was_found)
{
	REQUIRE_SECONDS();
	pin_to_cpu(0);
	cpu_msr_write(0, OFFCORE_MSR, 0x10004);
	open_self(&own);
	count_offcore(&own, 0, 0, LOADS);
	EXPECT_EQ(LOADS, cpu_msr_read(0, OFFCORE_MSR));
	release(&own);
	sleep_ms(PARKING_MS);
	EXPECT_EQ(0x10004, cpu_msr_read(0, OFFCORE_MSR));
}

TEST(anothers_write_is_reported)
{
	REQUIRE_SECONDS();
	pin_to_cpu(0);
	open_self(&own);
	count_offcore(&own, 0, 0, LOADS);
	cpu_msr_write(0, OFFCORE_MSR, STORES);
	sleep_ms(PARKING_MS);
	EXPECT_NE(0, read_counts(&own).status & PMUCTR_STATUS_REVOKED);
	EXPECT_EQ(STORES, cpu_msr_read(0, OFFCORE_MSR));
}

TEST_HARNESS_MAIN
