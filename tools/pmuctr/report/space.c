// SPDX-License-Identifier: BSD-3-Clause
/* A treap of the addresses at which the mapping changes, copied along a path. */
#include "pmuctr/report/space.h"

#include "pmuctr/report/containers.h"

struct space {
	uint64_t from;
	const struct mapping *mapping; /* from there on; or NULL */
	const struct space *lower, *higher;
};

static const struct space *with_sides(const struct space *node,
				      const struct space *lower,
				      const struct space *higher)
{
	struct space *copy;

	if (lower == node->lower && higher == node->higher)
		return node;
	copy = allocate(1, sizeof(*copy));
	*copy = (struct space){ node->from, node->mapping, lower, higher };
	return copy;
}

static const struct space *below(const struct space *node, uint64_t address)
{
	while (node && node->from >= address)
		node = node->lower;
	return node ? with_sides(node, node->lower,
				 below(node->higher, address)) :
		      NULL;
}

static const struct space *above(const struct space *node, uint64_t address)
{
	while (node && node->from <= address)
		node = node->higher;
	return node ? with_sides(node, above(node->lower, address),
				 node->higher) :
		      NULL;
}

static const struct space *join(const struct space *low,
				const struct space *high)
{
	if (!low || !high)
		return low ?: high;
	if (scramble(low->from) > scramble(high->from))
		return with_sides(low, low->lower, join(low->higher, high));
	return with_sides(high, join(low, high->lower), high->higher);
}

static const struct space *edge(uint64_t from, const struct mapping *mapping)
{
	struct space *node = allocate(1, sizeof(*node));

	*node = (struct space){ .from = from, .mapping = mapping };
	return node;
}

const struct space *add_mapping(const struct space *space,
				const struct mapping *mapping)
{
	const struct space *edges =
		join(edge(mapping->start, mapping),
		     edge(mapping->end, find_mapping(space, mapping->end)));

	return join(join(below(space, mapping->start), edges),
		    above(space, mapping->end));
}

const struct mapping *find_mapping(const struct space *space, uint64_t address)
{
	const struct mapping *found = NULL;

	while (space) {
		if (space->from > address) {
			space = space->lower;
		} else {
			found = space->mapping;
			space = space->higher;
		}
	}
	return found;
}
