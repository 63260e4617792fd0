// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/report/history.h"

#include <sys/param.h>

#include "pmuctr/report/binary.h"
#include "pmuctr/report/sample.h"

struct timeline {
	struct moment {
		uint64_t time;
		const void *value;
	} * moments;
	size_t count;
};

/* A mapping, a new name, or else a fork. */
struct change {
	uint64_t time;
	uint64_t offset;
	uint32_t pid, tid;
	uint32_t parent_pid, parent_tid;
	const struct mapping *mapping;
	const char *name;
	bool new_space; /* it is an exec, or the fork of a process */
};

struct reading {
	struct sample_file *file;
	struct history *history;
	struct change *changes;
	size_t count;
	uint64_t lost_samples;
};

static const void *value_at(const struct table *timelines, uint32_t id,
			    uint64_t time)
{
	const struct timeline *line = table_get(timelines, NULL, id);
	const struct moment *moment =
		line ? FLOOR(line->moments, line->count, time) : NULL;

	return moment ? moment->value : NULL;
}

static void set_value(struct table *timelines, uint32_t id, uint64_t time,
		      const void *value)
{
	struct timeline *line = table_get(timelines, NULL, id) ?:
					table_put(timelines, NULL, id,
						  allocate(1, sizeof(*line)));

	*APPEND(line->moments, line->count) = (struct moment){ time, value };
}

const struct space *space_at(const struct history *history, uint32_t pid,
			     uint64_t time)
{
	return value_at(&history->spaces, pid, time);
}

const char *name_at(const struct history *history, uint32_t tid, uint64_t time)
{
	const char *name = value_at(&history->names, tid, time);

	if (!name)
		return intern_text(tid ? "[unknown]" : "swapper");
	return *name ? name : intern_text("[unnamed]");
}

/* Returns whether it maps code of the host's. */
static bool take_mapping(const struct sample_file *file, struct record *record,
			 struct change *change)
{
	int misc = record->header.misc;
	int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	bool in_kernel = mode == PERF_RECORD_MISC_KERNEL;
	size_t size = record->header.type == PERF_RECORD_MMAP2 ?
			      sizeof(struct mmap_record) :
			      offsetof(struct mmap_record, major);
	struct mmap_record fields = {};
	struct build_id id = {};
	struct mapping *mapping;
	const char *path;

	take_bytes(&record->body, (char *)&fields + sizeof(fields.header),
		   size - sizeof(fields.header));
	path = take_text(&record->body, record->body.left);
	if (!fields.length || fields.start == UINT64_MAX ||
	    (misc & PERF_RECORD_MISC_MMAP_DATA) || mode > PERF_RECORD_MISC_USER)
		return false;
	if (misc & MISC_MMAP_BUILD_ID) {
		id.size = MIN(fields.id_size, MAX_BUILD_ID);
		memcpy(id.bytes, fields.id_bytes, id.size);
	}
	mapping = allocate(1, sizeof(*mapping));
	*mapping = (struct mapping){
		.start = fields.start,
		.end = fields.start +
		       MIN(fields.length, UINT64_MAX - fields.start),
		.offset = fields.offset,
		.binary = find_binary(file, path, id, in_kernel),
	};
	/* The kernel's code goes by its distance from a symbol or a module's start. */
	if (in_kernel)
		mapping->offset = mapping->binary->anchor ?
					  fields.start - fields.offset :
					  0;
	mapping->binary->start = fields.start;
	change->pid = in_kernel ? KERNEL_PID : fields.pid;
	change->mapping = mapping;
	return true;
}

static void take_name(struct record *record, struct change *change)
{
	change->pid = take_u32(&record->body);
	change->tid = take_u32(&record->body);
	change->name = intern_text(take_text(&record->body, record->body.left));
	change->new_space = record->header.misc & PERF_RECORD_MISC_COMM_EXEC;
}

static void take_fork(struct record *record, struct change *change)
{
	change->pid = take_u32(&record->body);
	change->parent_pid = take_u32(&record->body);
	change->tid = take_u32(&record->body);
	change->parent_tid = take_u32(&record->body);
	/* The flag marks a task that was running already. */
	change->new_space = change->pid != change->parent_pid &&
			    !(record->header.misc & PERF_RECORD_MISC_FORK_EXEC);
}

static void take_update(const struct sample_file *file, struct cursor *body)
{
	uint64_t what = take_u64(body);
	struct sampled_event *event =
		table_get(&file->event_of_id, NULL, take_u64(body));

	if (event && what == UPDATE_OF_NAME)
		event->name = intern_text(take_text(body, body->left));
}

/* Returns whether it has filled @change. */
static bool take_fields(struct reading *reading, struct record *record,
			struct change *change)
{
	switch (record->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return take_mapping(reading->file, record, change);
	case PERF_RECORD_COMM:
		take_name(record, change);
		return true;
	case PERF_RECORD_FORK:
		take_fork(record, change);
		return true;
	case PERF_RECORD_LOST:
		take_u64(&record->body);
		reading->history->lost += take_u64(&record->body);
		return false;
	case PERF_RECORD_LOST_SAMPLES:
		reading->lost_samples += take_u64(&record->body);
		return false;
	case PERF_RECORD_THROTTLE:
		reading->history->throttles++;
		return false;
	case RECORD_EVENT_UPDATE:
		take_update(reading->file, &record->body);
		return false;
	default:
		return false;
	}
}

static void visit(struct record *record, void *data)
{
	struct reading *reading = data;
	struct change change;
	bool changes;

	if (record->header.type == PERF_RECORD_SAMPLE)
		return;
	change = (struct change){ .time = time_of_record(reading->file, record),
				  .offset = record->offset };
	changes = take_fields(reading, record, &change);
	if (record->body.overrun)
		note_damage(reading->file, record->offset,
			    "a record is shorter than its fields");
	else if (changes)
		*APPEND(reading->changes, reading->count) = change;
}

static void apply(struct history *history, const struct change *change)
{
	uint64_t time = change->time;

	if (change->mapping) {
		set_value(&history->spaces, change->pid, time,
			  add_mapping(space_at(history, change->pid, time),
				      change->mapping));
		return;
	}
	set_value(&history->names, change->tid, time,
		  change->name ?:
			  value_at(&history->names, change->parent_tid, time));
	if (change->new_space)
		set_value(&history->spaces, change->pid, time,
			  change->name ?
				  NULL :
				  space_at(history, change->parent_pid, time));
}

static int by_time(const void *first, const void *second)
{
	const struct change *a = first, *b = second;

	return COMPARE(a->time, b->time) ?: COMPARE(a->offset, b->offset);
}

void read_history(struct sample_file *file, struct history *history)
{
	struct reading reading = { .file = file, .history = history };

	walk_records(file, visit, &reading);
	SORT(reading.changes, reading.count, by_time);
	for (size_t i = 0; i < reading.count; i++)
		apply(history, &reading.changes[i]);
	free(reading.changes);
	/* Since Linux 6.0, perf tells of each loss in both ways. */
	history->lost = MAX(history->lost, reading.lost_samples);
}
