// SPDX-License-Identifier: BSD-3-Clause
/* Turns the tables' definitions of presets and generic events into terms. */
#include <papi.h>
#include <stdlib.h>
#include <string.h>

#include "events/entry.h"

struct sum {
	unsigned int count;
	struct pc_addend addends[];
};

int pc_standard_named(const char *name)
{
	size_t length = strlen(name);

	for (unsigned int i = 0; i < pc_standard_count; i++)
		if (pc_word_in(name, length, pc_string(pc_standards[i].names)))
			return (int)i;
	return -1;
}

/* Adds all of the operands; or none, and says why not. */
static bool add_operands(struct sum *sum,
			 const struct pc_definition *definition,
			 unsigned int kind, unsigned int modes,
			 struct pc_text *why)
{
	for (unsigned int i = 0; i < definition->count; i++) {
		struct pc_operand operand = pc_operands[definition->first + i];
		const struct pc_table_event *event =
			&pc_table_events[operand.event];
		struct pc_addend *addend = &sum->addends[sum->count + i];
		const char *problem = pc_term_make(
			kind, event->code, event->second, &addend->term);

		if (problem) {
			pc_text_add(why, "it needs %s, and %s",
				    pc_string(event->name), problem);
			return false;
		}
		addend->term.flags |= modes;
		addend->text = pc_table_text(event);
		addend->factor = operand.factor;
	}
	sum->count += definition->count;
	return true;
}

/* A kind whose core is not that of @kind; the machine must have one. */
static unsigned int other_core(unsigned int kind)
{
	unsigned int other = 0;

	while (pc_machine.cores[other] == pc_machine.cores[kind])
		other++;
	return other;
}

/* Only Arm's cores tell: rXpY is 0xXY, from the fields of MIDR_EL1. */
static unsigned int revision_of(unsigned int kind)
{
	uint32_t id = pc_machine.pmu.kinds[kind].id;

	return (id >> 16 & 0xf0) | (id & 0xf);
}

static void add_kind(struct pc_entry *entry, struct sum *sum,
		     unsigned int index, unsigned int kind, unsigned int modes)
{
	const struct pc_definition *definition =
		&pc_definitions[pc_machine.cores[kind]->definitions[index]];
	char reason[PAPI_HUGE_STR_LEN];

	for (;; definition = &pc_definitions[definition->otherwise]) {
		struct pc_text why = pc_text_start(reason, sizeof(reason));

		if (definition->before &&
		    revision_of(kind) >= definition->before)
			continue;
		if (!definition->count) {
			pc_text_add(&why, "%s", pc_string(definition->note));
		} else if (add_operands(sum, definition, kind, modes, &why)) {
			pc_entry_add_note(entry, pc_string(definition->note));
			return;
		}
		if (!definition->otherwise)
			break;
	}
	if (pc_machine.mixed)
		pc_entry_refuse(
			entry,
			"on the %s cores, %s; a name that begins with %s:: counts on those cores alone",
			pc_kind_name(kind), reason,
			pc_kind_name(other_core(kind)));
	else
		pc_entry_refuse(entry, "%s", reason);
}

void pc_entry_push_standard(struct pc_entry *entry, unsigned int index,
			    unsigned int kinds, unsigned int modes)
{
	size_t room = (size_t)__builtin_popcount(kinds) * PAPI_MAX_INFO_TERMS;
	struct sum *sum = malloc(sizeof(*sum) + room * sizeof(sum->addends[0]));

	if (!sum) {
		entry->out_of_memory = true;
		return;
	}
	sum->count = 0;
	for (unsigned int kind = 0; kind < PMUCTR_MAX_KINDS; kind++)
		if (kinds >> kind & 1)
			add_kind(entry, sum, index, kind, modes);
	pc_entry_push_sum(entry, sum->addends, sum->count);
	free(sum);
}
