/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * All that is known about one event, and how that is put together. An entry is
 * built step by step under the library lock. A failure sticks to it, and shows
 * when it is finished.
 */
#pragma once

#include "events/formula.h"
#include "events/machine.h"

struct pc_entry {
	struct pc_event event; /* first, so that one converts to the other */
	char *name;
	char *summary; /* these three may be NULL */
	char *description;
	char *note;
	char *refusal; /* why it cannot be counted, or NULL */
	bool mistaken; /* the refusal is the fault of its masks or modifiers */
	const char *units;

	struct pc_term *terms;
	struct pc_term_text *texts; /* their names are the entry's to free */
	struct pc_step *steps;
	unsigned int step_count;
	bool out_of_memory;
	struct pc_entry *next; /* in a list of codes.c */

	/* The rest belongs to listing.c, and changes under the lock. */
	int pfm_event; /* or -1 */
	bool has_cache_masks;
	const char *mask_description;
	struct pc_entry *unmasked;
	int next_mask;
	unsigned int listing; /* the last attempt at a list that took it */
	struct pc_entry *next_listed;
};

static inline const struct pc_entry *pc_entry_of(const struct pc_event *event)
{
	return (const struct pc_entry *)event;
}

/* NULL for lack of memory. */
struct pc_entry *pc_entry_new(const char *name);
void pc_entry_free(struct pc_entry *entry);

/* Copies @text to one of the entry's strings, unless that is set already. */
void pc_entry_set(struct pc_entry *entry, char **field, const char *text);

/* Adds a sentence to the note, unless it is there. */
void pc_entry_add_note(struct pc_entry *entry, const char *note);

/* The first reason stands. */
void pc_entry_refuse(struct pc_entry *entry, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* These extend the formula, in postfix order. */
void pc_entry_push(struct pc_entry *entry, struct pc_step step);
void pc_entry_push_entry(struct pc_entry *entry, const struct pc_entry *other);

/* One event of one kind, and its weight in a sum. */
struct pc_addend {
	struct pc_term term;
	struct pc_term_text text;
	int factor;
};

/* Pushes the sum, with one term for what the kinds have in common. */
void pc_entry_push_sum(struct pc_entry *entry, struct pc_addend *addends,
		       unsigned int count);

/* Returns the entry; or frees it and returns NULL, if memory ran out. */
struct pc_entry *pc_entry_finish(struct pc_entry *entry);

/* A finished entry, as pc_events_enter() describes it; or NULL. */
struct pc_entry *pc_entry_of_component(int component, const char *name,
				       uint64_t meaning);

/* From preset.c: pushes the definition of pc_standards[@index] on @kinds. */
void pc_entry_push_standard(struct pc_entry *entry, unsigned int index,
			    unsigned int kinds, unsigned int modes);

/* From preset.c: the index in pc_standards of a name, or -1. */
int pc_standard_named(const char *name);

/*
 * From derived.c: fills @entry from the fields after the name in an event file:
 * type, formula, events and texts. What is wrong with them becomes its refusal.
 */
void pc_entry_derive(struct pc_entry *entry, char *const *fields,
		     unsigned int count);
