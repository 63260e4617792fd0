/* SPDX-License-Identifier: BSD-3-Clause */
/* What goes into the file, and in which form. */
#ifndef TOOLS_RECORD_WRITER_H
#define TOOLS_RECORD_WRITER_H

#include <elf.h>

#include "pmuctr/record/output.h"
#include "pmuctr/record/rings.h"

/* What sample_id_all puts at the end of a record: task, time, CPU and id. */
struct record_trailer {
	uint32_t pid, tid;
	uint64_t time;
	uint32_t cpu, reserved;
	uint64_t id;
};

struct writer {
	const struct record_request *request;
	const struct choice_of_events *choice;
	const struct pmuctr_recording *recording;
	struct output output;
	uint64_t samples;
	struct holes holes;
	void *binaries; /* for tsearch() */
	struct known_binary *listed; /* the same, as a list */
	/* _stext and _etext; 0 if we may not see them. */
	uint64_t kernel_start, kernel_end;
};

struct known_binary {
	struct known_binary *next;
	const char *path;
	bool in_kernel;
	struct build_id id;
	Elf64_Phdr *segments; /* those that are loaded, and not written to */
	int segment_count;
	/* The file that the id was read from. */
	uint64_t device, inode, modified;
};

/* From header.c: all that comes before the records, and after them. */
void write_beginning(struct writer *writer);
void write_ending(struct writer *writer);

/* From records.c: adds one of the module's records. @data is the writer. */
void copy_record(const struct perf_event_header *record, void *data);

/* From running.c: adds the tasks and the kernel's code that were there before. */
void describe_running(struct writer *writer);
/* Before that, and before sampling starts: it takes 10^8 instructions. */
void find_kernel_code(struct writer *writer);

/* From binaries.c: completes the MMAP2 that was appended last, of @size bytes. */
void complete_mapping(struct writer *writer, size_t size);

/* From binaries.c: puts the kernel, or one of its modules, on the list. */
void list_kernel_binary(struct writer *writer, const char *path,
			const char *module);

#endif
