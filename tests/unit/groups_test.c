// SPDX-License-Identifier: GPL-2.0
/* Planning the groups of random sets, and finding their events in a ledger. */
#include <pmuctr.h>

#include "base/random.h"
#include "events/formula.h"
#include "multiplex/estimate.h"
#include "support.h"

#define GENERAL 0x3fULL
#define CYCLES (1ULL << PMUCTR_FIXED)
#define MOST_TERMS 3
#define TURN_NS 1000000

#define TERM(n)                                         \
	{                                               \
		.operation = PC_STEP_TERM, .index = (n) \
	}
#define PLUS                             \
	{                                \
		.operation = PC_STEP_ADD \
	}

/* Term n counts n + 1 events a nanosecond, and an event adds up its terms. */
struct made_set {
	struct pc_set set;
	struct pc_term terms[PC_SET_MAX_TERMS];
	struct pc_set_event added[PC_SET_MAX_EVENTS];
	struct pc_event events[PC_SET_MAX_EVENTS];
	struct pc_term event_terms[PC_SET_MAX_EVENTS][MOST_TERMS];
};

static struct made_set made;

static void begin_set(void)
{
	memset(&made, 0, sizeof(made));
	made.set.events = made.added;
	made.set.terms = made.terms;
}

static int add_term(uint64_t counters)
{
	int term = made.set.term_count++;

	made.terms[term] = (struct pc_term){ term + 1, counters, .kinds = 1 };
	return term;
}

/* Of @count terms in a row. */
static void add_event(int first, int count)
{
	static const struct pc_step sums[MOST_TERMS][2 * MOST_TERMS] = {
		{ TERM(0) },
		{ TERM(0), TERM(1), PLUS },
		{ TERM(0), TERM(1), PLUS, TERM(2), PLUS },
	};
	int index = made.set.event_count++;

	for (int i = 0; i < count; i++) {
		made.added[index].term_index[i] = first + i;
		made.event_terms[index][i] = made.terms[first + i];
	}
	made.events[index] = (struct pc_event){
		.plain = count == 1,
		.additive = true,
		/* Half of the events go by their weights, half by formula. */
		.weighted = index % 2,
		.weights = { 1, 1, 1 },
		.kinds = 1,
		.term_count = count,
		.terms = made.event_terms[index],
		.formula = sums[count - 1],
	};
	made.added[index].event = &made.events[index];
}

/* Each term has a choice of three counters or more, so each event fits alone. */
static void make_random_set(uint64_t *seed)
{
	int terms = MOST_TERMS + pc_random_below(seed, 60);
	int events = 1 + pc_random_below(seed, 80);

	begin_set();
	for (int i = 0; i < terms; i++)
		add_term((7 << pc_random_below(seed, 4)) |
			 (pc_random(seed) & GENERAL));
	for (int i = 0; i < events; i++) {
		int count = 1 + pc_random_below(seed, MOST_TERMS);

		add_event(pc_random_below(seed, terms - count + 1), count);
	}
}

static bool group_is_valid(const struct pc_group *group, uint64_t allowed)
{
	uint64_t used = 0;

	for (int term = 0; term < made.set.term_count; term++) {
		const struct pmuctr_event *event;
		uint64_t counter;

		if (group->place[term] == PC_ABSENT)
			continue;
		event = &group->assignment[group->place[term]];
		counter = 1ULL << event->counter;
		if (!(counter & made.terms[term].counters & allowed & ~used) ||
		    event->code != made.terms[term].code)
			return false;
		used |= counter;
	}
	return __builtin_popcountll(used) == group->term_count;
}

static int groups_with(const struct pc_grouping *grouping, int index)
{
	int count = 0;

	for (int i = 0; i < grouping->group_count; i++)
		count += grouping->groups[i].counts[index];
	return count;
}

TEST(each_event_is_whole_in_a_group_that_fits)
{
	uint64_t seed = 1;

	for (int round = 0; round < 300; round++) {
		struct pc_grouping grouping;

		make_random_set(&seed);
		ASSERT_EQ(PAPI_OK, pc_make_groups(&made.set, PMUCTR_EVENT_USER,
						  0, &grouping));
		for (int i = 0; i < grouping.group_count; i++)
			ASSERT_TRUE(group_is_valid(&grouping.groups[i],
						   grouping.counters));
		for (int i = 0; i < made.set.event_count; i++)
			ASSERT_GE(groups_with(&grouping, i), 1);
		free(grouping.groups);
	}
}

TEST(plain_events_need_no_more_groups_than_arithmetic_says)
{
	for (int count = 1; count <= PC_SET_MAX_EVENTS; count += 7) {
		struct pc_grouping grouping;

		begin_set();
		for (int i = 0; i < count; i++)
			add_event(add_term(GENERAL), 1);
		ASSERT_EQ(PAPI_OK, pc_make_groups(&made.set, PMUCTR_EVENT_USER,
						  0x21, &grouping));
		EXPECT_EQ((count + 3) / 4, grouping.group_count);
		EXPECT_EQ(0, grouping.counters & 0x21);
		free(grouping.groups);
	}
}

TEST(an_event_with_a_counter_to_itself_is_in_every_group)
{
	struct pc_grouping grouping;

	begin_set();
	for (int i = 0; i < 24; i++)
		add_event(add_term(GENERAL), 1);
	add_event(add_term(GENERAL | CYCLES), 1);
	ASSERT_EQ(PAPI_OK,
		  pc_make_groups(&made.set, PMUCTR_EVENT_USER, 0, &grouping));
	EXPECT_EQ(4, grouping.group_count);
	EXPECT_EQ(4, groups_with(&grouping, 24));
	free(grouping.groups);
}

TEST(an_event_whose_counters_are_taken_is_named)
{
	struct pc_grouping grouping = { 0 };

	begin_set();
	add_event(add_term(GENERAL), 1);
	add_event(add_term(0x4), 1);
	EXPECT_EQ(PAPI_ECNFLCT,
		  pc_make_groups(&made.set, PMUCTR_EVENT_USER, 0x4, &grouping));
	EXPECT_NE(NULL, strstr(pmuctr_last_error(), "event 1 "));
	EXPECT_EQ(NULL, grouping.groups);
}

static struct pc_mark *blank_mark(const struct pc_rota *rota)
{
	return calloc(1,
		      sizeof(struct pc_mark) + rota->length * sizeof(uint64_t));
}

/* A mark after one turn of TURN_NS for each of the rota's groups. */
static struct pc_mark *mark_after_a_round(const struct pc_rota *rota)
{
	struct pc_mark *mark = blank_mark(rota);
	const struct pmuctr_event *event = rota->events;
	uint64_t *entry = mark->ledger;

	for (int group = 0; group < rota->group_count; group++) {
		*entry++ = TURN_NS;
		for (int i = 0; i < rota->sizes[group]; i++)
			*entry++ = event++->code * TURN_NS;
	}
	return mark;
}

static uint64_t rate_of(int index)
{
	uint64_t rate = 0;

	for (int i = 0; i < made.events[index].term_count; i++)
		rate += made.events[index].terms[i].code;
	return rate;
}

TEST(a_steady_event_is_exact_after_a_round_of_equal_turns)
{
	uint64_t seed = 2;

	for (int round = 0; round < 50; round++) {
		long long values[PC_SET_MAX_EVENTS];
		struct pc_mark *then, *now;
		struct pc_rota *rota;

		make_random_set(&seed);
		ASSERT_EQ(PAPI_OK, pc_rota_create(&made.set, PMUCTR_EVENT_USER,
						  0, &rota));
		then = blank_mark(rota);
		now = mark_after_a_round(rota);
		pc_estimate(rota, then, now, NULL, values);
		for (int i = 0; i < made.set.event_count; i++)
			ASSERT_EQ(rate_of(i) * TURN_NS * rota->group_count,
				  values[i]);
		free(now);
		free(then);
		free(rota);
	}
}

TEST_HARNESS_MAIN
