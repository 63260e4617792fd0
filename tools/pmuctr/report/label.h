/* SPDX-License-Identifier: BSD-3-Clause */
/* What a report tells apart: the rows of a table, and the boxes of a graph. */
#ifndef TOOLS_REPORT_LABEL_H
#define TOOLS_REPORT_LABEL_H

#include "pmuctr/report/binary.h"

enum sort_key {
	BY_FUNCTION,
	BY_LINE,
	BY_MODULE,
	BY_THREAD
};

/* There is one for each value of the first fields. Its texts are interned. */
struct label {
	const char *name;
	const struct binary *binary; /* NULL for a thread, or for no code */
	const char *file; /* with BY_LINE the line's, else inlined code's home */
	uint64_t number; /* the line, the thread, or else the address */
	enum label_kind {
		OF_CODE,
		OF_INLINED_CODE,
		OF_THREAD,
		OF_GAP
	} kind;

	struct row *row; /* for table.c */
};

/* The labels of one address, from the outside in. */
struct labels {
	struct label **items;
	int count;
};

/* @binary is NULL where nothing was mapped. */
struct labels label_address(struct binary *binary, uint64_t address,
			    enum sort_key key, bool inlined);
struct label *label_thread(const char *name, uint32_t tid, enum sort_key key);

/* Stands for callers that a chain has passed over, or has not reached. */
struct label *label_gap(void);

/* What a stack or a graph calls it; interned. */
const char *label_text(const struct label *label, enum sort_key key);

/* "file:line" with @whole_path or without, else "module+0xaddress"; interned. */
const char *label_line(const struct label *label, bool whole_path);

/* An order that depends on no address of ours, so that reports repeat. */
int compare_labels(const struct label *a, const struct label *b);

#endif
