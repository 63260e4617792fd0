/* SPDX-License-Identifier: BSD-3-Clause */
/* A sample file: its header, its events, and a walk over its records. */
#ifndef TOOLS_REPORT_FILE_H
#define TOOLS_REPORT_FILE_H

#include <sys/stat.h>

#include "pmuctr/report/containers.h"
#include "pmuctr/report/cursor.h"
#include "pmuctr/samples/format.h"

struct sampled_event {
	struct perf_event_attr attr;
	const char *name;
	struct node *tree; /* of its stacks; NULL while it has none */
	uint64_t samples;
	uint64_t gapped; /* samples whose callers are not all known */
	uint64_t gapped_by_binary; /* of those, for one that has gone or changed */
};

struct sample_file {
	const char *path;
	bool salvage; /* damage ends the data, not the program */
	bool damaged;
	int descriptor;
	struct stat status;
	struct file_header header;
	struct sampled_event *events;
	size_t event_count;
	struct table event_of_id;
	struct table build_id_of_path; /* the owner is an interned text */
	const char *arch; /* as uname gives it */
	const char *command; /* NULL if the file does not say */
	struct holes holes;
};

struct record {
	struct perf_event_header header;
	uint64_t offset; /* in the file */
	struct cursor body;
};

/* Given the first two fields. Dies of a file that it cannot read. */
void open_sample_file(struct sample_file *file);

/* Calls @visit for each record in the file's order, in constant memory. */
void walk_records(struct sample_file *file,
		  void (*visit)(struct record *record, void *data), void *data);

/* Dies of damage at @offset; or with &sample_file.salvage, ends the data there. */
void note_damage(struct sample_file *file, uint64_t offset, const char *cause);

/* From features.c: reads the sections that follow the data. */
void read_features(struct sample_file *file);

/* For features.c. The bytes are for free(); overrun if the file lacks them. */
struct cursor read_section(const struct sample_file *file,
			   struct file_section section);

static inline bool has_feature(const struct sample_file *file, int feature)
{
	return file->header.features[feature / 64] >> feature % 64 & 1;
}

#endif
