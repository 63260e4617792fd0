// SPDX-License-Identifier: BSD-3-Clause
/*
 * Records for what was there before the recording, made from /proc. Their time
 * is 0, so that whatever the module has told meanwhile comes after them.
 */
#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>

#include "common/events.h"
#include "pmuctr/record/writer.h"
#include "pmuctr/samples/modules.h"

/* @record is the first @size bytes; @text and an empty trailer follow. */
static void append_record(struct output *output, void *record, size_t size,
			  const char *text)
{
	struct perf_event_header *header = record;

	header->size = size + text_size(text) + sizeof(struct record_trailer);
	append(output, record, size);
	append_text(output, text);
	append(output, NULL, sizeof(struct record_trailer));
}

/* @line is "START-END MODES OFFSET MAJOR:MINOR INODE PATH". */
static void describe_mapping(struct writer *writer, int pid, char *line)
{
	struct mmap_record record = {
		.header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 0 },
		.pid = pid,
		.tid = pid,
	};
	const char *modes, *path;

	record.start = strtoull(line, &line, 16);
	record.length = strtoull(line + 1, &line, 16) - record.start;
	modes = line + 1;
	if (modes[2] != 'x')
		return;
	record.protection = PROT_EXEC | (modes[0] == 'r' ? PROT_READ : 0) |
			    (modes[1] == 'w' ? PROT_WRITE : 0);
	record.flags = modes[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
	record.offset = strtoull(modes + 4, &line, 16);
	record.major = strtoul(line, &line, 16);
	record.minor = strtoul(line + 1, &line, 16);
	record.inode = strtoull(line, &line, 10);
	line[strcspn(line, "\n")] = '\0';
	path = line + strspn(line, " ");
	if (!*path)
		path = ANONYMOUS_NAME;
	/* A record has 16 bits for its size, and /proc no limit on a path. */
	if (strlen(path) >= PATH_MAX)
		path = "//toolong";
	append_record(&writer->output, &record, sizeof(record), path);
	complete_mapping(writer, record.header.size);
}

/* Returns whether it shows any: a leader that has ended shows none. */
static bool describe_mappings(struct writer *writer, int pid, int tid)
{
	char *path = format_text("/proc/%d/task/%d/maps", pid, tid),
	     *line = NULL;
	FILE *maps = fopen(path, "re");
	bool any = false;
	size_t size = 0;

	free(path);
	if (!maps)
		return false;
	for (; getline(&line, &size, maps) > 0; any = true)
		describe_mapping(writer, pid, line);
	free(line);
	fclose(maps);
	return any;
}

static void describe_process(struct writer *writer, int pid)
{
	struct numbers threads = list_threads(&(struct numbers){ &pid, 1 });
	bool mapped = false;

	for (int i = 0; i < threads.count; i++) {
		struct {
			struct perf_event_header header;
			int32_t pid, tid;
		} record = { { .type = PERF_RECORD_COMM },
			     pid,
			     threads.items[i] };
		char name[TASK_NAME_SIZE];

		pc_sysfs_line(name, sizeof(name), "/proc/%d/task/%d/comm", pid,
			      record.tid);
		append_record(&writer->output, &record, sizeof(record), name);
		mapped = mapped || describe_mappings(writer, pid, record.tid);
	}
	free(threads.items);
	flush_records(&writer->output);
}

static void describe_all_processes(struct writer *writer)
{
	DIR *folder = opendir("/proc");
	const struct dirent *entry;

	if (!folder || !pc_proc_is_ours())
		die("-a and -C need the /proc of this PID namespace; " PC_PROC_CURE);
	while ((entry = readdir(folder)))
		if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
			describe_process(writer,
					 (int)strtol(entry->d_name, NULL, 10));
	closedir(folder);
}

static void describe_kernel_code(struct writer *writer, const char *name,
				 uint64_t start, uint64_t size, uint64_t anchor)
{
	struct mmap_record record = {
		.header = { PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, 0 },
		.pid = KERNEL_PID,
		.start = start,
		.length = size,
		.offset = anchor,
	};

	append_record(&writer->output, &record,
		      offsetof(struct mmap_record, major), name);
}

static bool sees_kernel(const struct writer *writer)
{
	return (writer->choice->modes & PMUCTR_EVENT_KERNEL) &&
	       (pc_driver_flags() & PMUCTR_INFO_CPU);
}

void find_kernel_code(struct writer *writer)
{
	FILE *symbols = sees_kernel(writer) ? fopen("/proc/kallsyms", "re") :
					      NULL;
	char line[1024];

	if (!symbols)
		return;
	while (!writer->kernel_end && fgets(line, sizeof(line), symbols)) {
		if (strstr(line, " _stext\n"))
			writer->kernel_start = strtoull(line, NULL, 16);
		else if (strstr(line, " _etext\n"))
			writer->kernel_end = strtoull(line, NULL, 16);
	}
	fclose(symbols);
}

static void describe_kernel(struct writer *writer)
{
	uint64_t start = writer->kernel_start, end = writer->kernel_end;

	if (!start || end <= start) {
		warn_user(
			"/proc/kallsyms shows no addresses, so the kernel's functions will have no names; use sudo, with the sysctl kernel.kptr_restrict below 2");
		return;
	}
	describe_kernel_code(writer, KERNEL_NAME "_stext", start, end - start,
			     start);
	list_kernel_binary(writer, KERNEL_NAME, NULL);
	for (const struct kernel_module *module = kernel_modules();
	     module->name; module++) {
		char *name = format_text("[%s]", module->name);

		describe_kernel_code(writer, name, module->start, module->size,
				     0);
		list_kernel_binary(writer, name, module->name);
		free(name);
	}
}

void describe_running(struct writer *writer)
{
	const struct record_request *request = writer->request;
	struct numbers pids = {};

	if (sees_kernel(writer))
		describe_kernel(writer);
	if (request->cpus.count)
		describe_all_processes(writer);
	for (int i = 0; i < request->tids.count; i++)
		add_number(&pids, (int)pc_sysfs_field("Tgid", "/proc/%d/status",
						      request->tids.items[i]));
	for (int i = 0; i < pids.count; i++)
		describe_process(writer, pids.items[i]);
	for (int i = 0; i < request->pids.count; i++)
		describe_process(writer, request->pids.items[i]);
	free(pids.items);
	flush_records(&writer->output);
}
