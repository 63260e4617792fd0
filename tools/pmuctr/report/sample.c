// SPDX-License-Identifier: BSD-3-Clause
/* The order of the fields is that in perf_event_open(2). */
#include "pmuctr/report/sample.h"

#define WORD sizeof(uint64_t)
#define BRANCH_ENTRY (3 * WORD)

static int count_bits(uint64_t bits)
{
	return __builtin_popcountll(bits);
}

static uint64_t word_at(struct cursor body, uint64_t index)
{
	take_part(&body, index, WORD);
	return take_u64(&body);
}

/* The events of a file must agree on where the id is, so the first tells. */
static struct sampled_event *event_of_sample(const struct sample_file *file,
					     struct cursor body)
{
	uint64_t type = file->events->attr.sample_type;
	uint64_t before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			  PERF_SAMPLE_ADDR;

	if (file->event_count == 1)
		return file->events;
	if (!(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
		return NULL;
	return table_get(&file->event_of_id, NULL,
			 word_at(body, type & PERF_SAMPLE_IDENTIFIER ?
					       0 :
					       count_bits(type & before)));
}

uint64_t time_of_record(const struct sample_file *file,
			const struct record *record)
{
	const struct sampled_event *event = file->events;
	uint64_t words = record->body.left / WORD;
	uint64_t after = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
			 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

	if (event->attr.sample_type & PERF_SAMPLE_IDENTIFIER)
		event = table_get(&file->event_of_id, NULL, word_at(record->body, words - 1)) ?:
				event;
	if (!(event->attr.sample_type & PERF_SAMPLE_TIME))
		return record->offset;
	if (!event->attr.sample_id_all)
		return 0;
	return word_at(record->body,
		       words - 1 - count_bits(event->attr.sample_type & after));
}

static void skip_counts(struct cursor *body, uint64_t format)
{
	uint64_t times = PERF_FORMAT_TOTAL_TIME_ENABLED |
			 PERF_FORMAT_TOTAL_TIME_RUNNING;
	uint64_t count = format & PERF_FORMAT_GROUP ? take_u64(body) : 1;

	take_part(body, count_bits(format & times), WORD);
	take_part(body, count,
		  WORD * (1 +
			  count_bits(format & (PERF_FORMAT_ID | FORMAT_LOST))));
}

static void skip_branches(struct cursor *body, uint64_t type)
{
	uint64_t count = take_u64(body);

	take_part(body, !!(type & PERF_SAMPLE_BRANCH_HW_INDEX), WORD);
	take_part(body, count,
		  BRANCH_ENTRY + (type & BRANCH_COUNTERS ? WORD : 0));
}

static void take_registers(struct cursor *body, struct sample *sample)
{
	uint64_t abi = take_u64(body);
	uint64_t mask = abi ? sample->event->attr.sample_regs_user : 0;
	struct cursor registers = take_part(body, count_bits(mask), WORD);

	if (abi == PERF_SAMPLE_REGS_ABI_64)
		sample->registers = registers;
}

static void take_stack(struct cursor *body, struct sample *sample)
{
	struct cursor room = take_part(body, take_u64(body), 1);

	if (room.left)
		sample->stack = take_part(&room, take_u64(body), 1);
	body->overrun |= room.overrun;
}

static void take_raw(struct cursor *body, struct sample *sample)
{
	struct cursor raw = take_part(body, take_u32(body), 1);

	if (sample->event->attr.type == PERF_TYPE_TRACEPOINT ||
	    take_u32(&raw) != STACK_TOP_TAG)
		return;
	take_stack(&raw, sample);
	body->overrun |= raw.overrun;
}

static void take_fields(struct cursor *body, struct sample *sample)
{
	const struct perf_event_attr *attr = &sample->event->attr;
	uint64_t type = attr->sample_type;

	take_part(body, !!(type & PERF_SAMPLE_IDENTIFIER), WORD);
	if (type & PERF_SAMPLE_IP)
		sample->address = take_u64(body);
	if (type & PERF_SAMPLE_TID) {
		sample->pid = take_u32(body);
		sample->tid = take_u32(body);
	}
	if (type & PERF_SAMPLE_TIME)
		sample->time = take_u64(body);
	take_part(body,
		  count_bits(type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
				     PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)),
		  WORD);
	if (type & PERF_SAMPLE_PERIOD)
		sample->period = take_u64(body);
	if (type & PERF_SAMPLE_READ)
		skip_counts(body, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->chain = take_part(body, take_u64(body), WORD);
	if (type & PERF_SAMPLE_RAW)
		take_raw(body, sample);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(body, attr->branch_sample_type);
	if (type & PERF_SAMPLE_REGS_USER)
		take_registers(body, sample);
	if (type & PERF_SAMPLE_STACK_USER)
		take_stack(body, sample);
}

bool parse_sample(struct sample_file *file, const struct record *record,
		  struct sample *sample)
{
	int mode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct sampled_event *event = event_of_sample(file, record->body);
	struct cursor body = record->body;

	if (!event) {
		note_damage(file, record->offset,
			    "a sample is of none of the file's events");
		return false;
	}
	*sample = (struct sample){
		.event = event,
		.in_kernel = mode == PERF_RECORD_MISC_KERNEL,
		.in_guest = mode > PERF_RECORD_MISC_USER,
		.time = record->offset,
		.period = event->attr.freq ? 1 : event->attr.sample_period,
	};
	take_fields(&body, sample);
	if (body.overrun)
		note_damage(file, record->offset,
			    "a sample is shorter than its fields");
	return !body.overrun;
}
