/* SPDX-License-Identifier: BSD-3-Clause */
/* The PRESET and EVENT lines of an event file. */
#ifndef PC_EVENTS_DERIVED_H
#define PC_EVENTS_DERIVED_H

#include "events/entry.h"
#include "events/fields.h"

/*
 * Fills @entry from the fields after the name: type, formula, events and texts.
 * What is wrong with them becomes its refusal. Needs the library lock.
 */
void pc_entry_derive(struct pc_entry *entry, char *const *fields,
		     unsigned int count);

#endif
