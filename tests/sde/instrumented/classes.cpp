// SPDX-License-Identifier: GPL-2.0
/* The classes of sde_lib.hpp. */
#include <papi.h>
#include <sde_lib.h>
#include <sde_lib.hpp>

static long long twice(long long *variable)
{
	return 2 * *variable;
}

int main()
{
	const char *names[] = { "sde:::C::steps", "sde:::C::twice",
				"sde:::C::created", "sde:::C::series:CNT",
				"sde:::C::blocks" };
	papi_sde::PapiSde library("C");
	auto *created = library.create_counter("created", PAPI_SDE_DELTA);
	auto *series = library.create_recorder("series", sizeof(int), nullptr);
	auto *blocks = library.create_counting_set("blocks");
	long long steps = 0, values[5];
	int set = PAPI_NULL;

	library.register_counter("steps", PAPI_SDE_DELTA, steps);
	library.register_counter_cb("twice", PAPI_SDE_DELTA, twice, steps);
	PAPI_library_init(PAPI_VER_CURRENT);
	PAPI_create_eventset(&set);
	for (const char *name : names)
		PAPI_add_named_event(set, name);
	PAPI_start(set);
	steps = 7;
	--(++(*created += 3));
	series->record(1);
	blocks->insert(steps, 0);
	blocks->remove(sizeof(steps), steps, 0);
	if (PAPI_stop(set, values))
		return 1;
	printf("%lld %lld %lld %lld %lld\n", values[0], values[1], values[2],
	       values[3], values[4]);
	return 0;
}
