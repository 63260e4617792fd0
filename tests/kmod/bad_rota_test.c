// SPDX-License-Identifier: GPL-2.0
/* A rota that is unsound is refused, and one that is absurd harms nobody. */
#include "kmod.h"

#define BAD_ADDRESS 8
#define CONTEXTS_ON_A_TASK 16

static struct context context;
static struct rota rota;
static struct ledger ledger;
static struct pmuctr_config config;

FIXTURE(unsound){};

FIXTURE_SETUP(unsound)
{
	open_self(&context);
	rota_init(&rota, LONG_TURN_NS);
	rota_add_usual(&rota, 0);
	rota_add_usual(&rota, 0);
	play(&context, &rota);
	workload_spin(PASSES);
	config = rota_config(&context, &rota);
}

/* The first configuration counts on. */
FIXTURE_TEARDOWN(unsound)
{
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, ioctl_value(&context, 0));
	EXPECT_TRUE(is_counting(&context));
}

#define BAD_ROTA(name, error, ...)                                             \
	TEST_F(unsound, name)                                                  \
	{                                                                      \
		__VA_ARGS__;                                                   \
		EXPECT_EQ(error, request(context.device, PMUCTR_IOC_CONFIGURE, \
					 &config));                            \
	}

/* clang-format off */
BAD_ROTA(no_group, EINVAL, rota.head.group_count = 0, config.event_count = 0)
BAD_ROTA(too_many_groups, EINVAL, rota.head.group_count = PMUCTR_MAX_GROUPS + 1)
BAD_ROTA(no_turn, EINVAL, rota.head.turn_count = 0)
BAD_ROTA(too_many_turns, EINVAL, rota.head.turn_count = PMUCTR_MAX_TURNS + 1)
BAD_ROTA(too_many_events, EINVAL, config.event_count = PMUCTR_MAX_GROUPED_EVENTS + 1)
BAD_ROTA(huge_event_count, EINVAL, config.event_count = UINT32_MAX)
BAD_ROTA(too_large_a_group, EINVAL, rota.sizes[1] = PMUCTR_MAX_EVENTS + 1,
	 config.event_count = PMUCTR_MAX_EVENTS + 2)
BAD_ROTA(events_left_over, EINVAL, rota.sizes[1] = 0)
BAD_ROTA(too_few_events, EINVAL, config.event_count = 1)
BAD_ROTA(counter_twice_in_a_group, EINVAL, rota.sizes[0] = 2, rota.sizes[1] = 0)
BAD_ROTA(bad_event_in_a_later_group, EINVAL, rota.events[1].counter = 31)
BAD_ROTA(turn_of_no_group, EINVAL, rota.turns[1].group = 2)
BAD_ROTA(weightless_turn, EINVAL, rota.turns[1].weight = 0)
BAD_ROTA(too_short, EINVAL, rota.head.shortest_ns = PMUCTR_SHORTEST_TURN_NS - 1)
BAD_ROTA(longest_below_shortest, EINVAL, rota.head.longest_ns--)
BAD_ROTA(no_run_divisor, EINVAL, rota.head.run_divisor = 0)
BAD_ROTA(no_interval_divisor, EINVAL, rota.head.interval_divisor = 0)
BAD_ROTA(reserved_field, EINVAL, rota.head.reserved = 1)
BAD_ROTA(period, EINVAL, rota.events[1].period = PASSES)
BAD_ROTA(periods_with_a_signal, EINVAL, rota.events[0].period = PASSES,
	 rota.events[1].period = PASSES, config.signal = SIGUSR1)
BAD_ROTA(giving_way_with_user_reads, EINVAL, config.flags |= PMUCTR_CONFIG_GIVE_WAY)
BAD_ROTA(unreadable_sizes, EFAULT, rota.head.sizes = BAD_ADDRESS)
BAD_ROTA(unreadable_turns, EFAULT, rota.head.turns = BAD_ADDRESS)
BAD_ROTA(unreadable_events, EFAULT, config.events = BAD_ADDRESS)
/* clang-format on */

TEST_F(unsound, pace_and_read)
{
	struct pmuctr_pace pace = { .context = ~0U };
	struct pmuctr_read read = { .context = context.number,
				    .counts = (uintptr_t)&ledger.counts,
				    .ledger = BAD_ADDRESS,
				    .ledger_length = 2 * rota_length(&rota) };

	EXPECT_EQ(EINVAL, try_pace(&context, PMUCTR_PACE_HOLD << 1));
	EXPECT_EQ(ENOENT, request(context.device, PMUCTR_IOC_PACE, &pace));
	EXPECT_EQ(EFAULT, request(context.device, PMUCTR_IOC_READ, &read));
	read.ledger = (uintptr_t)ledger.entries;
	read.ledger_length++;
	EXPECT_EQ(EINVAL, request(context.device, PMUCTR_IOC_STOP, &read));

	ledger.entries[1] = UINT64_MAX;
	read.ledger_length = 1;
	EXPECT_EQ(0, request(context.device, PMUCTR_IOC_READ, &read));
	EXPECT_EQ(total_time(&ledger.counts), ledger.entries[0]);
	EXPECT_EQ(UINT64_MAX, ledger.entries[1]);
}

/* As many groups and turns as may be, each as short as may be. */
static void make_absurd(int counters)
{
	rota_init(&rota, PMUCTR_SHORTEST_TURN_NS);
	for (int group = 0; group < PMUCTR_MAX_GROUPS; group++) {
		struct pmuctr_event events[PMUCTR_MAX_EVENTS];

		for (int i = 0; i < counters; i++)
			events[i] =
				general_event(i ? COUNT_CYCLES : usual_type(),
					      (group + i) % counters);
		rota_add(&rota, events, counters);
	}
	rota.head.turn_count = PMUCTR_MAX_TURNS;
	for (int turn = 0; turn < PMUCTR_MAX_TURNS; turn++)
		rota.turns[turn] =
			(struct pmuctr_turn){ turn % PMUCTR_MAX_GROUPS, 1 };
}

FIXTURE(absurd)
{
	struct worker *neighbour;
};

static void job_count_self(uint64_t unused)
{
	open_self(&context);
	count_on(&context, 0);
}

static void job_check_between_sleeps(uint64_t rounds)
{
	while (rounds--) {
		uint64_t before = page_value(&context, 0);

		usleep(100);
		workload_spin(PASSES / 10);
		MUST(count_matches(
			usual_type(), PASSES / 10 * SPIN_INSTRUCTIONS,
			TASK_OVERHEAD / 2, page_value(&context, 0) - before));
	}
}

/* It shares the CPU and a counter with the absurd rota. */
FIXTURE_SETUP(absurd)
{
	pin_to_cpu(0);
	self->neighbour = start_process();
	worker_call(self->neighbour, job_count_self, 0);
	make_absurd(general_counters() < 8 ? general_counters() : 8);
	open_self(&context);
	worker_begin(self->neighbour, job_check_between_sleeps, 20);
}

FIXTURE_TEARDOWN(absurd)
{
	worker_finish(self->neighbour);
	end_worker(self->neighbour);
}

static uint64_t time_of_spin(uint64_t passes)
{
	struct pmuctr_counts before = read_counts(&context), after;

	workload_spin(passes);
	after = read_counts(&context);
	return total_time(&after) - total_time(&before);
}

/* The rest went to setting them up, for which the timer may take a quarter. */
static bool groups_have_most_of_the_time(void)
{
	uint64_t time = ledger_time(&ledger, ALL_GROUPS);
	uint64_t total = total_time(&ledger.counts);

	return time <= total && time > total / 2;
}

TEST_F(absurd, the_shortest_turns_count_exactly)
{
	play(&context, &rota);
	workload_spin(20 * PASSES);
	fetch_ledger(&ledger, &context, &rota, PMUCTR_IOC_STOP);
	EXPECT_SPIN(20 * PASSES, ledger_count(&ledger, ALL_GROUPS, 0));
	EXPECT_TRUE(groups_have_most_of_the_time());
	EXPECT_GT(ledger_time(&ledger, 10), 0);
}

TEST_F(absurd, a_task_full_of_them_keeps_most_of_its_time)
{
	uint64_t alone;

	REQUIRE_GUEST("a clock that counts instructions");
	configure(&context, NULL, 0);
	alone = time_of_spin(20 * PASSES);
	play(&context, &rota);
	for (int i = 1; i < CONTEXTS_ON_A_TASK; i++) {
		struct context more;

		attach(&more, gettid(), 0);
		more.flags = PMUCTR_CONFIG_GIVE_WAY;
		play(&more, &rota);
	}
	/* The timer may take a quarter; a half is far from any livelock. */
	EXPECT_LT(time_of_spin(20 * PASSES), 2 * alone);
	fetch_ledger(&ledger, &context, &rota, PMUCTR_IOC_STOP);
	EXPECT_SPIN_PLUS(20 * PASSES, 10 * TASK_OVERHEAD,
			 ledger_count(&ledger, ALL_GROUPS, 0));
}

static void job_pace(uint64_t times)
{
	while (times--)
		MUST(!try_pace(&context,
			       times % 3 == 1 ? PMUCTR_PACE_HOLD : 0));
}

TEST_F(absurd, a_flood_of_paces_neither_stops_the_turns_nor_loses_events)
{
	struct worker *pacer = start_thread();

	worker_call(pacer, job_pin, 1);
	play(&context, &rota);
	worker_begin(pacer, job_pace, 500);
	workload_spin(20 * PASSES);
	worker_finish(pacer);
	fetch_ledger(&ledger, &context, &rota, PMUCTR_IOC_STOP);
	EXPECT_SPIN_PLUS(20 * PASSES, TASK_OVERHEAD,
			 ledger_count(&ledger, ALL_GROUPS, 0));
	EXPECT_TRUE(groups_have_most_of_the_time());
	EXPECT_GT(ledger_time(&ledger, 10), 0);
}

TEST_HARNESS_MAIN
