// SPDX-License-Identifier: BSD-3-Clause
/*
 * Each mapping gets its build id at once, not at the end: a build that is being
 * recorded may run several programs of one name, and we may be killed.
 */
#include <inttypes.h>
#include <search.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "common/cli.h"
#include "pmuctr/record/writer.h"
#include "pmuctr/samples/build_id.h"

static uint64_t nanoseconds(struct timespec time)
{
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static uint64_t time_on(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return nanoseconds(time);
}

static int by_identity(const void *first, const void *second)
{
	const struct known_binary *a = first, *b = second;

	return strcmp(a->path, b->path) ?:
		       memcmp(&a->device, &b->device, 3 * sizeof(uint64_t));
}

static struct known_binary *remember(struct writer *writer,
				     struct known_binary key)
{
	struct known_binary *binary = allocate(1, sizeof(*binary));

	*binary = key;
	binary->path = format_text("%s", key.path);
	binary->next = writer->listed;
	writer->listed = binary;
	if (!tsearch(binary, &writer->binaries, by_identity))
		die("out of memory");
	return binary;
}

void list_kernel_binary(struct writer *writer, const char *path,
			const char *module)
{
	remember(writer,
		 (struct known_binary){ .path = path,
					.in_kernel = true,
					.id = build_id_of_kernel(module) });
}

/*
 * The mapped file itself if we may have it, or else what has its name: for the
 * task, which may be in a container, or for us.
 */
static int open_mapped(const struct mmap_record *record, const char *path,
		       struct stat *status)
{
	char *names[] = {
		format_text("/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
			    record->pid, record->start,
			    record->start + record->length),
		format_text("/proc/%d/root%s", record->pid, path),
	};
	int descriptor = open_binary(names[0], status);

	/* The task may have mapped another file there since. */
	if (descriptor >= 0 && status->st_ino != record->inode) {
		close(descriptor);
		descriptor = -1;
	}
	if (descriptor < 0)
		descriptor = open_binary(names[1], status);
	free(names[0]);
	free(names[1]);
	return descriptor < 0 ? open_binary(path, status) : descriptor;
}

/* Whether the file was written between @time, which is monotonic, and now. */
static bool is_newer(const struct stat *status, uint64_t time)
{
	uint64_t elapsed = time_on(CLOCK_MONOTONIC) - time;

	return time &&
	       time_on(CLOCK_REALTIME) - nanoseconds(status->st_mtim) < elapsed;
}

static void read_binary(int descriptor, struct known_binary *binary)
{
	Elf64_Phdr segment;

	binary->id = build_id_of_file(descriptor);
	for (size_t i = 0; read_segment(descriptor, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W))
			continue;
		binary->segments = resize(binary->segments,
					  binary->segment_count + 1,
					  sizeof(segment));
		binary->segments[binary->segment_count++] = segment;
	}
}

/* What @record maps, as it was at @time; all zeroes if that is not known. */
static struct known_binary
identify(struct writer *writer, const struct mmap_record *record, uint64_t time)
{
	const char *path = (const char *)(record + 1);
	struct stat status = {};
	int descriptor = !strcmp(path, VDSO_NAME) ? open_vdso() :
			 record->inode ? open_mapped(record, path, &status) :
					 -1;
	struct known_binary key = { .path = path,
				    .device = status.st_dev,
				    .inode = status.st_ino,
				    .modified = nanoseconds(status.st_mtim) };
	struct known_binary **known;

	if (descriptor < 0)
		return (struct known_binary){};
	known = tfind(&key, &writer->binaries, by_identity);
	if (is_newer(&status, time)) {
		/* An id that no file has keeps a report from trusting the new one. */
		memset(key.id.bytes, 0xff, MAX_BUILD_ID);
		key.id.size = MAX_BUILD_ID;
	} else if (known) {
		key = **known;
	} else {
		read_binary(descriptor, &key);
		remember(writer, key);
	}
	close(descriptor);
	return key;
}

/*
 * perf's unwinder reads a binary's tables through the mappings of its constants,
 * which the module does not record. They lie at a known distance from @code.
 */
static void append_constants(struct output *output,
			     const struct known_binary *binary,
			     const struct mmap_record *code)
{
	const Elf64_Phdr *end = binary->segments + binary->segment_count, *at;
	uint64_t page = getpagesize(), bias;

	for (at = binary->segments; at < end; at++)
		if ((at->p_flags & PF_X) && at->p_offset - code->offset < page)
			break;
	if (at == end)
		return;
	bias = code->start + (at->p_offset - code->offset) - at->p_vaddr;
	for (at = binary->segments; at < end; at++) {
		uint64_t before = at->p_offset % page;
		struct mmap_record *constants;

		if (at->p_flags & PF_X)
			continue;
		constants = append(output, code, code->header.size);
		constants->header.misc |= PERF_RECORD_MISC_MMAP_DATA;
		constants->protection = PROT_READ;
		constants->start = bias + at->p_vaddr - before;
		constants->offset = at->p_offset - before;
		constants->length = roundup(before + at->p_filesz, page);
	}
}

void complete_mapping(struct writer *writer, size_t size)
{
	struct output *output = &writer->output;
	char *end = output->bytes + output->used;
	struct mmap_record *record = (void *)(end - size);
	const struct record_trailer *trailer = (void *)(end - sizeof(*trailer));
	struct known_binary binary = identify(writer, record, trailer->time);

	if (binary.id.size) {
		record->header.misc |= MISC_MMAP_BUILD_ID;
		record->id_size = binary.id.size;
		memset(record->reserved, 0, sizeof(record->reserved));
		memcpy(record->id_bytes, binary.id.bytes, MAX_BUILD_ID);
	}
	if (writer->request->call_graph == BY_UNWINDING && binary.segments) {
		/* Appending may move the buffer. */
		struct mmap_record *code =
			memcpy(allocate(size, 1), record, size);

		append_constants(output, &binary, code);
		free(code);
	}
}
