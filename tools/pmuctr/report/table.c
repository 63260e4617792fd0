// SPDX-License-Identifier: BSD-3-Clause
/* The table of self and total shares. */
#include <inttypes.h>
#include <sys/param.h>

#include "common/output.h"
#include "pmuctr/report/stacks.h"

/* A longer name pushes its own row's last column out, and no other's. */
#define MAX_COLUMN 40

struct row {
	struct label *label;
	uint64_t samples, self, total;
	int on_path; /* how often it stands above the node that is visited */
	const char *first, *second; /* its columns of text */
};

struct rows {
	enum sort_key key;
	struct row **items;
	size_t count;
};

static struct row *row_of(struct rows *rows, struct label *label)
{
	if (!label->row) {
		label->row = allocate(1, sizeof(*label->row));
		label->row->label = label;
		*APPEND(rows->items, rows->count) = label->row;
	}
	return label->row;
}

/* As in perf, a function's own share includes what is inlined into it. */
static bool has_self(const struct label *label, enum sort_key key)
{
	return key != BY_FUNCTION || label->kind != OF_INLINED_CODE;
}

/* @owner is the row that has the self share of @node's parent. */
static void gather(struct rows *rows, const struct node *node,
		   struct row *owner)
{
	bool shown = node->label && node->label->kind != OF_GAP &&
		     (node->label->kind == OF_THREAD) ==
			     (rows->key == BY_THREAD);
	struct row *row = shown ? row_of(rows, node->label) : NULL;

	if (row && has_self(row->label, rows->key))
		owner = row;
	if (owner) {
		owner->samples += node->samples;
		owner->self += node->self;
	}
	/* A recursive call is in the total of the outer one already. */
	if (row && !row->on_path++)
		row->total += node->total;
	for (const struct node *child = node->first_child; child;
	     child = child->next)
		gather(rows, child, owner);
	if (row)
		row->on_path--;
}

static int by_share(const void *first, const void *second)
{
	const struct row *a = *(struct row *const *)first;
	const struct row *b = *(struct row *const *)second;

	return COMPARE(b->self, a->self)	   ?:
		       COMPARE(b->total, a->total) ?:
		       compare_labels(a->label, b->label);
}

static void fill_columns(struct row *row, enum sort_key key)
{
	const struct label *label = row->label;
	const struct binary *binary = label->binary;

	row->first = binary ? binary->name : label->name;
	row->second = label->kind == OF_INLINED_CODE ?
			      intern_format("%s (inlined)", label->name) :
			      label->name;
	if (key == BY_LINE)
		row->first = label_line(label, false);
	else if (key == BY_THREAD)
		row->first = intern_format("%d", (int)label->number);
	else if (key == BY_MODULE)
		row->second = binary ? binary->path : "-";
}

static void print_text(const char *first, const char *second, int width)
{
	fputs("  ", stdout);
	width -= write_plain(stdout, first);
	printf("%*s  ", MAX(width, 0), "");
	write_plain(stdout, second);
	putchar('\n');
}

static void print_heading(const struct sampled_event *event, enum sort_key key,
			  int width)
{
	static const char *const titles[][2] = {
		[BY_FUNCTION] = { "module", "function" },
		[BY_LINE] = { "line", "function" },
		[BY_MODULE] = { "module", "path" },
		[BY_THREAD] = { "thread", "name" },
	};

	printf("%" PRIu64 " samples of ", event->samples);
	write_plain(stdout, event->name);
	printf(", which stand for a count of %" PRIu64 "\n\n",
	       event->tree->total);
	printf("%7s  %7s %9s", "self", "total", "samples");
	print_text(titles[key][0], titles[key][1], width);
}

void print_table(const struct sampled_event *event, enum sort_key key)
{
	uint64_t whole = event->tree->total;
	struct rows rows = { .key = key };
	int width = strlen("module");

	gather(&rows, event->tree, NULL);
	SORT(rows.items, rows.count, by_share);
	for (size_t i = 0; i < rows.count; i++) {
		fill_columns(rows.items[i], key);
		width = MAX(width,
			    (int)strnlen(rows.items[i]->first, MAX_COLUMN));
	}
	print_heading(event, key, width);
	for (size_t i = 0; i < rows.count; i++) {
		struct row *row = rows.items[i];

		if (has_self(row->label, key))
			printf("%6.2f%%", percent(row->self, whole));
		else
			printf("%7s", "-");
		printf("  %6.2f%% %9" PRIu64, percent(row->total, whole),
		       row->samples);
		print_text(row->first, row->second, width);
		row->label->row = NULL;
		free(row);
	}
	free(rows.items);
}
