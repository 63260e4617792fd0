// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 5: two events take turns on one counter, and the rest is a guess. */
#include <math.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "../device.h"
#include "../exercises.h"
#include "../machine.h"

#define GROUPS 2 /* numbered as enum event */
#define TURNS 480
#define MEAN_TURN_NS 50000
#define STEP_INSTRUCTIONS 2000
#define LEADS 2

/* One group's part of the ledger. */
struct group {
	uint64_t nanoseconds;
	uint64_t seen; /* its own event, on counter 0 */
	uint64_t branches; /* on counter 1 in both groups, to know the truth */
};

/* Its phases, all equally long, have many branches and few in turn. */
struct program {
	int phases;
	int lead; /* it starts this many LEADS-ths into the first */
};

static struct counter counter;
static struct pmuctr_turn turns[TURNS];
static uint64_t length; /* of all turns, in nanoseconds */

static void start_rota(void)
{
	static const uint8_t sizes[GROUPS] = { 2, 2 };
	const struct pmuctr_event events[] = {
		event_on(&counter, 0, INSTRUCTIONS, PMUCTR_EVENT_USER),
		event_on(&counter, 1, BRANCHES, PMUCTR_EVENT_USER),
		event_on(&counter, 0, BRANCHES, PMUCTR_EVENT_USER),
		event_on(&counter, 1, BRANCHES, PMUCTR_EVENT_USER),
	};
	/* With these two lengths equal, the turns do not grow. */
	const struct pmuctr_rota rota = {
		.group_count = GROUPS,
		.turn_count = TURNS,
		.sizes = (uintptr_t)sizes,
		.turns = (uintptr_t)turns,
		.shortest_ns = MEAN_TURN_NS,
		.longest_ns = MEAN_TURN_NS,
		.run_divisor = 1,
		.interval_divisor = 1,
	};
	struct pmuctr_config request = {
		.context = counter.context,
		.flags = PMUCTR_CONFIG_USER_READ,
		.event_count = sizeof(events) / sizeof(*events),
		.events = (uintptr_t)events,
		.rota = (uintptr_t)&rota,
	};

	if (ioctl(counter.fd, PMUCTR_IOC_CONFIGURE, &request))
		err(BROKEN,
		    "PMUCTR_IOC_CONFIGURE (groups are 0 and 1, weights 1 to 255)");
}

static void stop_rota(struct group ledger[GROUPS])
{
	struct pmuctr_counts counts;
	struct pmuctr_read request = {
		.context = counter.context,
		.counts = (uintptr_t)&counts,
		.ledger = (uintptr_t)ledger,
		.ledger_length = GROUPS * sizeof(*ledger) / sizeof(uint64_t),
	};

	if (ioctl(counter.fd, PMUCTR_IOC_STOP, &request))
		err(BROKEN, "PMUCTR_IOC_STOP");
}

/* Returns the run time at which the present turn began, and how old that is. */
static uint64_t look_at_turn(uint64_t *age)
{
	uint32_t sequence;
	uint64_t began;

	do {
		sequence = counter_sequence(&counter);
		began = counter.page->turn_began;
		*age = counter.page->time_offset - began +
		       (uint64_t)((unsigned __int128)read_ticks() *
					  counter.page->tick_scale >>
				  32);
	} while (counter.page->sequence != sequence);
	return began;
}

static uint64_t planned_ns(int turn)
{
	return (uint64_t)MEAN_TURN_NS * turns[turn].weight / PMUCTR_MEAN_WEIGHT;
}

/* How long @program has been in busy phases at the time @now. */
static uint64_t busy_ns(struct program program, uint64_t now)
{
	uint64_t phase = length / program.phases;

	now += phase * program.lead / LEADS;
	return now / (2 * phase) * phase + MIN(now % (2 * phase), phase);
}

/* The program whose busy phases fall most unevenly among the groups. */
static struct program worst_program(void)
{
	struct program worst = { 2, 0 };
	int64_t most = 0;

	for (int i = 2 * LEADS; i < (TURNS + 1) * LEADS; i++) {
		struct program program = { i / LEADS, i % LEADS };
		uint64_t now = 0, before = busy_ns(program, 0);
		int64_t excess = 0;

		for (int turn = 0; turn < TURNS; turn++) {
			uint64_t busy =
				busy_ns(program, now += planned_ns(turn));
			int64_t bias = 2 * (busy - before) - planned_ns(turn);

			excess += turns[turn].group == BRANCHES ? bias : -bias;
			before = busy;
		}
		if (llabs(excess) > most) {
			most = llabs(excess);
			worst = program;
		}
	}
	return worst;
}

/* Its clock leaves out the timer's lateness, so that it keeps step at worst. */
static void run_program(struct program program)
{
	uint64_t past = 0, began = 0, age;

	for (int turn = 0; turn < TURNS; turn++) {
		uint64_t planned = planned_ns(turn), latest;

		while ((latest = look_at_turn(&age)) == began) {
			uint64_t now = past + MIN(age, planned - 1);

			if (busy_ns(program, now + 1) > busy_ns(program, now))
				short_loop(STEP_INSTRUCTIONS / 2);
			else
				long_loop(STEP_INSTRUCTIONS / 10);
		}
		began = latest;
		past += planned;
	}
}

static bool is_estimated_well(const char *name, struct program program,
			      double tolerance)
{
	double share, estimate, truth, error;
	struct group ledger[GROUPS];

	start_rota();
	run_program(program);
	stop_rota(ledger);

	share = (double)ledger[BRANCHES].nanoseconds /
		(double)(ledger[0].nanoseconds + ledger[1].nanoseconds);
	estimate = (double)ledger[BRANCHES].seen / share;
	truth = (double)(ledger[0].branches + ledger[1].branches);
	if (!truth)
		cannot_count("branches");
	error = estimate / truth - 1;
	printf("%-22s %9.0f %5.0f%% %9.0f %9.0f %+7.1f%%\n", name,
	       (double)ledger[BRANCHES].seen, 100 * share, estimate, truth,
	       100 * error);
	/* Keeping the counter for branches alone is not multiplexing. */
	return fabs(error) < tolerance && fabs(share - 0.5) < 0.1;
}

int main(void)
{
	static const struct {
		const char *name;
		struct program program;
	} programs[] = {
		{ "two long phases", { 2, 0 } },
		{ "phases of 1 turn", { TURNS, 0 } },
		{ "phases of 2 turns", { TURNS / 2, 0 } },
		{ "phases of 3 turns", { TURNS / 3, 0 } },
		{ "phases of 4 turns", { TURNS / 4, 0 } },
	};
	bool solved = true;

	for (int number = 0; number < TURNS; number++) {
		turns[number] = plan_turn(number);
		length += planned_ns(number);
	}
	counter_open(&counter);

	printf("%-22s %9s %6s %9s %9s %8s\n", "branches of a program", "seen",
	       "share", "estimate", "truth", "error");
	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++)
		solved &= is_estimated_well(programs[i].name,
					    programs[i].program, 0.1);
	/* The worst of a thousand tries at pure noise is about 10%. */
	solved &=
		is_estimated_well("fitted to your rota", worst_program(), 0.2);
	return verdict(solved);
}
