// SPDX-License-Identifier: BSD-3-Clause
/* Counting sets: elements, and how many times each is there. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "counter.h"

/* Two are the same if their types and the keys at their starts are. */
struct element {
	uint32_t type_id, count;
	size_t key_size, size;
	const void *bytes;
};

static int by_key(const void *first, const void *second)
{
	const struct element *a = first, *b = second;

	if (a->type_id != b->type_id)
		return a->type_id < b->type_id ? -1 : 1;
	if (a->key_size != b->key_size)
		return a->key_size < b->key_size ? -1 : 1;
	return memcmp(a->bytes, b->bytes, a->key_size);
}

static int insert(struct sde_counter *set, const struct element *key)
{
	struct element **found = tfind(key, &set->contents, by_key), *element;

	if (found && (*found)->count == UINT32_MAX)
		return sde_refuse("an element of %s cannot be counted higher",
				  set->name);
	if (found) {
		(*found)->count++;
		return SDE_OK;
	}
	element = malloc(sizeof(*element) + key->size);
	if (!element)
		return SDE_ENOMEM;
	*element = *key;
	element->bytes = memcpy(element + 1, key->bytes, key->size);
	if (tsearch(element, &set->contents, by_key))
		return SDE_OK;
	free(element);
	return SDE_ENOMEM;
}

/* As in PAPI, removing what is not there is no error. */
static int take_out(struct sde_counter *set, const struct element *key)
{
	struct element **found = tfind(key, &set->contents, by_key);
	struct element *element = found ? *found : NULL;

	if (element && !--element->count) {
		tdelete(element, &set->contents, by_key);
		free(element);
	}
	return SDE_OK;
}

static int change(struct sde_counter *set, const struct element *key,
		  int (*how)(struct sde_counter *, const struct element *))
{
	int error;

	if (!set)
		return SDE_OK;
	if (!key->bytes || key->key_size > key->size)
		return sde_refuse(
			"an element is NULL, or shorter than its key");
	sde_lock_contents(set);
	error = set->alive_as == SDE_COUNTING_SET ?
			how(set, key) :
			sde_refuse("%s is no counting set", set->name);
	sde_unlock_contents(set);
	return error;
}

int papi_sde_counting_set_insert(void *set, size_t size, size_t key_size,
				 const void *element, uint32_t type_id)
{
	const struct element key = { type_id, 1, key_size, size, element };

	return change(set, &key, insert);
}

int papi_sde_counting_set_remove(void *set, size_t key_size,
				 const void *element, uint32_t type_id)
{
	const struct element key = { type_id, 0, key_size, key_size, element };

	return change(set, &key, take_out);
}

void sde_drop_elements(struct sde_counter *set)
{
	sde_lock_contents(set);
	tdestroy(set->contents, free);
	set->contents = NULL;
	sde_unlock_contents(set);
}

static void free_list(cset_list_object_t *list)
{
	for (cset_list_object_t *next; list; list = next) {
		next = list->next;
		free(list->ptr);
		free(list);
	}
}

struct copying {
	cset_list_object_t *list;
	bool failed;
};

static void copy_element(const void *node, VISIT visit, void *argument)
{
	const struct element *element = *(struct element *const *)node;
	struct copying *copying = argument;
	cset_list_object_t *object;
	void *bytes;

	if (visit != postorder && visit != leaf)
		return;
	object = malloc(sizeof(*object));
	bytes = malloc(element->size ?: 1);
	if (!object || !bytes) {
		free(object);
		free(bytes);
		copying->failed = true;
		return;
	}
	*object = (cset_list_object_t){
		element->count, element->type_id, element->size,
		memcpy(bytes, element->bytes, element->size), copying->list
	};
	copying->list = object;
}

bool sde_copy_elements(struct sde_counter *set, void **copy)
{
	struct copying copying = { 0 };

	sde_lock_contents(set);
	twalk_r(set->contents, copy_element, &copying);
	sde_unlock_contents(set);
	if (copying.failed)
		free_list(copying.list);
	*copy = copying.failed ? NULL : copying.list;
	return !copying.failed;
}
