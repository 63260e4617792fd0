/* SPDX-License-Identifier: BSD-3-Clause */
/* Growing arrays, tables and sets. What is put in stays to the program's end. */
#ifndef TOOLS_REPORT_CONTAINERS_H
#define TOOLS_REPORT_CONTAINERS_H

#include <stdint.h>

#include "common/cli.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define ELEMENT_SIZE(array) sizeof(__typeof__(*(array)))

/* Adds an element to @array, of @count, and gives its address. */
#define APPEND(array, count)                                     \
	((array) = make_room(array, count, ELEMENT_SIZE(array)), \
	 &(array)[(count)++])

/* An array that only this has grown doubles at each power of two. */
static inline void *make_room(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : resize(array, 2 * count, size);
}

/* qsort(), for an array that may be NULL. */
#define SORT(array, count, order) \
	((count) ? qsort(array, count, ELEMENT_SIZE(array), order) : (void)0)

/*
 * For an array whose elements begin with a uint64_t, in rising order: the last
 * in which that is at most @key, or NULL.
 */
#define FLOOR(array, count, key) \
	((__typeof__(array))find_floor(array, count, ELEMENT_SIZE(array), key))

static inline const void *find_floor(const void *array, size_t count,
				     size_t size, uint64_t key)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const uint64_t *)((const char *)array + middle * size) <=
		    key)
			low = middle + 1;
		else
			count = middle;
	}
	return low ? (const char *)array + (low - 1) * size : NULL;
}

/* The order that FLOOR() needs. */
int by_first_field(const void *a, const void *b);

static inline uint64_t scramble(uint64_t value)
{
	value = (value ^ value >> 32) * 0x9e3779b97f4a7c15ULL;
	value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9ULL;
	return value ^ value >> 32;
}

/* From an owner and a number to a pointer. All zeroes is the empty one. */
struct table {
	struct cell *cells;
	size_t size;
	size_t used;
};

/* NULL if there is none. */
void *table_get(const struct table *table, const void *owner, uint64_t number);

/* The key must be new, and @value not NULL. Returns @value. */
void *table_put(struct table *table, const void *owner, uint64_t number,
		void *value);

/* The member of @set that equals @key; at the first asking, a copy of @key. */
void *intern(void **set, const void *key, size_t size,
	     int (*order)(const void *a, const void *b));

/* One copy of each text, so that equal texts have equal addresses. */
const char *intern_text(const char *text);
const char *intern_format(const char *format, ...) PRINTF_LIKE(1);

#endif
