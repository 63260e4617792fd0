/* SPDX-License-Identifier: BSD-3-Clause */
/* The samples of an event, as a tree of their distinct stacks. */
#ifndef TOOLS_REPORT_STACKS_H
#define TOOLS_REPORT_STACKS_H

#include "pmuctr/report/history.h"
#include "pmuctr/report/label.h"

/* The root has no label, and its children are threads. */
struct node {
	struct label *label;
	struct node *parent, *first_child, *next;
	uint64_t samples; /* whose stack ends here */
	uint64_t self; /* the sum of their periods */
	uint64_t total; /* the same, with all that is called from here */
};

struct view {
	enum sort_key key;
	bool inlined; /* such functions have frames of their own */
	bool threads_only; /* nothing below them will be shown */
};

/* Makes each event's tree, with each node's children in order. */
void build_trees(struct sample_file *file, const struct history *history,
		 const struct view *view);

static inline double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* From table.c, folded.c and flame.c. The event must have samples. */
void print_table(const struct sampled_event *event, enum sort_key key);
void print_folded(const struct sampled_event *event, enum sort_key key);
void draw_flame_graph(FILE *out, const struct sampled_event *event,
		      enum sort_key key, const char *title);

#endif
