// SPDX-License-Identifier: GPL-2.0
/* A library with each sort of event. It is built with Debian's sde_lib.h. */
#include "library.h"

static papi_handle_t handle;
static void *created, *level, *recorder, *set;
static long long steps, limit = 5, low;
static int narrow;
static double seconds;
static float load;

static long long twice(void *variable)
{
	return 2 * *(long long *)variable;
}

papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *sde)
{
	handle = sde->init("Demo");
	sde->register_counter(handle, "steps", PAPI_SDE_DELTA,
			      PAPI_SDE_long_long, &steps);
	sde->register_counter(handle, "low", PAPI_SDE_DELTA, PAPI_SDE_long_long,
			      &low);
	sde->register_counter(handle, "narrow", PAPI_SDE_DELTA, PAPI_SDE_int,
			      &narrow);
	sde->register_counter(handle, "seconds", PAPI_SDE_DELTA,
			      PAPI_SDE_double, &seconds);
	sde->register_counter(handle, "load", PAPI_SDE_INSTANT, PAPI_SDE_float,
			      &load);
	sde->register_counter(handle, "limit", PAPI_SDE_RW | PAPI_SDE_INSTANT,
			      PAPI_SDE_long_long, &limit);
	sde->register_counter_cb(handle, "twice", PAPI_SDE_DELTA,
				 PAPI_SDE_long_long, twice, &steps);
	sde->describe_counter(handle, "steps", "Steps that were taken");
	sde->add_counter_to_group(handle, "steps", "sum", PAPI_SDE_SUM);
	sde->add_counter_to_group(handle, "low", "sum", PAPI_SDE_SUM);
	sde->add_counter_to_group(handle, "sum", "most", PAPI_SDE_MAX);
	sde->add_counter_to_group(handle, "limit", "most", PAPI_SDE_MAX);
	sde->create_counter(handle, "created", PAPI_SDE_DELTA, &created);
	sde->create_counter(handle, "level", PAPI_SDE_INSTANT, &level);
	sde->create_recorder(handle, "series", sizeof(long long),
			     papi_sde_compare_long_long, &recorder);
	sde->create_counting_set(handle, "blocks", &set);
	return handle;
}

void demo_register(void)
{
	papi_sde_fptr_struct_t table;

	POPULATE_SDE_FPTR_STRUCT(table);
	papi_sde_hook_list_events(&table);
}

void demo_step(long long n)
{
	struct demo_block block = { n % 3, n }, gone = { 0 };
	long long record = n * 7 % 11;

	steps += n;
	low++;
	narrow -= 2;
	seconds += 0.25;
	load = (float)n / 2;
	papi_sde_inc_counter(created, n);
	papi_sde_inc_counter(papi_sde_get_counter_handle(handle, "level"), 1);
	papi_sde_record(recorder, sizeof(record), &record);
	papi_sde_counting_set_insert(set, sizeof(block), sizeof(block.key),
				     &block, 0);
	if (n % 4 == 0)
		papi_sde_counting_set_remove(set, sizeof(gone.key), &gone, 0);
}

void demo_reset(void)
{
	papi_sde_reset_counter(level);
	papi_sde_reset_recorder(recorder);
}

void demo_reset_count(void)
{
	papi_sde_reset_counter(created);
}

long long demo_limit(void)
{
	return limit;
}

void demo_shutdown(void)
{
	papi_sde_unregister_counter(handle, "low");
	papi_sde_shutdown(handle);
}
