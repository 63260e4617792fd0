// SPDX-License-Identifier: BSD-3-Clause
/* What libpapi calls. */
#include "counter.h"

static struct sde_counter *find(const char *name)
{
	struct sde_counter *counter;

	sde_lock();
	counter = sde_counter_named(name);
	sde_unlock();
	return counter;
}

static struct sde_counter *next(const struct sde_counter *after)
{
	struct sde_counter *counter;

	sde_lock();
	counter = after ? after->next : sde_first_counter;
	while (counter && !counter->listed)
		counter = counter->next;
	sde_unlock();
	return counter;
}

static const char *name(const struct sde_counter *counter)
{
	return counter->name;
}

static unsigned int nature(const struct sde_counter *counter)
{
	return counter->nature;
}

static void describe(const struct sde_counter *counter, char *text, size_t size)
{
	sde_lock();
	snprintf(text, size, "%s", counter->description ?: counter->name);
	sde_unlock();
}

static void watch(struct sde_counter *counter, void (*hook)(void *pc))
{
	counter->hook = hook;
}

static void fill_table(papi_sde_fptr_struct_t *table)
{
	POPULATE_SDE_FPTR_STRUCT(*table);
}

const struct sde_interface pmuctr_sde_1 = {
	.find = find,
	.next = next,
	.name = name,
	.nature = nature,
	.describe = describe,
	.serve = sde_serve,
	.read = sde_read,
	.watch = watch,
	.fill_table = fill_table,
};
