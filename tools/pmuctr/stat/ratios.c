// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/ratios.h"

#include <math.h>
#include <string.h>

#include "common/events.h"

#define CLOCKS "task-clock cpu-clock"
#define CYCLES "cycles cpu-cycles PAPI_TOT_CYC"

/* Scripts look for these units, so they are spelt as by perf 6.1. */
static const struct {
	const char *dividend;
	const char *divisor;
	const char *unit;
	double factor;
	int decimals;
} ratios[] = {
	{ CYCLES, CLOCKS, "GHz", 1, 3 },
	{ "instructions PAPI_TOT_INS", CYCLES, "insn per cycle", 1, 2 },
	{ "branch-misses", "branches branch-instructions", "of all branches",
	  100, 2 },
	{ "cache-misses", "cache-references", "of all cache refs", 100, 3 },
	{ "stalled-cycles-frontend idle-cycles-frontend", CYCLES,
	  "frontend cycles idle", 100, 2 },
	{ "stalled-cycles-backend idle-cycles-backend", CYCLES,
	  "backend cycles idle", 100, 2 },
	{ "L1-dcache-load-misses", "L1-dcache-loads",
	  "of all L1-dcache accesses", 100, 2 },
	{ "L1-icache-load-misses", "L1-icache-loads",
	  "of all L1-icache accesses", 100, 2 },
	{ "LLC-load-misses", "LLC-loads", "of all LL-cache accesses", 100, 2 },
	{ "dTLB-load-misses", "dTLB-loads", "of all dTLB cache accesses", 100,
	  2 },
	{ "iTLB-load-misses", "iTLB-loads", "of all iTLB cache accesses", 100,
	  2 },
};

static bool is_one_of(const struct planned_event *event, const char *names)
{
	const char *name = pc_name_after(event->meaning, "perf::") ?:
				   event->meaning;

	return pc_word_in(name, strlen(name), names);
}

/* The value of an event of @names that counts where @dividend does, or 0. */
static double divisor(const struct report *report, const struct row *row,
		      const struct planned_event *dividend, const char *names)
{
	for (int i = 0; i < report->plan->event_count; i++) {
		const struct planned_event *event = &report->plan->events[i];

		if (!is_one_of(event, names) ||
		    !has_value(figure_quality(report, row, i)))
			continue;
		if (is_one_of(event, CLOCKS) ||
		    (event->modes == dividend->modes &&
		     event->kinds == dividend->kinds))
			return row->figures[i].runs.mean;
	}
	return 0;
}

static struct ratio quotient(const char *unit, double value, int decimals)
{
	return isfinite(value) ? (struct ratio){ unit, value, decimals } :
				 (struct ratio){};
}

static struct ratio rate(double per_second)
{
	static const char *const units[] = { "/sec", "K/sec", "M/sec",
					     "G/sec" };
	size_t unit = 0;

	for (; per_second > 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		per_second /= 1000;
	return quotient(units[unit], per_second, 3);
}

struct ratio ratio_of(const struct report *report, const struct row *row,
		      int index)
{
	const struct planned_event *event = &report->plan->events[index];
	double value = row->figures[index].runs.mean;

	if (event->ambient || !has_value(figure_quality(report, row, index)))
		return (struct ratio){};
	if (is_one_of(event, CLOCKS))
		return quotient("CPUs utilized",
				value / 1e9 / report->elapsed.mean, 3);
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++)
		if (is_one_of(event, ratios[i].dividend))
			return quotient(ratios[i].unit,
					ratios[i].factor * value /
						divisor(report, row, event,
							ratios[i].divisor),
					ratios[i].decimals);
	return rate(1e9 * value / divisor(report, row, event, CLOCKS));
}
