// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/report/containers.h"

#include <search.h>
#include <stdarg.h>
#include <string.h>

struct cell {
	const void *owner;
	uint64_t number;
	void *value;
};

int by_first_field(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* The key's cell, or the free one where it belongs. */
static struct cell *probe(const struct table *table, const void *owner,
			  uint64_t number)
{
	size_t at = scramble((uintptr_t)owner * 0x9e3779b1 + number);

	for (;; at++) {
		struct cell *cell = &table->cells[at & (table->size - 1)];

		if (!cell->value ||
		    (cell->owner == owner && cell->number == number))
			return cell;
	}
}

void *table_get(const struct table *table, const void *owner, uint64_t number)
{
	return table->size ? probe(table, owner, number)->value : NULL;
}

static void grow(struct table *table)
{
	struct table old = *table;

	table->size = old.size ? 2 * old.size : 64;
	table->cells = allocate(table->size, sizeof(*table->cells));
	for (size_t i = 0; i < old.size; i++)
		if (old.cells[i].value)
			*probe(table, old.cells[i].owner, old.cells[i].number) =
				old.cells[i];
	free(old.cells);
}

void *table_put(struct table *table, const void *owner, uint64_t number,
		void *value)
{
	if (++table->used > table->size / 2)
		grow(table);
	*probe(table, owner, number) = (struct cell){ owner, number, value };
	return value;
}

void *intern(void **set, const void *key, size_t size,
	     int (*order)(const void *a, const void *b))
{
	void **member = tsearch(key, set, order);

	if (!member)
		die("out of memory");
	if (*member == key)
		*member = memcpy(allocate(1, size), key, size);
	return *member;
}

static int by_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

const char *intern_text(const char *text)
{
	static void *texts;
	void **member = tfind(text, &texts, by_text);

	return member ? *member :
			intern(&texts, text, strlen(text) + 1, by_text);
}

const char *intern_format(const char *format, ...)
{
	va_list arguments;
	const char *kept;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		die("out of memory");
	va_end(arguments);
	kept = intern_text(text);
	free(text);
	return kept;
}
