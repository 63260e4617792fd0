/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What each process had mapped, and what each thread was called, at any time of
 * a recording. With this at hand the samples need no sorting, and so no memory.
 */
#ifndef TOOLS_REPORT_HISTORY_H
#define TOOLS_REPORT_HISTORY_H

#include "pmuctr/report/file.h"
#include "pmuctr/report/space.h"

struct history {
	struct table spaces; /* a timeline for each pid, and KERNEL_PID */
	struct table names; /* a timeline for each tid */
	uint64_t lost; /* records */
	uint64_t throttles;
};

/* Reads all the records of @file that are not samples. */
void read_history(struct sample_file *file, struct history *history);

const struct space *space_at(const struct history *history, uint32_t pid,
			     uint64_t time);

/* An interned text. */
const char *name_at(const struct history *history, uint32_t tid, uint64_t time);

#endif
