// SPDX-License-Identifier: BSD-3-Clause
#include "base/json.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/text.h"

static void write_string(FILE *out, const char *text)
{
	char *utf8 = NULL;

	putc_unlocked('"', out);
	for (; *text; text++) {
		unsigned char byte = *text;

		/* Most text is ASCII, and needs no conversion. */
		if (byte >= 0x80 && !utf8 && (utf8 = pc_text_to_utf8(text))) {
			text = utf8;
			byte = *text;
		}
		if (byte >= 0x80 && !utf8)
			fprintf(out, "\\\\x%02x", byte);
		else if (byte < ' ' || byte == 0x7f)
			fprintf(out, "\\u%04x", byte);
		else if (byte == '"' || byte == '\\')
			fprintf(out, "\\%c", byte);
		else
			putc_unlocked(byte, out);
	}
	putc_unlocked('"', out);
	free(utf8);
}

static void new_line(const struct pc_json *json)
{
	if (!json->indented)
		return;
	putc_unlocked('\n', json->out);
	for (int i = 0; i < 2 * json->depth; i++)
		putc_unlocked(' ', json->out);
}

static void begin_value(struct pc_json *json, const char *key)
{
	if (json->needs_comma)
		putc_unlocked(',', json->out);
	json->needs_comma = true;
	if (json->depth)
		new_line(json);
	if (key) {
		write_string(json->out, key);
		putc_unlocked(':', json->out);
	}
}

void pc_json_open(struct pc_json *json, const char *key, char bracket)
{
	begin_value(json, key);
	putc_unlocked(bracket, json->out);
	json->depth++;
	json->needs_comma = false;
}

void pc_json_close(struct pc_json *json, char bracket)
{
	json->needs_comma = --json->depth;
	new_line(json);
	putc_unlocked(bracket, json->out);
	if (!json->depth)
		putc_unlocked('\n', json->out);
}

void pc_json_string(struct pc_json *json, const char *key, const char *text)
{
	begin_value(json, key);
	write_string(json->out, text);
}

void pc_json_value(struct pc_json *json, const char *key, const char *format,
		   ...)
{
	va_list arguments;

	begin_value(json, key);
	va_start(arguments, format);
	vfprintf(json->out, format, arguments);
	va_end(arguments);
}
