/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The file that is being written. After each flush its header counts just the
 * whole records that it has, so that it can be read whenever we are killed.
 */
#ifndef TOOLS_RECORD_OUTPUT_H
#define TOOLS_RECORD_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "pmuctr/samples/format.h"

struct output {
	char *path;
	char *draft; /* its name until it is put in place; then NULL */
	int descriptor;
	int error; /* of the write that failed; nothing more is written then */
	struct file_header header;
	uint64_t written; /* the place in the file of the first of @bytes */
	char *bytes;
	size_t used, room;
};

/* Makes a file that only its owner can read, and that goes again at an exit. */
void open_output(const char *pattern, struct output *output);

/* Gives it its name, now that there is something to record. */
void put_in_place(struct output *output);

/* Adds @size bytes, or zeroes for NULL. The result lasts until the next call. */
void *append(struct output *output, const void *bytes, size_t size);

/* Adds @text with zeroes to a multiple of 8 bytes, which text_size() gives. */
void append_text(struct output *output, const char *text);
size_t text_size(const char *text);

/* Writes what was appended: whole records, or anything else. */
void flush_records(struct output *output);
void flush_other(struct output *output);

/* Writes the header, and closes the file. */
void finish_output(struct output *output);

static inline uint64_t output_position(const struct output *output)
{
	return output->written + output->used;
}

#endif
