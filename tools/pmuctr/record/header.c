// SPDX-License-Identifier: BSD-3-Clause
/* The parts of the file around the records. */
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/record/writer.h"

/* Every perf since Linux 4.1 takes this size, whatever our headers are. */
#define ATTR_SIZE PERF_ATTR_SIZE_VER5

static void append_u32(struct output *output, uint32_t value)
{
	append(output, &value, sizeof(value));
}

static void append_u64(struct output *output, uint64_t value)
{
	append(output, &value, sizeof(value));
}

static void append_string(struct output *output, const char *text)
{
	append_u32(output, text_size(text));
	append_text(output, text);
}

static void append_attr(struct writer *writer, const struct chosen_event *event)
{
	const struct pmuctr_event *term = &writer->choice->terms[event->first];
	const struct pmuctr_recording *recording = writer->recording;
	const struct record_request *request = writer->request;
	struct perf_event_attr attr = {
		.type = is_clock(term) ? PERF_TYPE_SOFTWARE : PERF_TYPE_RAW,
		.size = ATTR_SIZE,
		.config = is_clock(term) ? PERF_COUNT_SW_TASK_CLOCK :
					   term->code,
		.sample_period = request->period ?: request->frequency,
		.freq = !request->period,
		.sample_type = recording->sample_type,
		.inherit = !request->no_inherit,
		.exclude_user = !(term->flags & PMUCTR_EVENT_USER),
		.exclude_kernel = !(term->flags & PMUCTR_EVENT_KERNEL),
		.exclude_hv = true,
		.mmap = true,
		.mmap2 = true,
		.comm = true,
		.comm_exec = true,
		.task = true,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = CLOCK_MONOTONIC,
		.exclude_callchain_user = request->call_graph == BY_UNWINDING,
		.sample_max_stack = recording->chain_depth,
		.sample_regs_user = recording->registers,
		.sample_stack_user = recording->stack_size,
	};

	if (request->call_graph == BY_FRAME_POINTERS)
		attr.sample_type ^= PERF_SAMPLE_STACK_USER | PERF_SAMPLE_RAW;
	append(&writer->output, &attr, ATTR_SIZE);
}

/* An event's name is among the records too, for a file that gets no ending. */
static void append_name(struct output *output, const struct chosen_event *event)
{
	struct perf_event_header header = {
		.type = RECORD_EVENT_UPDATE,
		.size = sizeof(header) + 2 * sizeof(uint64_t) +
			text_size(event->name),
	};

	append(output, &header, sizeof(header));
	append_u64(output, UPDATE_OF_NAME);
	append_u64(output, event->first + 1);
	append_text(output, event->name);
}

void write_beginning(struct writer *writer)
{
	const struct choice_of_events *choice = writer->choice;
	struct output *output = &writer->output;
	struct file_header *header = &output->header;

	*header = (struct file_header){
		.magic = FILE_MAGIC,
		.size = sizeof(*header),
		.attr_size = ATTR_SIZE + sizeof(struct file_section),
	};
	append(output, NULL, sizeof(*header));
	for (int i = 0; i < choice->term_count; i++)
		append_u64(output, i + 1);
	header->attrs = (struct file_section){
		output_position(output), choice->event_count * header->attr_size
	};
	for (int i = 0; i < choice->event_count; i++) {
		const struct chosen_event *event = &choice->events[i];

		append_attr(writer, event);
		append_u64(output,
			   sizeof(*header) + event->first * sizeof(uint64_t));
		append_u64(output, event->term_count * sizeof(uint64_t));
	}
	header->data.offset = output_position(output);
	flush_other(output);
	for (int i = 0; i < choice->event_count; i++)
		append_name(output, &choice->events[i]);
	flush_records(output);
}

static void append_build_ids(struct writer *writer)
{
	for (const struct known_binary *binary = writer->listed; binary;
	     binary = binary->next) {
		struct build_id_entry entry = {
			.header.misc = MISC_BUILD_ID_SIZE |
				       (binary->in_kernel ?
						PERF_RECORD_MISC_KERNEL :
						PERF_RECORD_MISC_USER),
			.header.size = sizeof(entry) + text_size(binary->path),
			.pid = KERNEL_PID, /* the host, to perf, not a guest */
			.id = binary->id,
		};

		if (!binary->id.size)
			continue;
		append(&writer->output, &entry, sizeof(entry));
		append_text(&writer->output, binary->path);
	}
}

static void append_command_line(struct writer *writer)
{
	char **arguments = writer->request->arguments;
	uint32_t count = 0;

	while (arguments[count])
		count++;
	append_u32(&writer->output, count);
	for (uint32_t i = 0; i < count; i++)
		append_string(&writer->output, arguments[i]);
}

static void append_event_names(struct writer *writer)
{
	const struct choice_of_events *choice = writer->choice;
	struct output *output = &writer->output;

	append_u32(output, choice->event_count);
	append_u32(output, ATTR_SIZE);
	for (int i = 0; i < choice->event_count; i++) {
		const struct chosen_event *event = &choice->events[i];

		append_attr(writer, event);
		append_u32(output, event->term_count);
		append_string(output, event->name);
		for (int term = 0; term < event->term_count; term++)
			append_u64(output, event->first + term + 1);
	}
}

static void append_feature(struct writer *writer, enum feature feature)
{
	struct output *output = &writer->output;
	struct utsname machine;

	uname(&machine);
	switch (feature) {
	case FEATURE_BUILD_ID:
		return append_build_ids(writer);
	case FEATURE_HOSTNAME:
		return append_string(output, machine.nodename);
	case FEATURE_OS_RELEASE:
		return append_string(output, machine.release);
	case FEATURE_VERSION:
		return append_string(output, "pmuctr " PMUCTR_VERSION_STRING
					     ", format 1");
	case FEATURE_ARCH:
		return append_string(output, machine.machine);
	case FEATURE_CPU_COUNT:
		append_u32(output, sysconf(_SC_NPROCESSORS_CONF));
		return append_u32(output, sysconf(_SC_NPROCESSORS_ONLN));
	case FEATURE_CPU_NAME:
		return append_string(output, pc_current_cpu()->title);
	case FEATURE_COMMAND_LINE:
		return append_command_line(writer);
	case FEATURE_HOLES:
		append_u64(output, writer->holes.causes);
		return append_u64(output, writer->holes.waited);
	default:
		return append_event_names(writer);
	}
}

void write_ending(struct writer *writer)
{
	static const enum feature features[] = {
		FEATURE_BUILD_ID, FEATURE_HOSTNAME,	FEATURE_OS_RELEASE,
		FEATURE_VERSION,  FEATURE_ARCH,		FEATURE_CPU_COUNT,
		FEATURE_CPU_NAME, FEATURE_COMMAND_LINE, FEATURE_EVENT_NAMES,
		FEATURE_HOLES,
	};
	struct output *output = &writer->output;
	struct file_section sections[ARRAY_SIZE(features)];

	flush_records(output);
	append(output, NULL, sizeof(sections));
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		sections[i].offset = output_position(output);
		append_feature(writer, features[i]);
		sections[i].size = output_position(output) - sections[i].offset;
		output->header.features[features[i] / 64] |=
			1ULL << features[i] % 64;
	}
	memcpy(output->bytes, sections, sizeof(sections));
	flush_other(output);
	finish_output(output);
}
