/* SPDX-License-Identifier: BSD-3-Clause */
/* A sample's call chain, from what it has of addresses, registers and stack. */
#ifndef TOOLS_REPORT_CHAIN_H
#define TOOLS_REPORT_CHAIN_H

#include "pmuctr/report/stacks.h"
#include "pmuctr/report/unwind.h"

/* More than fit a record, of addresses or of stack. */
#define MAX_CHAIN 8192

/* One address of a binary, and what has been worked out about it. */
struct site {
	struct binary *binary;
	uint64_t address;
	struct labels labels;
	bool has_sought_rule;
	const struct rule *rule;
};

struct chain {
	const struct history *history;
	const struct view *view;
	const struct machine *machine;
	struct table known_sites; /* by binary and offset */
	struct site gap;

	/* Of the last sample, from the inside out. */
	struct site *sites[MAX_CHAIN];
	int count;
	bool gapped;
	bool gapped_by_binary;
	bool by_frames; /* it has a chain of frame pointers */
	bool in_first_thread;
};

struct chain *create_chain(const struct sample_file *file,
			   const struct history *history,
			   const struct view *view);

/* Gives @chain at least one site. */
void follow_chain(struct chain *chain, const struct sample *sample);

#endif
