// SPDX-License-Identifier: BSD-3-Clause
#include "base/json.h"

#include <iconv.h>
#include <string.h>
#include <wchar.h>

#define LAST_CODE_POINT 0x10ffff

size_t pc_utf8_length(const char *text)
{
	wchar_t character = 0;
	char *in = (char *)text, *out = (char *)&character;
	size_t in_left, out_left = sizeof(character);
	iconv_t decoder;

	if ((unsigned char)*text < 0x80)
		return 1;
	/* Not mbrtowc(), which would depend on the program's locale. */
	decoder = iconv_open("WCHAR_T", "UTF-8");
	if (decoder == (iconv_t)-1)
		return 0;
	in_left = strnlen(text, 4);
	iconv(decoder, &in, &in_left, &out, &out_left);
	iconv_close(decoder);
	return character <= LAST_CODE_POINT ? in - text : 0;
}

void pc_json_string(FILE *out, const char *text)
{
	size_t length;

	putc_unlocked('"', out);
	for (; *text; text += length ? length : 1) {
		unsigned char byte = *text;

		length = pc_utf8_length(text);
		if (!length)
			fprintf(out, "\\\\x%02x", byte);
		else if (length > 1)
			fwrite_unlocked(text, 1, length, out);
		else if (byte < ' ' || byte == 0x7f)
			fprintf(out, "\\u%04x", byte);
		else if (byte == '"' || byte == '\\')
			fprintf(out, "\\%c", byte);
		else
			putc_unlocked(byte, out);
	}
	putc_unlocked('"', out);
}
