/* SPDX-License-Identifier: BSD-3-Clause */
/* From an address to functions and lines, in the words of the source. */
#ifndef TOOLS_REPORT_SOURCE_H
#define TOOLS_REPORT_SOURCE_H

#include "pmuctr/report/binary.h"

#define MAX_INLINED 128

/* A function at an address. Its texts are interned. */
struct source_frame {
	const char *function; /* NULL if it has no symbol */
	uint64_t start; /* of the symbol, which tells namesakes apart */
	const char *
		home; /* if inlined, "file:line" of its declaration does that */
	const char *file; /* NULL if there is no line */
	int line;
};

/*
 * Gives the function that holds @address, and then each that is inlined into
 * the one before. Returns how many, which is at least 1.
 */
int find_source(struct binary *binary, uint64_t address,
		struct source_frame frames[1 + MAX_INLINED]);

/* From demangle.c: the name that the source has for @symbol, interned. */
const char *demangle(const char *symbol);

#endif
