// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/report/file.h"

#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#define BUFFER_SIZE ((size_t)256 * 1024)
#define MAX_RECORD UINT16_MAX
#define MAX_EVENTS 65536
#define PIPE_HEADER_SIZE 16

#define COMPRESSED \
	"%s is compressed; record without -z, or expand it with 'perf inject -i FILE -o NEW'"

static size_t read_at(const struct sample_file *file, void *bytes, size_t size,
		      uint64_t offset)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = pread(file->descriptor, (char *)bytes + done,
				    size - done, (off_t)(offset + done));

		if (got < 0)
			die("cannot read %s: %s", file->path, strerror(errno));
		if (!got)
			break;
		done += got;
	}
	return done;
}

static bool holds(const struct sample_file *file, struct file_section section)
{
	uint64_t size = file->status.st_size;

	return section.offset <= size && section.size <= size - section.offset;
}

struct cursor read_section(const struct sample_file *file,
			   struct file_section section)
{
	bool whole = holds(file, section);
	size_t size = whole ? section.size : 0;
	char *bytes = allocate(size, 1);

	return (struct cursor){
		bytes, read_at(file, bytes, size, section.offset * whole),
		!whole
	};
}

void note_damage(struct sample_file *file, uint64_t offset, const char *cause)
{
	struct file_section *data = &file->header.data;

	if (!file->salvage)
		die("%s is damaged at byte %" PRIu64
		    ": %s; --salvage reports what comes before",
		    file->path, offset, cause);
	if (!file->damaged)
		warn_user("%s is damaged at byte %" PRIu64
			  ": %s; the rest is left out",
			  file->path, offset, cause);
	file->damaged = true;
	data->size = MIN(data->size, offset - data->offset);
}

static void read_header(struct sample_file *file)
{
	struct file_header *header = &file->header;
	size_t size = read_at(file, header, sizeof(*header), 0);
	const char *path = file->path;

	if (!size)
		die("%s is empty; record again", path);
	if (header->magic == bswap_64(FILE_MAGIC))
		die("%s is from a machine of the other byte order; read it with perf report",
		    path);
	if (header->magic != FILE_MAGIC)
		die("%s is not a sample file: it does not begin with PERFILE2; give -i what pmuctr record or perf record wrote",
		    path);
	if (header->size == PIPE_HEADER_SIZE)
		die("%s was written to a pipe, in another format; give perf record a file with -o",
		    path);
	if (size < sizeof(*header))
		die("%s is cut short within its header; copy or record it again",
		    path);
	if (header->size < sizeof(*header))
		die("%s is damaged: its header has the wrong size", path);
	if (has_feature(file, FEATURE_COMPRESSED))
		die(COMPRESSED, path);
	if (has_feature(file, FEATURE_FOLDER))
		die("%s is a part of a folder of samples; record without --threads",
		    path);
}

/* Returns the size of its ids. */
static uint64_t read_event(struct sample_file *file, struct cursor entry,
			   struct sampled_event *event)
{
	size_t size = entry.left - sizeof(struct file_section);
	struct file_section section;
	struct cursor ids;
	const char *bytes;

	memcpy(&event->attr, take_part(&entry, 1, size).at,
	       MIN(size, sizeof(event->attr)));
	take_bytes(&entry, &section, sizeof(section));
	ids = read_section(file, section);
	bytes = ids.at;
	if (ids.overrun)
		die("%s is cut short or damaged: the ids of an event lie past its end",
		    file->path);
	while (ids.left) {
		uint64_t id = take_u64(&ids);

		if (!table_get(&file->event_of_id, NULL, id))
			table_put(&file->event_of_id, NULL, id, event);
	}
	free((void *)bytes);
	event->name = intern_format("event %td", event - file->events + 1);
	return section.size;
}

static void read_events(struct sample_file *file)
{
	uint64_t size = file->header.attr_size, id_bytes = 0;
	struct cursor list = read_section(file, file->header.attrs);
	const char *bytes = list.at;

	if (list.overrun)
		die("%s is cut short or damaged: its list of events lies past its end",
		    file->path);
	if (size < PERF_ATTR_SIZE_VER0 + sizeof(struct file_section) ||
	    !list.left || list.left % size || list.left / size > MAX_EVENTS)
		die("%s is damaged: its list of events has an impossible size",
		    file->path);
	file->event_count = list.left / size;
	file->events = allocate(file->event_count, sizeof(*file->events));
	for (size_t i = 0; i < file->event_count; i++) {
		id_bytes += read_event(file, take_part(&list, 1, size),
				       &file->events[i]);
		if (id_bytes > (uint64_t)file->status.st_size)
			die("%s is damaged: the ids of its events overlap",
			    file->path);
	}
	free((void *)bytes);
}

static void find_data(struct sample_file *file)
{
	struct file_section *data = &file->header.data;
	uint64_t end = file->status.st_size;

	if (data->offset > end)
		die("%s is cut short or damaged: its samples would begin past its end",
		    file->path);
	if (!data->size && end > data->offset) {
		data->size = end - data->offset;
		note_damage(file, end,
			    "the recorder was killed, or is still running");
	} else if (!holds(file, *data)) {
		note_damage(file, end, "it is cut short");
	}
}

void open_sample_file(struct sample_file *file)
{
	file->descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (file->descriptor < 0 || fstat(file->descriptor, &file->status))
		die("cannot open %s: %s%s", file->path, strerror(errno),
		    errno == ENOENT ?
			    "; run pmuctr record first, or name a file with -i" :
		    errno == EACCES ? "; only its owner may read a recording" :
				      "");
	if (!S_ISREG(file->status.st_mode))
		die("%s is not a regular file; samples cannot be read from a pipe, a device or a folder",
		    file->path);
	read_header(file);
	read_events(file);
	find_data(file);
	read_features(file);
}

/* Takes the next record of @window, and returns the bytes that it spans, or 0. */
static uint64_t take_record(struct sample_file *file, struct cursor window,
			    struct record *record)
{
	const struct file_section *data = &file->header.data;
	const struct perf_event_header *header = &record->header;
	uint64_t left = data->offset + data->size - record->offset, trace = 0;

	take_bytes(&window, &record->header, sizeof(*header));
	if (!window.overrun &&
	    (header->size < sizeof(*header) || !header->type)) {
		note_damage(file, record->offset,
			    "a record has no type, or an impossible size");
		return 0;
	}
	record->body = take_part(&window, 1, header->size - sizeof(*header));
	if (header->type == RECORD_COMPRESSED ||
	    header->type == RECORD_COMPRESSED2)
		die(COMPRESSED, file->path);
	/* A hardware trace follows its record, and is not in its size. */
	if (header->type == RECORD_AUXTRACE)
		trace = take_u64(&record->body);
	if (window.overrun || header->size > left ||
	    trace > left - header->size) {
		note_damage(file, record->offset,
			    "a record runs past the end of the data");
		return 0;
	}
	return header->size + trace;
}

void walk_records(struct sample_file *file,
		  void (*visit)(struct record *record, void *data), void *data)
{
	const struct file_section *section = &file->header.data;
	struct record record = { .offset = section->offset };
	char *buffer = allocate(BUFFER_SIZE, 1);
	struct cursor window = { .at = buffer };

	while (record.offset < section->offset + section->size) {
		uint64_t span;

		if (window.left < MAX_RECORD &&
		    record.offset + window.left <
			    section->offset + section->size)
			window = (struct cursor){
				.at = buffer,
				.left = read_at(file, buffer, BUFFER_SIZE,
						record.offset)
			};
		span = take_record(file, window, &record);
		if (!span)
			break;
		visit(&record, data);
		take_part(&window, 1, MIN(span, window.left));
		record.offset += span;
	}
	free(buffer);
}
