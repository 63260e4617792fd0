// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/groups.h"

#include <string.h>

#include "common/events.h"

static struct group *groups;

static size_t index_of(const struct core *core)
{
	return core ? 1 + core - hybrid_cores() : 0;
}

static bool is_called(const struct group *group, const char *name)
{
	if (group->source->from_file)
		return !strcmp(group->source->name, name);
	return pc_name_equal(group->source->name, name);
}

static void insert(struct group *group)
{
	struct group **link = &groups;

	while (*link &&
	       ((*link)->source->from_file ||
		(!group->source->from_file &&
		 strcmp((*link)->source->name, group->source->name) < 0)))
		link = &(*link)->next;
	group->next = *link;
	*link = group;
}

struct group *require_group(const char *name)
{
	const struct pc_built_in_group *built_in = pc_built_in_group(name);
	struct group *group;

	for (group = groups; group; group = group->next)
		if (is_called(group, name))
			return group;
	group = allocate(1, sizeof(*group));
	group->automatic = built_in && built_in->automatic;
	if (pc_metric_group_open(name, &group->source))
		die("%s", pmuctr_last_error());
	for_each_scope(core)
		if (pc_metrics_expand(group->source, core ? core->name : NULL,
				      &group->metrics[index_of(core)]))
			die("%s", pmuctr_last_error());
	insert(group);
	return group;
}

struct group *all_groups(void)
{
	for (const struct pc_built_in_group *group = pc_built_in_groups;
	     group->name; group++)
		if (group->automatic)
			require_group(group->name);
	return groups;
}

const struct pc_metric *metrics_of(const struct group *group,
				   const struct core *core)
{
	return group->metrics[index_of(core)];
}
