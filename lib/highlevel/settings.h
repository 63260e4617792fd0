/* SPDX-License-Identifier: BSD-3-Clause */
/* What the environment asks of regions. It is read once, at the first region. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct pc_hl_event {
	char *name;
	bool instant; /* report the counter's value, not its increase */
};

struct pc_hl_settings {
	bool disabled;
	bool multiplex;
	bool report_to_stdout;
	bool verbose;
	int rank; /* -1 outside a parallel job */
	char *directory; /* absolute; the report's folder is made in it */
	int num_events;
	struct pc_hl_event *events;
	size_t row_size; /* pc_hl_row_size(), which each region needs */
};

/* Needs the library initialised. Says on stderr what it has to leave out. */
int pc_hl_read_settings(struct pc_hl_settings *settings);

/* Programs seldom check what a region call returns, so it also says so. */
void pc_hl_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
