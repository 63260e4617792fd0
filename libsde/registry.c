// SPDX-License-Identifier: BSD-3-Clause
/* The libraries and counters by name, their lives, and the locks. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "counter.h"

/* With "sde:::", a name must fit in PAPI_event_info_t. */
#define MAX_NAME (PAPI_HUGE_STR_LEN - sizeof("sde:::"))

struct sde_library {
	const char *name;
};

int _sde_be_verbose, _sde_debug;

struct sde_counter *_Atomic sde_first_counter;
size_t sde_counter_count;

static pthread_mutex_t registry = PTHREAD_MUTEX_INITIALIZER;
static struct sde_counter *last_counter;
static void *libraries, *counters; /* trees of tsearch() */
static size_t unloadable; /* living counters that have an object */

/* Initial-exec, as another model may allocate in a signal handler. */
static __thread struct {
	volatile unsigned int registry, contents;
} depth __attribute__((tls_model("initial-exec")));

static uintptr_t anchor_of(const struct sde_definition *definition)
{
	if (definition->kind == SDE_VARIABLE)
		return (uintptr_t)definition->address;
	return (uintptr_t)definition->callback ?:
						 (uintptr_t)definition->compare;
}

static void retire_unloaded(void)
{
	for (struct sde_counter *each = sde_first_counter; each;
	     each = each->next)
		if (each->alive_as && each->object &&
		    each->object != sde_object_of(anchor_of(&each->is)))
			sde_retire(each, true);
}

void sde_lock(void)
{
	if (depth.registry++)
		return;
	pthread_mutex_lock(&registry);
	if (unloadable && sde_objects_have_gone())
		retire_unloaded();
}

bool sde_lock_unless_locking(void)
{
	if (sde_is_locking())
		return false;
	sde_lock();
	return true;
}

void sde_unlock(void)
{
	if (depth.registry == 1)
		pthread_mutex_unlock(&registry);
	depth.registry--;
}

void sde_lock_contents(struct sde_counter *counter)
{
	depth.contents++;
	pthread_mutex_lock(&counter->lock);
}

void sde_unlock_contents(struct sde_counter *counter)
{
	pthread_mutex_unlock(&counter->lock);
	depth.contents--;
}

bool sde_is_locking(void)
{
	return depth.registry || depth.contents;
}

static void before_fork(void)
{
	sde_lock();
	for (struct sde_counter *each = sde_first_counter; each;
	     each = each->next)
		sde_lock_contents(each);
}

static void after_fork(void)
{
	for (struct sde_counter *each = sde_first_counter; each;
	     each = each->next)
		sde_unlock_contents(each);
	sde_unlock();
}

/* Ahead of the constructors of a program that links libsde.a. */
__attribute__((constructor(101))) static void prepare(void)
{
	const char *debug = getenv("PAPI_DEBUG");

	_sde_be_verbose = getenv("PAPI_VERBOSE") != NULL;
	_sde_debug = debug && strstr(debug, "SDE");
	pthread_atfork(before_fork, after_fork, after_fork);
	sde_join_handover();
}

/* A library and a counter both begin with their name. */
static int by_name(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void *look_up(void **tree, const char *name)
{
	void **found = tfind(&name, tree, by_name);

	return found ? *found : NULL;
}

static void *insert(void **tree, const char *name, size_t size)
{
	char *item = calloc(1, size + strlen(name) + 1);

	if (!item)
		return NULL;
	*(const char **)item = memcpy(item + size, name, strlen(name) + 1);
	if (tsearch(item, tree, by_name))
		return item;
	free(item);
	return NULL;
}

struct sde_library *sde_library_named(const char *name)
{
	return look_up(&libraries, name) ?:
		       insert(&libraries, name, sizeof(struct sde_library));
}

struct sde_counter *sde_counter_named(const char *name)
{
	struct sde_counter *counter = look_up(&counters, name);

	if (counter)
		return counter;
	counter = insert(&counters, name, sizeof(*counter));
	if (!counter)
		return NULL;
	pthread_mutex_init(&counter->lock, NULL);
	counter->nature = PC_UNSETTLED;
	counter->number = sde_counter_count++;
	*(last_counter ? &last_counter->next : &sde_first_counter) = counter;
	last_counter = counter;
	return counter;
}

static bool join_name(char *whole, const struct sde_library *library,
		      const char *name, const char *suffix)
{
	return name && *name &&
	       snprintf(whole, MAX_NAME + 1, "%s::%s%s", library->name, name,
			suffix) <= (int)MAX_NAME;
}

struct sde_counter *sde_living(const struct sde_library *library,
			       const char *name, const char *suffix)
{
	char whole[MAX_NAME + 1];
	struct sde_counter *counter = NULL;

	if (join_name(whole, library, name, suffix))
		counter = look_up(&counters, whole);
	return counter && counter->alive_as ? counter : NULL;
}

static unsigned int nature_of(const struct sde_definition *is)
{
	if (is->kind == SDE_RECORDER || is->kind == SDE_QUARTILE ||
	    is->kind == SDE_COUNTING_SET)
		return PC_ADDRESS | PC_INSTANT;
	/* Of the operations, only a sum may be taken in pieces. */
	if (is->kind == SDE_GROUP)
		return is->operation == PAPI_SDE_SUM ? 0 : PC_INSTANT;
	return (is->mode & PAPI_SDE_INSTANT ? PC_INSTANT : 0) |
	       (is->type >= PAPI_SDE_double ? PC_REAL : 0) |
	       (is->kind == SDE_CREATED ? PC_MUST_EXCEED : 0);
}

static void bring_to_life(struct sde_counter *counter,
			  const struct sde_library *library,
			  const struct sde_definition *definition)
{
	bool is_back = anchor_of(definition) &&
		       anchor_of(definition) == anchor_of(&counter->is) &&
		       definition->address == counter->is.address;

	sde_group_empty(counter);
	counter->is = *definition;
	counter->library = library;
	counter->listed = true;
	free(counter->description);
	counter->description = NULL;
	counter->object = sde_object_of(anchor_of(definition));
	unloadable += counter->object != 0;
	counter->value = 0;
	counter->latest = counter->carried;
	counter->nature = nature_of(definition);
	sde_groups_inherit(counter);
	counter->alive_as = definition->kind;
	if (is_back)
		sde_resume(counter);
	if (sde_handover)
		sde_note_life(counter, anchor_of(definition));
}

int sde_define(const struct sde_library *library, const char *name,
	       const char *suffix, const struct sde_definition *definition,
	       struct sde_counter **result)
{
	char whole[MAX_NAME + 1];
	struct sde_counter *counter;

	if (!join_name(whole, library, name, suffix))
		return sde_refuse(
			"an event needs a name, of at most %zu characters with its library's",
			MAX_NAME);
	counter = sde_counter_named(whole);
	if (!counter)
		return SDE_ENOMEM;
	if (counter->alive_as && counter->alive_as != definition->kind)
		return sde_refuse(
			"%s is an event of another sort; unregister that first",
			whole);
	*result = counter;
	if (!counter->alive_as)
		bring_to_life(counter, library, definition);
	return SDE_OK;
}

void sde_retire(struct sde_counter *counter, bool unloaded)
{
	if (counter->is.kind == SDE_RECORDER)
		sde_retire_summaries(counter, unloaded);
	counter->retirements++;
	if (!sde_carry_over(counter, unloaded))
		counter->lost_at = counter->retirements;
	counter->alive_as = SDE_UNKNOWN;
	counter->nature |= PC_UNSETTLED;
	unloadable -= counter->object != 0;
	if (counter->is.kind == SDE_RECORDER)
		sde_drop_records(counter);
	if (counter->is.kind == SDE_COUNTING_SET)
		sde_drop_elements(counter);
	counter->listed = unloaded;
	if (sde_handover)
		sde_note_retirement(counter);
}
