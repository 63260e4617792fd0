// SPDX-License-Identifier: BSD-3-Clause
/* The module's records go to the file as they are, but for these changes. */
#include <string.h>

#include "pmuctr/record/writer.h"

#define WORD sizeof(uint64_t)
/* Flushing within a drain keeps our memory small on a machine of many CPUs. */
#define FLUSH_SIZE (1 << 20)

struct sample_start {
	struct perf_event_header header;
	uint64_t id, address, task, time, cpu, period;
};

/* perf would show the callers twice: by frame pointers, and by unwinding. */
static void append_kernel_chain(struct output *output, const uint64_t *chain)
{
	uint64_t count = 0;

	while (count < chain[0] && chain[1 + count] != PERF_CONTEXT_USER)
		count++;
	append(output, &count, WORD);
	append(output, chain + 1, count * WORD);
}

static void append_callers(struct writer *writer, const uint64_t *chain,
			   const uint64_t *end)
{
	struct output *output = &writer->output;
	const uint64_t *registers = chain + 1 + chain[0];
	const uint64_t *stack =
		registers + 1 +
		(*registers ?
			 __builtin_popcountll(writer->recording->registers) :
			 0);
	uint32_t raw[] = { sizeof(uint32_t) + (end - stack) * WORD,
			   STACK_TOP_TAG };

	if (writer->request->call_graph == BY_UNWINDING) {
		append_kernel_chain(output, chain);
		append(output, registers, (end - registers) * WORD);
		return;
	}
	append(output, chain, (registers - chain) * WORD);
	append(output, raw, sizeof(raw));
	append(output, stack, (end - stack) * WORD);
	append(output, registers, (stack - registers) * WORD);
}

static void copy_sample(struct writer *writer, const struct sample_start *from)
{
	struct output *output = &writer->output;
	size_t start = output->used;
	struct sample_start *to;

	append(output, from, sizeof(*from));
	if (writer->request->call_graph)
		append_callers(
			writer, (const void *)(from + 1),
			(const void *)((char *)from + from->header.size));
	to = (void *)(output->bytes + start);
	to->header.size = output->used - start;
	to->period *= writer->choice->weights[from->id - 1];
	writer->samples++;
}

void copy_record(const struct perf_event_header *record, void *data)
{
	struct writer *writer = data;

	if (record->type == PERF_RECORD_SAMPLE) {
		copy_sample(writer, (const void *)record);
	} else {
		append(&writer->output, record, record->size);
		if (record->type == PERF_RECORD_MMAP2)
			complete_mapping(writer, record->size);
	}
	if (writer->output.used >= FLUSH_SIZE)
		flush_records(&writer->output);
}
