// SPDX-License-Identifier: BSD-3-Clause
/* Recorders: a series of values, with events for its length and quartiles. */
#include <stdlib.h>
#include <string.h>

#include "counter.h"

#define FIRST_ROOM 64
#define QUARTERS 4

static const char quartiles[QUARTERS + 1][5] = { ":MIN", ":Q1", ":MED", ":Q3",
						 ":MAX" };

static int define_summaries(papi_handle_t library, const char *name,
			    struct sde_counter *recorder)
{
	struct sde_definition summary = { SDE_RECORD_COUNT, PAPI_SDE_INSTANT,
					  .recorder = recorder };
	struct sde_counter *counter;
	int error = sde_define(library, name, ":CNT", &summary, &counter);

	summary.kind = SDE_QUARTILE;
	for (; !error && recorder->is.compare && summary.quarters <= QUARTERS;
	     summary.quarters++)
		error = sde_define(library, name, quartiles[summary.quarters],
				   &summary, &counter);
	return error;
}

void sde_retire_summaries(const struct sde_counter *recorder, bool unloaded)
{
	for (struct sde_counter *each = sde_first_counter; each;
	     each = each->next)
		if (each->alive_as && each->is.recorder == recorder)
			sde_retire(each, unloaded);
}

int papi_sde_create_recorder(papi_handle_t library, const char *name,
			     size_t size,
			     int (*compare)(const void *a, const void *b),
			     void **handle)
{
	const struct sde_definition definition = { SDE_RECORDER, .size = size,
						   .compare = compare };
	struct sde_counter *recorder = NULL;
	int error = SDE_OK;

	if (!size)
		return sde_refuse("the records of a recorder need a size");
	sde_lock();
	if (library)
		error = sde_define(library, name, "", &definition, &recorder);
	if (recorder && (error = define_summaries(library, name, recorder)))
		sde_retire(recorder, false);
	sde_unlock();
	if (handle)
		*handle = error ? NULL : recorder;
	return error;
}

static int append(struct sde_counter *recorder, size_t size, const void *value)
{
	size_t count = recorder->value;

	if (recorder->alive_as != SDE_RECORDER || size != recorder->is.size ||
	    !value)
		return sde_refuse("%s is no recorder of %zu bytes a record",
				  recorder->name, size);
	if (count == recorder->room) {
		size_t room = count ? 2 * count : FIRST_ROOM;
		void *larger = reallocarray(recorder->contents, room, size);

		if (!larger)
			return SDE_ENOMEM;
		recorder->contents = larger;
		recorder->room = room;
	}
	memcpy((char *)recorder->contents + count * size, value, size);
	recorder->value = (long long)count + 1;
	return SDE_OK;
}

int papi_sde_record(void *recorder, size_t size, const void *value)
{
	int error;

	if (!recorder)
		return SDE_OK;
	sde_lock_contents(recorder);
	error = append(recorder, size, value);
	sde_unlock_contents(recorder);
	return error;
}

static void forget_order(struct sde_counter *recorder)
{
	free(recorder->sorted);
	recorder->sorted = NULL;
	recorder->sorted_count = 0;
}

void sde_drop_records(struct sde_counter *recorder)
{
	sde_lock_contents(recorder);
	forget_order(recorder);
	free(recorder->contents);
	recorder->contents = NULL;
	recorder->room = 0;
	if (sde_handover)
		sde_note_reset(recorder, recorder->value);
	recorder->value = 0;
	sde_unlock_contents(recorder);
}

int papi_sde_reset_recorder(void *handle)
{
	struct sde_counter *recorder = handle;
	bool is_recorder;

	if (!recorder)
		return SDE_OK;
	/* No read of several quartiles may see both the old and the new. */
	sde_lock();
	is_recorder = recorder->alive_as == SDE_RECORDER;
	if (is_recorder)
		sde_drop_records(recorder);
	sde_unlock();
	return is_recorder ? SDE_OK :
			     sde_refuse("%s is no recorder", recorder->name);
}

static void *duplicate(const void *bytes, size_t size)
{
	void *copy = malloc(size ?: 1);

	return copy && size ? memcpy(copy, bytes, size) : copy;
}

bool sde_copy_records(struct sde_counter *recorder, size_t count, void **copy)
{
	sde_lock_contents(recorder);
	*copy = duplicate(recorder->contents, count * recorder->is.size);
	sde_unlock_contents(recorder);
	return *copy;
}

/* Sorts a copy, so that threads go on recording meanwhile. */
bool sde_copy_quartile(const struct sde_counter *quartile, size_t count,
		       void **copy)
{
	struct sde_counter *recorder = quartile->is.recorder;
	size_t size = recorder->is.size;
	size_t index = count * quartile->is.quarters / QUARTERS;

	*copy = NULL;
	if (!count)
		return true;
	if (recorder->sorted_count != count) {
		forget_order(recorder);
		if (!sde_copy_records(recorder, count, &recorder->sorted))
			return false;
		qsort(recorder->sorted, count, size, recorder->is.compare);
		recorder->sorted_count = count;
	}
	index -= index == count;
	*copy = duplicate((char *)recorder->sorted + index * size, size);
	return *copy;
}

#define COMPARE(type, a, b)                          \
	((*(const type *)(a) > *(const type *)(b)) - \
	 (*(const type *)(a) < *(const type *)(b)))

int papi_sde_compare_long_long(const void *a, const void *b)
{
	return COMPARE(long long, a, b);
}

int papi_sde_compare_int(const void *a, const void *b)
{
	return COMPARE(int, a, b);
}

int papi_sde_compare_double(const void *a, const void *b)
{
	return COMPARE(double, a, b);
}

int papi_sde_compare_float(const void *a, const void *b)
{
	return COMPARE(float, a, b);
}
