/* SPDX-License-Identifier: BSD-3-Clause */
/* What the environment asks of regions. It is read once, at the first region. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct pc_hl_event {
	char *name;
	bool instant; /* report the counter's value, not its increase */
	bool real; /* its values are the bits of doubles */
	int component;
};

struct pc_hl_settings {
	bool disabled;
	bool multiplex;
	bool report_to_stdout;
	bool verbose;
	bool journal; /* in a file */
	unsigned int max_records;
	int rank; /* -1 outside a parallel job */
	char *job; /* a JSON string, the same in all ranks; or NULL */
	char *directory; /* absolute; the report's folder is made in it */
	int num_events;
	struct pc_hl_event *events; /* in the order of their components */
	char *metrics; /* JSON: the elements of a list; or NULL */
	char *header; /* pc_hl_make_header() */
};

/* Needs the library initialised. Says on stderr what it has to leave out. */
int pc_hl_read_settings(struct pc_hl_settings *settings);

/* From metrics.c. The function adds an event if it can, and else says why not. */
typedef int pc_hl_try_event(struct pc_hl_settings *settings, const char *name,
			    void *argument);
int pc_hl_choose_metrics(struct pc_hl_settings *settings,
			 pc_hl_try_event *try_event, void *argument);

/* Programs seldom check what a region call returns, so it says so. No lock. */
void pc_hl_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
