/* SPDX-License-Identifier: GPL-2.0 */
/* Generates the code that keeps the tallies of retire.h. */
#ifndef PMU_TRANSLATE_H
#define PMU_TRANSLATE_H

#include "exec/translator.h"
#include "pmu/retire.h"

/* What is known of the instruction being translated. */
enum retire_mark {
	MARK_STORE = 1 << RETIRE_STORES,
	MARK_LOAD = 1 << RETIRE_LOADS,
	MARK_BRANCH = 1 << RETIRE_BRANCHES,
	/* It always faults, so it never retires. */
	MARK_FAULT = 1 << 4,
	/* Its loads or stores are QEMU's own, or are tallied another way. */
	MARK_NO_LOAD = 1 << 5,
	MARK_NO_STORE = 1 << 6,

	/* For the caches. A branch is indirect unless one of these says no. */
	MARK_DIRECT = 1 << 7,
	MARK_CONDITIONAL = 1 << 8,
	MARK_RETURN = 1 << 9,
	MARK_FAR =
		1 << 10, /* to another segment or level; never mispredicted */
	MARK_CALL = 1 << 11,
	MARK_PREFETCH = 1 << 12,
};

/* For the translator's loop. */
void gen_retire_block_start(DisasContextBase *db);
void gen_retire_instruction_end(DisasContextBase *db);
void gen_retire_block_end(DisasContextBase *db);

/* For the decoders. */
void retire_mark(unsigned int marks);
void gen_retire_add(enum retire_event event, unsigned int amount);
void gen_retire_not_taken(void);
void gen_retire_string_pass(void);

/*
 * Each architecture says what a call to one of its helpers amounts to: it
 * returns the marks, and may add to the tallies.
 */
unsigned int gen_retire_helper(const char *name);

#endif
