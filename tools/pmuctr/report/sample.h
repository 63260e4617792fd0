/* SPDX-License-Identifier: BSD-3-Clause */
/* The fields of a record, which depend on its event. */
#ifndef TOOLS_REPORT_SAMPLE_H
#define TOOLS_REPORT_SAMPLE_H

#include "pmuctr/report/file.h"

/* Its cursors are empty for what was not recorded. */
struct sample {
	struct sampled_event *event;
	bool in_kernel;
	bool in_guest;
	uint32_t pid, tid;
	uint64_t address;
	uint64_t time; /* in a file without times, the place in the file */
	uint64_t period;
	struct cursor chain; /* addresses, and the PERF_CONTEXT_* between them */
	struct cursor registers; /* of a 64-bit task: &attr.sample_regs_user */
	struct cursor stack;
};

/* Returns false, after note_damage(), if the record is not sound. */
bool parse_sample(struct sample_file *file, const struct record *record,
		  struct sample *sample);

/* The time of one of the kernel's other records, on the samples' scale. */
uint64_t time_of_record(const struct sample_file *file,
			const struct record *record);

#endif
