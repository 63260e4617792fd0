// SPDX-License-Identifier: BSD-3-Clause
/* Printing registers by their layouts. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "common/cli.h"
#include "pmuctr/layout.h"

#define MIN_BOX_WIDTH 3
/* A wider field would not fit a line bit by bit, and is drawn in hexadecimal. */
#define MOST_BITS 32

enum line {
	RANGES,
	BORDER,
	BITS,
	NAMES
};

static int bit_count(const struct field *field)
{
	return field->high - field->low + 1;
}

static void format_range(char text[static 24], const struct field *field)
{
	if (bit_count(field) == 1)
		sprintf(text, "%d", field->low);
	else
		sprintf(text, "%d:%d", field->high, field->low);
}

static void format_bits(char text[static MOST_BITS + 1],
			const struct field *field, uint64_t value)
{
	int count = bit_count(field);

	if (count > MOST_BITS) {
		sprintf(text, "0x%0*" PRIx64, count / 4,
			field_value(field, value));
		return;
	}
	for (int i = 0; i < count; i++)
		text[i] = value >> (field->high - i) & 1 ? '1' : '0';
	text[count] = '\0';
}

static void draw_line(const char *indent, const struct field *layout,
		      uint64_t value, enum line line)
{
	char edge = line == BORDER ? '+' : line == BITS ? '|' : ' ';
	int owed = 0;

	fputs(indent, stdout);
	for (const struct field *field = layout; field->name; field++) {
		char text[MOST_BITS + 1] = "", bits[sizeof(text)];
		int width, spare;

		format_range(text, field);
		format_bits(bits, field, value);
		width = MAX(MAX(MIN_BOX_WIDTH, (int)strlen(bits)),
			    (int)MAX(strlen(field->name), strlen(text)));
		if (line != RANGES)
			memset(text, 0, sizeof(text));
		if (line == BORDER)
			memset(text, '-', width);
		if (line == NAMES)
			snprintf(text, sizeof(text), "%s", field->name);
		if (line == BITS)
			memcpy(text, bits, sizeof(text));

		spare = width - strlen(text);
		printf("%*s%c%*s%s", owed, "", edge, spare / 2, "", text);
		owed = spare - spare / 2;
	}
	if (edge != ' ')
		printf("%*s%c", owed, "", edge);
	putchar('\n');
}

void draw_fields(const char *indent, const struct field *layout, uint64_t value)
{
	static const enum line lines[] = { RANGES, BORDER, BITS, BORDER,
					   NAMES };

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		draw_line(indent, layout, value, lines[i]);
	putchar('\n');
	for (const struct field *field = layout; field->name; field++) {
		uint64_t bits = field_value(field, value);

		printf("%s%-6s= ", indent, field->name);
		if (bit_count(field) == 1)
			printf("%-6" PRIu64, bits);
		else
			printf("0x%-4.2" PRIx64, bits);
		printf(" %s\n", field->meaning);
	}
}

void print_set_fields(const struct field *layout, uint64_t value)
{
	for (const struct field *field = layout; field->name; field++) {
		uint64_t bits = field_value(field, value);

		if (bits)
			printf(" %s", field->name);
		if (bits && bit_count(field) > 1)
			printf("=0x%02" PRIx64, bits);
	}
}

void print_counters(enum pmuctr_vendor vendor, uint64_t counters)
{
	const char *const *names = family_of(vendor)->dedicated;
	const char *separator = "";

	for (int first = 0; first < PMUCTR_MAX_COUNTERS; first++) {
		int last = first;

		if (!(counters >> first & 1))
			continue;
		while ((last + 1) % PMUCTR_FIXED && counters >> (last + 1) & 1)
			last++;
		fputs(separator, stdout);
		if (first < PMUCTR_FIXED)
			printf("%d", first);
		else if (*names)
			fputs(names[first - PMUCTR_FIXED], stdout);
		else
			printf("fixed %d", first - PMUCTR_FIXED);
		if (last > first)
			printf("-%d", last % PMUCTR_FIXED);
		separator = ", ";
		first = last;
	}
}

void print_counter_bits(enum pmuctr_vendor vendor, uint64_t value,
			uint64_t present)
{
	uint64_t counters = family_of(vendor)->counters_in(value) & present;

	if (!counters)
		return;
	fputs(" counters: ", stdout);
	print_counters(vendor, counters);
}
