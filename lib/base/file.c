// SPDX-License-Identifier: BSD-3-Clause
#include "base/file.h"

#include <errno.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_SIZE (1 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

int pc_read_text_file(const char *path, char **text, const char **why)
{
	char *bytes = calloc(1, MAX_FILE_SIZE + 1);
	FILE *file = bytes ? fopen(path, "re") : NULL;
	size_t size = file ? fread(bytes, 1, MAX_FILE_SIZE + 1, file) : 0;
	int error = PAPI_EINVAL;

	if (!file || ferror(file)) {
		error = bytes ? PAPI_ESYS : PAPI_ENOMEM;
		*why = strerror(errno);
	} else if (size > MAX_FILE_SIZE) {
		*why = "such a file has at most 1 MiB";
	} else if (memchr(bytes, '\0', size)) {
		*why = "it has zero bytes, as UTF-16 and spreadsheets do; save it as plain text or CSV in UTF-8";
	} else {
		error = PAPI_OK;
	}
	if (file)
		fclose(file);
	if (error)
		free(bytes);
	*text = error ? NULL : bytes;
	return error;
}

char *pc_skip_byte_order_mark(char *text)
{
	size_t length = strlen(BYTE_ORDER_MARK);

	return strncmp(text, BYTE_ORDER_MARK, length) ? text : text + length;
}

char *pc_next_line(char **rest)
{
	char *line = *rest, *end = line + strcspn(line, "\r\n");

	*rest = end + (*end != '\0') + !strncmp(end, "\r\n", 2);
	*end = '\0';
	return line;
}
