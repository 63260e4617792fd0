// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 5: two events take turns on one counter, and the rest is a guess. */
#include <math.h>

#include "../device.h"
#include "../exercises.h"
#include "../machine.h"

#define TURNS 960
#define TURN_INSTRUCTIONS 20000

static struct counter counter;

/* One turn's work, in a phase with many branches or few. Returns how many. */
static uint64_t work(bool many)
{
	if (many) {
		short_loop(TURN_INSTRUCTIONS / 2);
		return TURN_INSTRUCTIONS / 2;
	}
	long_loop(TURN_INSTRUCTIONS / 10);
	return TURN_INSTRUCTIONS / 10;
}

static double nanoseconds(const struct pmuctr_counts *counts)
{
	double sum = 0;

	for (int kind = 0; kind < PMUCTR_MAX_KINDS; kind++)
		sum += (double)counts->time[kind];
	return sum;
}

/* Runs a program whose phases last @phase turns; returns the error. */
static double estimate_branches(const char *name, int phase)
{
	double seen[2] = { 0 }, ran[2] = { 0 }, truth = 0, estimate, error;
	int event = event_for_turn(0) & 1;

	counter_configure(&counter, event, PMUCTR_EVENT_USER);
	for (int turn = 0; turn < TURNS; turn++) {
		struct pmuctr_counts ended;
		int next;

		truth += (double)work(turn / phase % 2 == 0);

		/* One call ends this turn and begins the next. */
		next = event_for_turn((turn + 1) % TURNS) & 1;
		ended = counter_configure(&counter, next, PMUCTR_EVENT_USER);
		seen[event] += (double)ended.value[0];
		ran[event] += nanoseconds(&ended);
		event = next;
	}

	estimate = seen[BRANCHES] * (ran[INSTRUCTIONS] + ran[BRANCHES]) /
		   ran[BRANCHES];
	error = estimate / truth - 1;
	printf("%-22s %9.0f %5.0f%% %9.0f %9.0f %+7.1f%%\n", name,
	       seen[BRANCHES],
	       100 * ran[BRANCHES] / (ran[INSTRUCTIONS] + ran[BRANCHES]),
	       estimate, truth, 100 * error);
	/* Keeping the counter for branches alone is not multiplexing. */
	return ran[INSTRUCTIONS] > ran[BRANCHES] / 2 ? error : INFINITY;
}

int main(void)
{
	static const struct {
		const char *name;
		int phase;
	} programs[] = {
		{ "steady", TURNS },	    { "two long phases", TURNS / 2 },
		{ "phases of 1 turn", 1 },  { "phases of 2 turns", 2 },
		{ "phases of 3 turns", 3 },
	};
	bool solved = true;

	counter_open(&counter);
	printf("%-22s %9s %6s %9s %9s %8s\n", "branches of a program", "seen",
	       "share", "estimate", "truth", "error");
	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++)
		solved &= fabs(estimate_branches(programs[i].name,
						 programs[i].phase)) < 0.1;
	return verdict(solved);
}
