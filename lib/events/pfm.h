/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libpfm4's names for the events of each kind of CPU. It takes milliseconds to
 * start, which the first of these calls does, and has no locks of its own: hold
 * the library lock. Its strings last for ever.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A kind has its model's table, and on Intel the architectural one. */
#define PC_PFM_TABLES 2

struct pc_pfm_table {
	const char *name; /* NULL if there is no such table */
	int first_event; /* -1 if it is empty */
};

const struct pc_pfm_table *pc_pfm_table(unsigned int kind, unsigned int index);

/* For when pc_machine has changed. */
void pc_pfm_forget(void);

struct pc_pfm_encoding {
	int event;
	uint64_t code;
	uint64_t second; /* the value of its second register, or 0 */
	const char *refusal; /* then there is no code */
	const char *description;
	const char *mask_description; /* of its first mask, or NULL */
};

/* Takes EVENT[:MASK...]; false if the table lacks the event or a mask. */
bool pc_pfm_encode(const struct pc_pfm_table *table, const char *name,
		   struct pc_pfm_encoding *encoding);

/* -1 after the last event of a table. */
int pc_pfm_next_event(int event);
const char *pc_pfm_event_name(int event);

/* The name of the event's nth mask, or NULL past the last. */
const char *pc_pfm_mask_name(int event, int index);
