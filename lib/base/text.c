// SPDX-License-Identifier: BSD-3-Clause
#include "base/text.h"

#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAST_CODE_POINT 0x10ffff

bool pc_name_equal(const char *a, const char *b)
{
	while (*a && pc_fold(*a) == pc_fold(*b))
		a++, b++;
	return pc_fold(*a) == pc_fold(*b);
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

char *pc_text_to_utf8(const char *text)
{
	/* iconv() decodes, since mbstowcs() follows the program's locale. */
	iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
	size_t left = strlen(text);
	wchar_t *wide = calloc(left + 1, sizeof(*wide));
	char *copy = wide ? malloc(4 * left + 1) : NULL, *to = copy;

	/* One round converts all of it, or all up to a bad byte. */
	while (copy && left) {
		char *in = (char *)text, *out = (char *)wide;
		size_t unread = left, room = left * sizeof(*wide);

		if (decoder != (iconv_t)-1)
			iconv(decoder, &in, &unread, &out, &room);
		/* glibc also decodes the numbers past Unicode's last. */
		for (wchar_t *c = wide;
		     (char *)c < out && *c <= LAST_CODE_POINT; c++) {
			size_t length =
				1 + (*c > 0x7f) + (*c > 0x7ff) + (*c > 0xffff);

			to = mempcpy(to, text, length);
			text += length;
			left -= length;
		}
		if (left) {
			to += sprintf(to, *text & 0x80 ? "\\x%02x" : "%c",
				      *text & 0xff);
			text++, left--;
		}
	}
	if (copy)
		*to = '\0';
	if (decoder != (iconv_t)-1)
		iconv_close(decoder);
	free(wide);
	return copy;
}
