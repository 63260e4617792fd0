/* SPDX-License-Identifier: BSD-3-Clause */
/* For the lessons that count through the library. */
#ifndef COURSE_LIBRARY_H
#define COURSE_LIBRARY_H

#include <papi.h>
#include <pmuctr.h>

#include "exercises.h"

/* What a piece of code cost: the first two, and one sort of miss. */
struct cost {
	long long instructions;
	long long cycles;
	long long misses;
};

/* Ends the program if a call of the library has failed. */
static inline void check(int status)
{
	if (status < PAPI_OK)
		errx(BROKEN, "%s", pmuctr_last_error());
}

static inline int create_set(void)
{
	int set = PAPI_NULL;

	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_create_eventset(&set));
	return set;
}

/* A set for a struct cost, whose misses are the event @misses, called @name. */
static inline int create_cost_set(int misses, const char *name)
{
	int set = create_set();

	check(PAPI_add_event(set, PAPI_TOT_INS));
	check(PAPI_add_event(set, PAPI_TOT_CYC));
	if (PAPI_add_event(set, misses) != PAPI_OK)
		cannot_count(name);
	return set;
}

/* Stops such a set. */
static inline struct cost cost_so_far(int set)
{
	long long values[3];

	check(PAPI_stop(set, values));
	return (struct cost){ values[0], values[1], values[2] };
}

static inline void print_cost_heading(const char *what, const char *misses)
{
	printf("%-22s %13s %11s %13s\n", what, "instructions", "cycles",
	       misses);
}

static inline void print_cost(const char *name, struct cost cost)
{
	printf("%-22s %13lld %11lld %13lld\n", name, cost.instructions,
	       cost.cycles, cost.misses);
}

#endif
