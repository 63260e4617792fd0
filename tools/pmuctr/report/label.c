// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/report/label.h"

#include <inttypes.h>

#include "pmuctr/report/source.h"

static const char *path_of(const struct label *label)
{
	return label->binary ? label->binary->path : "";
}

int compare_labels(const struct label *a, const struct label *b)
{
	return strcmp(a->name, b->name) ?:
		       strcmp(a->file ?: "", b->file ?: "") ?:
		       COMPARE(a->number, b->number) ?:
		       COMPARE(a->kind, b->kind)     ?:
		       strcmp(path_of(a), path_of(b));
}

static int by_identity(const void *first, const void *second)
{
	const struct label *a = first, *b = second;

	return COMPARE(a->name, b->name)	     ?:
		       COMPARE(a->binary, b->binary) ?:
						       compare_labels(a, b);
}

static struct label *find_label(struct label key)
{
	static void *labels;

	return intern(&labels, &key, sizeof(key), by_identity);
}

struct label *label_thread(const char *name, uint32_t tid, enum sort_key key)
{
	return find_label((struct label){ .name = name,
					  .number = key == BY_THREAD ? tid : 0,
					  .kind = OF_THREAD });
}

struct label *label_gap(void)
{
	return find_label((struct label){
		.name = intern_text("[missing callers]"), .kind = OF_GAP });
}

/* A function without a name goes by its binary, and its @start if that is known. */
static const char *stand_in(const struct binary *binary, uint64_t start,
			    enum sort_key key)
{
	if (!binary)
		return intern_text("[unknown]");
	if (start)
		return intern_format("%s+%#" PRIx64, binary->name, start);
	return key == BY_MODULE || *binary->name == '[' ?
		       binary->name :
		       intern_format("[%s]", binary->name);
}

struct labels label_address(struct binary *binary, uint64_t address,
			    enum sort_key key, bool inlined)
{
	struct source_frame frames[1 + MAX_INLINED];
	struct labels labels = { .count = 1 };

	frames[0] = (struct source_frame){};
	if (binary && key != BY_MODULE)
		labels.count = find_source(binary, address, frames);
	if (!inlined)
		labels.count = 1;
	labels.items = allocate(labels.count, sizeof(struct label *));
	for (int i = 0; i < labels.count; i++) {
		struct label label = {
			.name = frames[i].function ?:
					stand_in(binary, frames[i].start, key),
			.binary = binary,
			.file = frames[i].home,
			.number = frames[i].start,
			.kind = i ? OF_INLINED_CODE : OF_CODE,
		};

		if (binary && key == BY_LINE) {
			label.file = frames[i].file;
			label.number = label.file ? (uint64_t)frames[i].line :
						    address;
		}
		labels.items[i] = find_label(label);
	}
	return labels;
}

const char *label_line(const struct label *label, bool whole_path)
{
	if (label->file)
		return intern_format("%s:%" PRIu64,
				     whole_path ? label->file :
						  basename(label->file),
				     label->number);
	if (!label->binary)
		return intern_text("-");
	return intern_format("%s+%#" PRIx64, label->binary->name,
			     label->number);
}

const char *label_text(const struct label *label, enum sort_key key)
{
	if (key == BY_THREAD && label->kind == OF_THREAD)
		return intern_format("%s/%d", label->name, (int)label->number);
	if (key == BY_LINE && label->binary)
		return intern_format("%s %s", label->name,
				     label_line(label, false));
	return label->name;
}
