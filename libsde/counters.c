// SPDX-License-Identifier: BSD-3-Clause
/*
 * The calls on libraries and plain counters. As in PAPI, a call on a NULL handle
 * succeeds and does nothing, which is how a library turns its events off.
 */
#include <stdlib.h>
#include <string.h>

#include "counter.h"

papi_handle_t papi_sde_init(const char *name)
{
	struct sde_library *library;

	if (!name || !*name) {
		SDE_ERROR("a library needs a name");
		return NULL;
	}
	sde_lock();
	library = sde_library_named(name);
	sde_unlock();
	return library;
}

int papi_sde_shutdown(papi_handle_t library)
{
	sde_lock();
	for (struct sde_counter *each = sde_first_counter; each;
	     each = each->next)
		if (each->alive_as && each->library == library)
			sde_retire(each, false);
	sde_unlock();
	return SDE_OK;
}

static int define(papi_handle_t library, const char *name,
		  const struct sde_definition *definition, void **handle)
{
	struct sde_counter *counter = NULL;
	int error = SDE_OK;

	if (definition->type < PAPI_SDE_long_long ||
	    definition->type > PAPI_SDE_float)
		return sde_refuse("%d is no type of counter", definition->type);
	sde_lock();
	if (library)
		error = sde_define(library, name, "", definition, &counter);
	sde_unlock();
	if (handle)
		*handle = counter;
	return error;
}

int papi_sde_register_counter(papi_handle_t library, const char *name, int mode,
			      int type, void *variable)
{
	const struct sde_definition definition = { SDE_VARIABLE, mode, type,
						   .address = variable };

	if (!variable)
		return sde_refuse("the address of a counter is NULL");
	return define(library, name, &definition, NULL);
}

int papi_sde_register_counter_cb(papi_handle_t library, const char *name,
				 int mode, int type, papi_sde_fptr_t callback,
				 void *argument)
{
	const struct sde_definition definition = { SDE_CALLBACK, mode, type,
						   .address = argument,
						   .callback = callback };

	if (!callback)
		return sde_refuse("the callback of a counter is NULL");
	return define(library, name, &definition, NULL);
}

int papi_sde_create_counter(papi_handle_t library, const char *name, int mode,
			    void **counter)
{
	const struct sde_definition definition = { SDE_CREATED, .mode = mode };

	return define(library, name, &definition, counter);
}

int papi_sde_create_counting_set(papi_handle_t library, const char *name,
				 void **set)
{
	const struct sde_definition definition = { .kind = SDE_COUNTING_SET };

	return define(library, name, &definition, set);
}

static int not_registered(const char *name)
{
	return sde_refuse("the library has no event \"%s\"", name ?: "");
}

int papi_sde_unregister_counter(papi_handle_t library, const char *name)
{
	struct sde_counter *counter;

	if (!library)
		return SDE_OK;
	sde_lock();
	counter = sde_living(library, name, "");
	if (counter)
		sde_retire(counter, false);
	sde_unlock();
	return counter ? SDE_OK : not_registered(name);
}

int papi_sde_describe_counter(papi_handle_t library, const char *name,
			      const char *description)
{
	struct sde_counter *counter;
	char *copy;

	if (!library)
		return SDE_OK;
	copy = strdup(description ?: "");
	if (!copy)
		return SDE_ENOMEM;
	sde_lock();
	counter = sde_living(library, name, "");
	free(counter ? counter->description : copy);
	if (counter)
		counter->description = copy;
	sde_unlock();
	return counter ? SDE_OK : not_registered(name);
}

void *papi_sde_get_counter_handle(papi_handle_t library, const char *name)
{
	struct sde_counter *counter;

	if (!library)
		return NULL;
	sde_lock();
	counter = sde_living(library, name, "");
	sde_unlock();
	return counter;
}

static int not_created(const struct sde_counter *counter)
{
	return sde_refuse("%s is not a counter of papi_sde_create_counter()",
			  counter->name);
}

int papi_sde_inc_counter(void *handle, long long increment)
{
	struct sde_counter *counter = handle;
	void (*hook)(void *pc);

	if (!counter)
		return SDE_OK;
	if (counter->alive_as != SDE_CREATED)
		return not_created(counter);
	atomic_fetch_add_explicit(&counter->value, increment,
				  memory_order_relaxed);
	hook = counter->hook;
	if (hook && !sde_is_locking())
		hook(__builtin_return_address(0));
	return SDE_OK;
}

int papi_sde_reset_counter(void *handle)
{
	struct sde_counter *counter = handle;

	if (!counter)
		return SDE_OK;
	if (counter->alive_as != SDE_CREATED)
		return not_created(counter);
	if (!sde_handover || !sde_lock_unless_locking()) {
		counter->value = 0;
		return SDE_OK;
	}
	sde_note_reset(counter, atomic_exchange(&counter->value, 0));
	sde_unlock();
	return SDE_OK;
}
