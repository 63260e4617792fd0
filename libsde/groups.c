// SPDX-License-Identifier: BSD-3-Clause
/* Who is in which group. values.c works out a group's value. */
#include <stdlib.h>

#include "counter.h"

static bool append(struct sde_list *list, struct sde_counter *counter)
{
	/* The room doubles, at each power of two. */
	if (!(list->count & (list->count - 1))) {
		void *larger = reallocarray(list->items, 2 * list->count + 1,
					    sizeof(struct sde_counter *));

		if (!larger)
			return false;
		list->items = larger;
	}
	list->items[list->count++] = counter;
	return true;
}

static struct sde_counter **place_in(const struct sde_list *list,
				     const struct sde_counter *counter)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] == counter)
			return &list->items[i];
	return NULL;
}

void sde_group_empty(struct sde_counter *group)
{
	while (group->members.count) {
		struct sde_list *groups =
			&group->members.items[--group->members.count]->groups;
		struct sde_counter **place = place_in(groups, group);

		*place = groups->items[--groups->count];
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
void sde_groups_inherit(const struct sde_counter *member)
{
	unsigned int bits = member->nature & (PC_REAL | PC_INSTANT);

	for (size_t i = 0; i < member->groups.count; i++) {
		struct sde_counter *group = member->groups.items[i];

		if (!(bits & ~group->nature))
			continue;
		group->nature |= bits;
		sde_groups_inherit(group);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
static bool is_within(const struct sde_counter *inner,
		      const struct sde_counter *outer)
{
	for (size_t i = 0; inner != outer && i < inner->groups.count; i++)
		if (is_within(inner->groups.items[i], outer))
			return true;
	return inner == outer;
}

static int add(papi_handle_t library, struct sde_counter *member,
	       const char *name, uint32_t operation)
{
	const struct sde_definition definition = { SDE_GROUP,
						   .operation = operation };
	struct sde_counter *group;
	int error;

	if (member->nature & PC_ADDRESS)
		return sde_refuse("%s is no number, so it cannot be in a group",
				  member->name);
	error = sde_define(library, name, "", &definition, &group);
	if (error)
		return error;
	if (group->is.operation != operation)
		return sde_refuse("the group %s has another operation",
				  group->name);
	if (is_within(group, member))
		return sde_refuse("the group %s would be within itself",
				  group->name);
	if (place_in(&member->groups, group))
		return SDE_OK;
	if (!append(&group->members, member))
		return SDE_ENOMEM;
	if (!append(&member->groups, group)) {
		group->members.count--;
		return SDE_ENOMEM;
	}
	sde_groups_inherit(member);
	return SDE_OK;
}

int papi_sde_add_counter_to_group(papi_handle_t library, const char *name,
				  const char *group, uint32_t operation)
{
	struct sde_counter *member;
	int error;

	if (!library)
		return SDE_OK;
	if (operation > PAPI_SDE_MIN)
		return sde_refuse("a group takes PAPI_SDE_SUM, _MAX or _MIN");
	sde_lock();
	member = sde_living(library, name, "");
	error = member ? add(library, member, group, operation) :
			 sde_refuse("register \"%s\" before it joins a group",
				    name ?: "");
	sde_unlock();
	return error;
}
