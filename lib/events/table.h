/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The tables that scripts/gen-presets makes of presets/. The large ones hold
 * offsets and indexes, not pointers, so that loading the library relocates
 * none of them.
 */
#pragma once

#include "events/catalog.h"

typedef uint32_t pc_string_t;

extern const char pc_strings[];

static inline const char *pc_string(pc_string_t offset)
{
	return pc_strings + offset;
}

/* A name that each core may define: the presets, then the generic events. */
struct pc_standard {
	pc_string_t names; /* separated by spaces; the first is its own */
	pc_string_t summary;
	pc_string_t description;
	uint32_t categories; /* PAPI_PRESET_BIT_* */
};

extern const struct pc_standard pc_standards[];
extern const unsigned int pc_standard_count;

struct pc_table_event {
	uint64_t code;
	uint64_t second; /* the value of its second register, or 0 */
	pc_string_t name;
	pc_string_t description;
	pc_string_t source;
	pc_string_t note;
};

extern const struct pc_table_event pc_table_events[];

static inline struct pc_term_text
pc_table_text(const struct pc_table_event *event)
{
	return (struct pc_term_text){
		.name = pc_string(event->name),
		.description = pc_string(event->description),
		.source = pc_string(event->source),
		.note = pc_string(event->note),
	};
}

struct pc_operand {
	uint16_t event; /* in pc_table_events */
	int16_t factor;
};

extern const struct pc_operand pc_operands[];

/* A weighted sum of events. With no operands, @note says why there is none. */
struct pc_definition {
	pc_string_t note;
	uint16_t first; /* in pc_operands */
	uint16_t count;
	uint16_t otherwise; /* what to try if the PMU lacks an operand, or 0 */
	uint16_t before; /* it is only for revisions below this; 0 for all */
};

extern const struct pc_definition pc_definitions[];

enum pc_rule_action {
	/* Of these three, the first that matches an event decides. */
	PC_RULE_COUNTERS, /* @value: the general counters that count it */
	PC_RULE_PAIR,
	PC_RULE_REFUSE, /* @value: the reason */
	/* All of these apply. */
	PC_RULE_NEEDS, /* @value: an architectural event that must exist */
	PC_RULE_DEDICATED, /* @value: a counter of this very code */
};

struct pc_rule {
	uint16_t first, last; /* event numbers */
	uint8_t umask, umask_bits; /* the bits of the unit mask that matter */
	uint8_t action;
	uint32_t value;
};

/* An event that takes a second register. One with no code ends a core's list. */
struct pc_second {
	uint64_t valid; /* the bits that it takes */
	uint16_t code; /* its number and unit mask */
	uint8_t number; /* of the register */
	uint8_t family; /* the events of one count the same */
};

/* One kind of CPU. */
struct pc_core {
	pc_string_t name;
	pc_string_t libpfm; /* its names there, best first, with spaces */
	struct pmuctr_kind pmu; /* as the module would report it */
	const uint16_t *definitions; /* of each pc_standard */
	const uint16_t *events;
	const struct pc_rule *rules;
	const struct pc_second *seconds; /* or NULL */
	uint16_t event_count;
	uint16_t rule_count;
};

/* The cores of an Intel hybrid, in the order of presets/cpus.txt. */
enum {
	PC_CORE_PERFORMANCE,
	PC_CORE_EFFICIENT,
	PC_CORE_LOW_POWER,
	PC_MODEL_CORES,
};

struct pc_model {
	struct pc_cpu cpu;
	const struct pc_core *cores[PC_MODEL_CORES];
};

extern const struct pc_model pc_models[];
extern const unsigned int pc_model_count;

/* The first that holds a processor's id gives its model; one always does. */
struct pc_model_range {
	uint32_t first, last;
	uint16_t model;
};

extern const struct pc_model_range pc_model_ranges[];
