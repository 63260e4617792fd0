// SPDX-License-Identifier: GPL-2.0
/* Counter assignment, against trying every possibility. */
#include "catalog.h"
#include "support.h"

#define ROUNDS 100000
#define GENERAL 6
#define MOST_TERMS 9
#define KINDS 3
#define FIXED(n) (1ULL << (PMUCTR_FIXED + (n)))
#define USER PMUCTR_EVENT_USER
#define PAIR PMUCTR_EVENT_PAIR

struct problem {
	struct pc_term terms[PMUCTR_MAX_EVENTS];
	unsigned int count;
	uint64_t taken;
};

static uint64_t footprint(const struct pc_term *term, unsigned int counter)
{
	return (term->flags & PAIR ? 3ULL : 1ULL) << counter;
}

/* Whether term @last may have its counter, beside those before it. */
static bool is_allowed(const struct problem *problem, const uint8_t *counters,
		       unsigned int last)
{
	const struct pc_term *term = &problem->terms[last];
	uint64_t mine = footprint(term, counters[last]);

	if (!(term->counters >> counters[last] & 1) || (mine & problem->taken))
		return false;
	for (unsigned int i = 0; i < last; i++)
		if ((problem->terms[i].kinds & term->kinds) &&
		    (footprint(&problem->terms[i], counters[i]) & mine))
			return false;
	return true;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool brute_force(const struct problem *problem, uint8_t *counters,
			unsigned int done)
{
	if (done == problem->count)
		return true;
	for (uint64_t left = problem->terms[done].counters; left;
	     left &= left - 1) {
		counters[done] = __builtin_ctzll(left);
		if (is_allowed(problem, counters, done) &&
		    brute_force(problem, counters, done + 1))
			return true;
	}
	return false;
}

static bool fits_in_order(const struct problem *problem)
{
	uint64_t used = problem->taken;

	for (unsigned int i = 0; i < problem->count; i++) {
		const struct pc_term *term = &problem->terms[i];

		if (!(term->counters >> i & 1) || (used & footprint(term, i)))
			return false;
		used |= footprint(term, i);
	}
	return true;
}

static struct pc_term random_term(unsigned int kinds, bool pairs)
{
	const uint64_t all = (1 << GENERAL) - 1;
	struct pc_term term = {
		.code = 1 + draw(0xffff),
		.counters = draw(3) ? 1 + draw(all) : all,
		.flags = draw(4) ? 0 : 1 + draw(3),
		.kinds = 1 + draw((1 << kinds) - 1),
	};

	if (pairs && !draw(3)) {
		term.flags |= PAIR;
		term.counters = (term.counters & 0x15) ?: 0x15;
	} else if (!draw(5)) {
		term.counters = (draw(3) ? term.counters : 0) | FIXED(draw(2));
	}
	return term;
}

static void random_problem(struct problem *problem)
{
	unsigned int kinds = 1 + draw(KINDS);
	bool pairs = !draw(3);

	problem->count = draw(MOST_TERMS + 1);
	problem->taken = draw(2) ? 0 : (1ULL << draw(GENERAL)) | FIXED(draw(3));
	for (unsigned int i = 0; i < problem->count; i++)
		problem->terms[i] = random_term(kinds, pairs);
}

static bool is_solution(const struct problem *problem,
			const struct pmuctr_event *events)
{
	uint8_t counters[PMUCTR_MAX_EVENTS];
	uint64_t used = 0;

	for (unsigned int i = 0; i < problem->count; i++) {
		const struct pc_term *term = &problem->terms[i];
		const struct pmuctr_event *event = &events[i];

		counters[i] = event->counter;
		used |= footprint(term, event->counter);
		if (!is_allowed(problem, counters, i) ||
		    event->code !=
			    (event->counter < PMUCTR_FIXED) * term->code ||
		    event->flags != (term->flags & PC_MODES ?
					     term->flags :
					     term->flags | USER) ||
		    event->kinds != term->kinds || event->period ||
		    event->select)
			return false;
	}
	return used == pc_counters_used(events, problem->count);
}

TEST(finds_a_fit_exactly_when_brute_force_does)
{
	int fits = 0;

	for (int round = 0; round < ROUNDS; round++) {
		enum pc_placement placement = draw(2);
		struct pmuctr_event events[PMUCTR_MAX_EVENTS];
		uint8_t counters[PMUCTR_MAX_EVENTS];
		struct problem problem;
		enum pc_fit fit;

		random_problem(&problem);
		memset(events, 0xff, sizeof(events));
		fit = pc_assign(problem.terms, problem.count, problem.taken,
				placement, USER, events);
		ASSERT_EQ(brute_force(&problem, counters, 0), fit != PC_NO_FIT)
		TH_LOG("in round %d", round);
		if (fit == PC_NO_FIT)
			continue;
		fits++;
		ASSERT_TRUE(is_solution(&problem, events));
		ASSERT_EQ(placement == PC_PLACE_IN_ORDER &&
				  fits_in_order(&problem),
			  fit == PC_FIT_IN_ORDER);
		for (unsigned int i = 0;
		     fit == PC_FIT_IN_ORDER && i < problem.count; i++)
			ASSERT_EQ(i, events[i].counter);
	}
	/* The comparison is worth little unless both answers are common. */
	EXPECT_GT(fits, ROUNDS / 5);
	EXPECT_LT(fits, ROUNDS - ROUNDS / 5);
}

TEST(from_the_top_takes_dedicated_counters_then_high_ones)
{
	const struct pc_term terms[] = {
		{ .code = 0x08, .counters = 0x3f, .kinds = 1 },
		{ .code = 0x11, .counters = 0x3f | FIXED(0), .kinds = 1 },
		{ .code = 0x03, .counters = 0x3f, .kinds = 1 },
	};
	struct pmuctr_event events[3];

	ASSERT_EQ(PC_FIT,
		  pc_assign(terms, 3, 1 << 4, PC_PLACE_FROM_TOP, USER, events));
	EXPECT_EQ(5, events[0].counter);
	EXPECT_EQ(PMUCTR_FIXED, events[1].counter);
	EXPECT_EQ(3, events[2].counter);
}

/* A search that tried each order of the like counters would never end. */
TEST(gives_up_on_many_counters_without_trying_them_all)
{
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
	struct pc_term terms[PMUCTR_MAX_EVENTS];

	for (int i = 0; i < PMUCTR_MAX_EVENTS; i++)
		terms[i] = (struct pc_term){ i, (1ULL << 31) - 1, .kinds = 1 };
	EXPECT_EQ(PC_NO_FIT,
		  pc_assign(terms, 32, 0, PC_PLACE_IN_ORDER, USER, events));

	/* Each kind has room for its 20, but any two terms exclude each other. */
	for (int i = 0; i < 30; i++)
		terms[i] = (struct pc_term){ i, (1ULL << 20) - 1, 0,
					     .kinds = 7 & ~(1 << i % 3) };
	EXPECT_EQ(PC_NO_FIT,
		  pc_assign(terms, 30, 0, PC_PLACE_FROM_TOP, USER, events));
}

TEST_HARNESS_MAIN
