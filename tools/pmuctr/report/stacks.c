// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/report/stacks.h"

#include "pmuctr/report/chain.h"

/* The writers recurse; this is far below what their stack holds. */
#define MAX_TREE_DEPTH 10000

struct builder {
	struct sample_file *file;
	struct chain *chain;
	struct table children; /* by parent and label */
	struct table ends; /* nodes, by the fingerprint of a chain */
	struct table threads; /* labels, by name and tid */
};

static struct node *child_of(struct builder *builder, struct node *parent,
			     struct label *label)
{
	struct node *child = parent->first_child;

	if (child && child->label == label)
		return child;
	child = table_get(&builder->children, parent, (uintptr_t)label);
	if (child)
		return child;
	child = allocate(1, sizeof(*child));
	*child = (struct node){ .label = label,
				.parent = parent,
				.next = parent->first_child };
	parent->first_child = child;
	return table_put(&builder->children, parent, (uintptr_t)label, child);
}

static struct label *thread_of(struct builder *builder,
			       const struct sample *sample)
{
	const struct chain *chain = builder->chain;
	const char *name = name_at(chain->history, sample->tid, sample->time);

	return table_get(&builder->threads, name, sample->tid) ?:
		       table_put(&builder->threads, name, sample->tid,
				 label_thread(name, sample->tid,
					      chain->view->key));
}

/* The node, below @node, at which the chain's stack ends. */
static struct node *descend(struct builder *builder, struct node *node)
{
	const struct chain *chain = builder->chain;
	int sites = 0;

	for (int depth = 0; sites < chain->count && depth < MAX_TREE_DEPTH;)
		depth += chain->sites[sites++]->labels.count;
	while (sites--) {
		const struct labels *labels = &chain->sites[sites]->labels;

		for (int i = 0; i < labels->count; i++)
			if (chain->view->key != BY_MODULE ||
			    labels->items[i] != node->label)
				node = child_of(builder, node,
						labels->items[i]);
	}
	return node;
}

/*
 * As descend(), with one look-up for a chain that has been seen. A fingerprint
 * has 128 bits, so no two chains of any recording will share one.
 */
static struct node *find_end(struct builder *builder, struct node *thread)
{
	const struct chain *chain = builder->chain;
	uint64_t first = (uintptr_t)thread, second = ~first;
	const void *owner;

	for (int i = 0; i < chain->count; i++) {
		first = scramble(first) + (uintptr_t)chain->sites[i];
		second = scramble(second) ^ (uintptr_t)chain->sites[i];
	}
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	owner = (const void *)(uintptr_t)first;
	return table_get(&builder->ends, owner, second) ?:
		       table_put(&builder->ends, owner, second,
				 descend(builder, thread));
}

static void visit(struct record *record, void *data)
{
	struct builder *builder = data;
	struct sampled_event *event;
	struct sample sample;
	struct node *node;

	if (record->header.type != PERF_RECORD_SAMPLE ||
	    !parse_sample(builder->file, record, &sample))
		return;
	event = sample.event;
	if (!event->tree)
		event->tree = allocate(1, sizeof(*event->tree));
	node = child_of(builder, event->tree, thread_of(builder, &sample));
	if (!builder->chain->view->threads_only) {
		follow_chain(builder->chain, &sample);
		node = find_end(builder, node);
		event->gapped += builder->chain->gapped;
		event->gapped_by_binary += builder->chain->gapped_by_binary;
	}
	event->samples++;
	node->samples++;
	node->self += sample.period;
}

static int by_label(const void *a, const void *b)
{
	return compare_labels((*(struct node *const *)a)->label,
			      (*(struct node *const *)b)->label);
}

static void add_up_and_sort(struct node *node)
{
	struct node **children = NULL;
	size_t count = 0;

	node->total = node->self;
	for (struct node *child = node->first_child; child;
	     child = child->next) {
		add_up_and_sort(child);
		node->total += child->total;
		*APPEND(children, count) = child;
	}
	SORT(children, count, by_label);
	node->first_child = NULL;
	while (count--) {
		children[count]->next = node->first_child;
		node->first_child = children[count];
	}
	free(children);
}

void build_trees(struct sample_file *file, const struct history *history,
		 const struct view *view)
{
	struct builder builder = { .file = file,
				   .chain = create_chain(file, history, view) };

	walk_records(file, visit, &builder);
	free(builder.children.cells);
	free(builder.ends.cells);
	free(builder.threads.cells);
	for (size_t i = 0; i < file->event_count; i++)
		if (file->events[i].tree)
			add_up_and_sort(file->events[i].tree);
}
