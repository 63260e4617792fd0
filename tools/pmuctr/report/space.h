/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An address space at one moment. A space never changes, and shares nearly all
 * of its memory with the one that it was made from. NULL is the empty one.
 */
#ifndef TOOLS_REPORT_SPACE_H
#define TOOLS_REPORT_SPACE_H

#include <stdint.h>

struct mapping {
	uint64_t start, end;
	uint64_t offset; /* of @start, in the binary */
	struct binary *binary;
};

struct space;

/* @space with @mapping in place of whatever it covers. */
const struct space *add_mapping(const struct space *space,
				const struct mapping *mapping);

/* NULL if nothing is mapped there. */
const struct mapping *find_mapping(const struct space *space, uint64_t address);

#endif
