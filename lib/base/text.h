/* SPDX-License-Identifier: BSD-3-Clause */
/* Text, whatever the locale: comparing names, filling buffers, and UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In a name, case does not matter, and perf's '.' is libpfm4's ':'. */
static inline char pc_fold(char c)
{
	if (c >= 'a' && c <= 'z')
		return (char)(c - 'a' + 'A');
	return (char)(c == '.' ? ':' : c);
}

bool pc_name_equal(const char *a, const char *b);

/* What follows @prefix, or NULL if @name does not begin with it. */
const char *pc_name_after(const char *name, const char *prefix);

/* Whether @length bytes of @word are one of the space-separated @words. */
bool pc_word_in(const char *word, size_t length, const char *words);

/* Always a string; what does not fit is dropped. */
struct pc_text {
	char *end;
	size_t room;
};

struct pc_text pc_text_start(char *buffer, size_t size);
void pc_text_add(struct pc_text *text, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/*
 * A copy of @text for free(), or NULL. Each byte that is not UTF-8 is spelt out
 * as \xNN, so that different names stay different.
 */
char *pc_text_to_utf8(const char *text);
