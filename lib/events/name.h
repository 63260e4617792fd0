/* SPDX-License-Identifier: BSD-3-Clause */
/* The parts of [component:::][pmu::]EVENT[:MASK...][:modifier[=value]...]. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With its zero byte. */
#define PC_NAME_SIZE 256

struct pc_name {
	char pmu[PC_NAME_SIZE]; /* "" if it names none */
	char event[PC_NAME_SIZE]; /* with the masks and the filters c, e and i */
	char unfiltered[PC_NAME_SIZE]; /* the same without the filters */
	uint64_t second; /* offcore_rsp= and its like, or 0 */
	bool has_filter; /* even on a machine that has no filters */
	uint64_t filter_bits; /* the fields of the event select that they name */
	uint64_t filter; /* and what they put there */
	unsigned int modes; /* PMUCTR_EVENT_*, or 0 for the set's domain */
	const char *refusal; /* about a modifier that cannot be honoured */
};

/* Returns NULL, or why @text can name nothing. */
const char *pc_name_parse(const char *text, struct pc_name *name);
