// SPDX-License-Identifier: GPL-2.0
/* Overflow and multiplexing: what they cost, and how good the estimates are. */
#include <glob.h>
#include <math.h>
#include <string.h>
#include <sys/random.h>

#include "cases.h"
#include "machine.h"
#include "sets.h"

#define MS 1000000ULL
#define PERF_TURN_LENGTHS \
	"/sys/bus/event_source/devices/*/perf_event_mux_interval_ms"
#define OVERFLOWS 200
#define TRIES 3

static int set;
static long long values[MANY_EVENTS];
static volatile long overflows;

static void on_overflow(int handle, void *address, long long vector,
			void *context)
{
	overflows++;
}

/* Long, so that it holds its fair share of timer interrupts. */
static struct cost cost_of_spin(uint64_t instructions)
{
	struct cost before;

	OK(PAPI_start(set));
	workload_spin(MS);
	overflows = 0;
	before = spent();
	workload_spin(instructions / SPIN_INSTRUCTIONS);
	before = share(spent(), before, 1);
	OK(PAPI_stop(set, values));
	return before;
}

/* One job of the kernel's in either loop would outweigh all the overflows. */
static struct cost least_cost_of_spin(uint64_t instructions)
{
	struct cost least = cost_of_spin(instructions);

	for (int i = 1; i < TRIES; i++) {
		struct cost cost = cost_of_spin(instructions);

		if (cost.time < least.time)
			least = cost;
	}
	return least;
}

void bench_overflow(long unused)
{
	/* Silicon is fast enough to be throttled at the lower one. */
	const int threshold = machine_is_emulated() ? 200000 : 2000000;
	const uint64_t length = (uint64_t)OVERFLOWS * threshold;
	struct cost plain, armed;

	init_library();
	set = new_set(1);
	plain = least_cost_of_spin(length);
	OK(PAPI_overflow(set, PAPI_TOT_INS, threshold, 0, on_overflow));
	armed = least_cost_of_spin(length);
	MUST(overflows >= OVERFLOWS - 1);
	report_cost("overflow", share(armed, plain, (double)overflows));
}

static void make_multiplexed_set(void)
{
	OK(PAPI_multiplex_init());
	set = new_set(0);
	OK(PAPI_assign_eventset_component(set, 0));
	OK(PAPI_set_multiplex(set));
	for (int i = 0; i < MANY_EVENTS; i++)
		add_alias(set, i);
}

/* A multiplexed set whose turns have a known mean length, which is returned. */
static uint64_t make_regular_set(int *turns_per_round)
{
	PAPI_option_t option = { .multiplex.ns = MS };
	int counters = 0, plain = new_set(0);
	long milliseconds = 0;
	glob_t found;

	/* By default, pmuctr's turns lengthen as the set grows older. */
	if (!strcmp(PAPI_get_component_info(0)->short_name, "pmuctr")) {
		while (try_add_alias(plain, counters) == PAPI_OK)
			counters++;
		MUST(counters);
		*turns_per_round = (MANY_EVENTS + counters - 1) / counters;
		OK(PAPI_set_opt(PAPI_DEF_MPX_NS, &option));
		make_multiplexed_set();
		return MS;
	}
	/* perf_event moves its list on by one event at each turn. */
	*turns_per_round = MANY_EVENTS;
	MUST(!glob(PERF_TURN_LENGTHS, 0, NULL, &found));
	/* A PMU that never rotates, such as "breakpoint", says 0. */
	for (size_t i = 0; i < found.gl_pathc && !milliseconds; i++)
		MUST(read_setting(found.gl_pathv[i], &milliseconds));
	globfree(&found);
	MUST(milliseconds);
	make_multiplexed_set();
	return milliseconds * MS;
}

static void reads(long times)
{
	while (times--)
		PAPI_read(set, values);
}

void bench_multiplex(long unused)
{
	const uint64_t length = 200 * MS;
	struct cost plain, rotating;
	double turn;
	int turns;

	init_library();
	set = new_set(1);
	plain = cost_of_spin(length);
	make_multiplexed_set();
	rotating = cost_of_spin(length);
	report_value("slowdown", 100 * (rotating.time / plain.time - 1));

	OK(PAPI_start(set));
	workload_spin(length / 4);
	OK(PAPI_read(set, values));
	report_cost("read", measure(reads, 10));
	OK(PAPI_stop(set, values));
	OK(PAPI_cleanup_eventset(set));

	turn = (double)make_regular_set(&turns);
	rotating = cost_of_spin(length);
	report_cost("rotation", share(rotating, plain, rotating.time / turn));
}

/* Returns the passes of workload_mixed(); all else adds about 0.1% to them. */
static uint64_t run_phase(bool in_user_mode, uint64_t end)
{
	static char noise[4096];
	const uint64_t chunk = 10000;
	uint64_t passes = 0;

	while (now() < end) {
		if (in_user_mode) {
			workload_mixed(chunk);
			passes += chunk;
		} else {
			MUST(getrandom(noise, sizeof(noise), GRND_INSECURE) >
			     0);
		}
	}
	return passes;
}

/* One second that spends the @lengths in user and kernel mode by turns. */
static void report_error(const char *name, const uint64_t *lengths, int count)
{
	uint64_t passes = 0, time, end;
	double worst = 0;

	OK(PAPI_start(set));
	time = now();
	end = time + 1000 * MS;
	for (int i = 0; time < end; i++) {
		time += lengths[i % count];
		passes += run_phase(i % 2 == 0, time < end ? time : end);
	}
	OK(PAPI_stop(set, values));
	for (int i = 0; i < MANY_EVENTS; i++) {
		double exact = (double)passes * alias_count_per_pass(i);

		worst = fmax(worst, fabs((double)values[i] / exact - 1));
	}
	report_value(name, 100 * worst);
}

void bench_multiplex_error(long unused)
{
	const uint64_t steady = 1000 * MS;
	const uint64_t phases[] = { 130 * MS, 70 * MS,	310 * MS,
				    190 * MS, 170 * MS, 130 * MS };
	uint64_t half_round;
	int turns;

	init_library();
	make_multiplexed_set();
	report_error("steady", &steady, 1);
	report_error("phased", phases, sizeof(phases) / sizeof(*phases));
	OK(PAPI_cleanup_eventset(set));

	half_round = make_regular_set(&turns);
	half_round = half_round * turns / 2;
	report_error("matched", &half_round, 1);
}
