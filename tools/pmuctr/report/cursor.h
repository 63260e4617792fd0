/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading bytes that nobody has checked. Past their end a cursor gives zeroes,
 * and remembers it, so that one test after the last field is enough.
 */
#ifndef TOOLS_REPORT_CURSOR_H
#define TOOLS_REPORT_CURSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const char *at;
	size_t left;
	bool overrun;
};

/* Passes @count items of @size bytes, and gives a cursor over them. */
static inline struct cursor take_part(struct cursor *cursor, uint64_t count,
				      uint64_t size)
{
	struct cursor part = { .at = cursor->at };

	if (__builtin_mul_overflow(count, size, &part.left) ||
	    part.left > cursor->left) {
		cursor->left = part.left = 0;
		cursor->overrun = part.overrun = true;
	}
	cursor->at += part.left;
	cursor->left -= part.left;
	return part;
}

static inline void take_bytes(struct cursor *cursor, void *bytes, size_t size)
{
	struct cursor part = take_part(cursor, 1, size);

	if (part.overrun)
		memset(bytes, 0, size);
	else
		memcpy(bytes, part.at, size);
}

static inline uint64_t take_u64(struct cursor *cursor)
{
	uint64_t value;

	take_bytes(cursor, &value, sizeof(value));
	return value;
}

static inline uint32_t take_u32(struct cursor *cursor)
{
	uint32_t value;

	take_bytes(cursor, &value, sizeof(value));
	return value;
}

/* A text that ends within the next @size bytes. */
static inline const char *take_text(struct cursor *cursor, size_t size)
{
	struct cursor part = take_part(cursor, 1, size);

	if (part.left && memchr(part.at, 0, part.left))
		return part.at;
	cursor->overrun = true;
	return "";
}

#endif
