// SPDX-License-Identifier: BSD-3-Clause
/* Folded stacks: a line for each, of its frames and the sum of its periods. */
#include <inttypes.h>

#include "common/output.h"
#include "pmuctr/report/stacks.h"

struct folding {
	enum sort_key key;
	struct table texts; /* by label, as they are written */
};

static const char *text_of(struct folding *folding, const struct label *label)
{
	char *text = table_get(&folding->texts, label, 0);
	size_t size;
	FILE *memory;

	if (text)
		return text;
	memory = open_memstream(&text, &size);
	if (!memory)
		die("out of memory");
	write_unquoted(memory, label_text(label, folding->key), ";");
	close_output(memory, "to memory");
	return table_put(&folding->texts, label, 0, text);
}

static void print_stack(struct folding *folding, const struct node *node)
{
	if (node->parent->label) {
		print_stack(folding, node->parent);
		putchar(';');
	}
	fputs(text_of(folding, node->label), stdout);
}

static void print_below(struct folding *folding, const struct node *parent)
{
	for (const struct node *node = parent->first_child; node;
	     node = node->next) {
		if (node->samples) {
			print_stack(folding, node);
			printf(" %" PRIu64 "\n", node->self);
		}
		print_below(folding, node);
	}
}

void print_folded(const struct sampled_event *event, enum sort_key key)
{
	struct folding folding = { .key = key };

	print_below(&folding, event->tree);
}
