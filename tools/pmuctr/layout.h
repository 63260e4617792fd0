/* SPDX-License-Identifier: BSD-3-Clause */
/* The bit fields of PMU registers, of every vendor on every architecture. */
#ifndef TOOLS_LAYOUT_H
#define TOOLS_LAYOUT_H

#include <linux/pmuctr.h>
#include <stdbool.h>
#include <stdint.h>

/* A layout is an array of these, from the top bit down, ended by no name. */
struct field {
	int high;
	int low;
	const char *name;
	const char *meaning;
};

static inline uint64_t field_value(const struct field *field, uint64_t value)
{
	return (value >> field->low) &
	       (~0ULL >> (63 - field->high + field->low));
}

/* The register that says what one counter counts, and a value for it. */
struct selector {
	const char *name;
	const struct field *layout;
	uint64_t value;
};

/* One vendor's registers. */
struct family {
	/* How @event is programmed on its counter; no layout if it is not. */
	struct selector (*encode)(const struct pmuctr_kind *kind,
				  const struct pmuctr_event *event);
	/* Whether this register says that @counter is switched on. */
	bool (*enables)(const struct pmuctr_register *live, int counter);
	/* The counters in a register that has a bit for each. */
	uint64_t (*counters_in)(uint64_t value);
	/* The names of the dedicated counters, unless they have only numbers. */
	const char *dedicated[4];
};

extern const struct family riscv_family;
const struct family *family_of(enum pmuctr_vendor vendor);

/* Intel's second register of this number, holding @value. */
struct selector encode_second(unsigned int number, uint64_t value);

/* The layout of a live register; NULL if it is a count or a set of counters. */
const struct field *register_layout(enum pmuctr_vendor vendor,
				    const struct pmuctr_register *live);

/* Whether the @count registers of a CPU have @counter switched on. */
bool is_enabled(enum pmuctr_vendor vendor,
		const struct pmuctr_register *registers, unsigned int count,
		int counter);

/* Draws @value as a row of boxes, then explains each field on a line. */
void draw_fields(const char *indent, const struct field *layout,
		 uint64_t value);

/* Prints the fields that are not zero, on the current line. */
void print_set_fields(const struct field *layout, uint64_t value);

/* Prints a set of counters, such as "0-3, fixed 1". */
void print_counters(enum pmuctr_vendor vendor, uint64_t counters);

/* Decodes a register that has a bit for each of the counters that are @present. */
void print_counter_bits(enum pmuctr_vendor vendor, uint64_t value,
			uint64_t present);

#endif
