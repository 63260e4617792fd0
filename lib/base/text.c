// SPDX-License-Identifier: BSD-3-Clause
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int pc_name_compare(const char *a, const char *b)
{
	while (*a && pc_fold(*a) == pc_fold(*b))
		a++, b++;
	return pc_fold(*a) - pc_fold(*b);
}

const char *pc_name_after(const char *name, const char *prefix)
{
	for (; *prefix; name++, prefix++)
		if (pc_fold(*name) != pc_fold(*prefix))
			return NULL;
	return name;
}

bool pc_word_in(const char *word, size_t length, const char *words)
{
	while (*words) {
		size_t candidate = strcspn(words, " ");
		size_t same = 0;

		while (candidate == length && same < length &&
		       pc_fold(word[same]) == pc_fold(words[same]))
			same++;
		if (same == candidate)
			return true;
		words += candidate + (words[candidate] == ' ');
	}
	return false;
}

struct pc_text pc_text_start(char *buffer, size_t size)
{
	if (size)
		buffer[0] = '\0';
	return (struct pc_text){ buffer, size };
}

void pc_text_add(struct pc_text *text, const char *format, ...)
{
	va_list arguments;
	size_t length;

	if (!text->room)
		return;
	va_start(arguments, format);
	vsnprintf(text->end, text->room, format, arguments);
	va_end(arguments);
	length = strlen(text->end);
	text->end += length;
	text->room -= length;
}
