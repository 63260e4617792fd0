// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/system.h"

#include <dirent.h>
#include <glob.h>
#include <limits.h>
#include <linux/pmuctr.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/output.h"
#include "api/commands.h"

/* The largest that a kernel can be configured for. */
#define MAX_CPU 8191

#define ATTACH_TRIES 10

bool has_number(const struct numbers *numbers, int number)
{
	for (int i = 0; i < numbers->count; i++)
		if (numbers->items[i] == number)
			return true;
	return false;
}

void add_number(struct numbers *numbers, int number)
{
	if (has_number(numbers, number))
		return;
	numbers->items =
		resize(numbers->items, numbers->count + 1, sizeof(int));
	numbers->items[numbers->count++] = number;
}

void parse_cpus(const char *option, const char *text, struct numbers *cpus)
{
	char *copy = format_text("%s", text), *rest = copy, *range;

	while ((range = strsep(&rest, ","))) {
		int first =
			parse_number(option, strsep(&range, "-"), 0, MAX_CPU);
		int last = range ? parse_number(option, range, first, MAX_CPU) :
				   first;

		for (int cpu = first; cpu <= last; cpu++)
			add_number(cpus, cpu);
	}
	free(copy);
}

void parse_pids(const char *option, const char *text, struct numbers *pids)
{
	char *copy = format_text("%s", text), *rest = copy, *item;
	bool found = false;

	/* pidof separates them by spaces, and pgrep by newlines. */
	while ((item = strsep(&rest, ", \n"))) {
		if (*item || (!rest && !found)) {
			add_number(pids,
				   parse_number(option, item, 1, INT_MAX));
			found = true;
		}
	}
	free(copy);
}

struct numbers online_cpus(void)
{
	struct numbers cpus = {};
	char line[4096];

	pc_sysfs_line(line, sizeof(line), PC_SYS_CPU "/online");
	if (!*line)
		die("cannot read " PC_SYS_CPU "/online; is /sys mounted?");
	parse_cpus(PC_SYS_CPU "/online", line, &cpus);
	return cpus;
}

static int by_value(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* Unlike add_number(), this takes no longer for a longer list. */
static void append_threads(int pid, struct numbers *threads, int *room)
{
	char *path = format_text("/proc/%d/task", pid);
	DIR *folder = opendir(path);
	const struct dirent *entry;

	free(path);
	if (!folder)
		return;
	while ((entry = readdir(folder))) {
		if (entry->d_name[0] == '.')
			continue;
		if (threads->count == *room) {
			*room = 2 * *room + 1;
			threads->items =
				resize(threads->items, *room, sizeof(int));
		}
		threads->items[threads->count++] =
			(int)strtol(entry->d_name, NULL, 10);
	}
	closedir(folder);
}

struct numbers list_threads(const struct numbers *pids)
{
	struct numbers threads = {};
	int room = 0, kept = 1;

	for (int i = 0; i < pids->count; i++)
		append_threads(pids->items[i], &threads, &room);
	if (!threads.count)
		return threads;
	qsort(threads.items, threads.count, sizeof(int), by_value);
	/* A folder that changes while it is read may give a name twice. */
	for (int i = 1; i < threads.count; i++)
		if (threads.items[i] != threads.items[kept - 1])
			threads.items[kept++] = threads.items[i];
	threads.count = kept;
	return threads;
}

/* Both must be in rising order. */
static bool has_all(const struct numbers *all, const struct numbers *some)
{
	int found = 0;

	for (int i = 0; i < all->count && found < some->count; i++)
		found += all->items[i] == some->items[found];
	return found == some->count;
}

/*
 * A thread that appears meanwhile is counted only if its creator already was,
 * and we cannot tell. Attaching to it might count it twice, so begin again.
 */
void attach_to_threads(const struct numbers *pids,
		       bool (*attach)(void *data,
				      const struct numbers *threads),
		       void *data)
{
	for (int tries = 0; tries < ATTACH_TRIES; tries++) {
		struct numbers before = list_threads(pids), after;
		bool inherits = attach(data, &before), whole;

		after = list_threads(pids);
		whole = !inherits || has_all(&before, &after);
		free(before.items);
		free(after.items);
		if (whole)
			return;
	}
	warn_user(
		"threads keep starting; those of the last moment may go uncounted");
}

void list_holders(const char *file, struct numbers *holders)
{
	glob_t links;

	if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links))
		return;
	for (size_t i = 0; i < links.gl_pathc; i++) {
		const char *link = links.gl_pathv[i];
		int pid = (int)strtol(link + strlen("/proc/"), NULL, 10);
		char target[64] = "";

		if (readlink(link, target, sizeof(target) - 1) > 0 &&
		    !strcmp(target, file) && pid != getpid())
			add_number(holders, pid);
	}
	globfree(&links);
}

/* Only a task that has memory, and still has it, has this line. */
static bool has_memory(int tid)
{
	return pc_sysfs_field("VmSize", "/proc/%d/status", tid) >= 0;
}

/* They are kthreadd, which has no parent, and its children. None is a zombie. */
static bool is_kernel_thread(int tid)
{
	const int kthreadd = 2;

	return !has_memory(tid) && !has_memory(kthreadd) &&
	       !pc_sysfs_field("PPid", "/proc/%d/status", kthreadd) &&
	       (tid == kthreadd ||
		pc_sysfs_field("PPid", "/proc/%d/status", tid) == kthreadd);
}

static int count_kernel_threads(const struct numbers *ids)
{
	int count = 0;

	for (int i = 0; i < ids->count; i++)
		count += is_kernel_thread(ids->items[i]);
	return count;
}

bool only_kernel_threads(const struct numbers *pids, const struct numbers *tids)
{
	int count = count_kernel_threads(pids) + count_kernel_threads(tids);

	return count && count == pids->count + tids->count;
}

unsigned int choose_modes(unsigned int asked, const struct numbers *pids,
			  const struct numbers *tids)
{
	if (!asked && only_kernel_threads(pids, tids))
		return PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL;
	if (!(asked & PMUCTR_EVENT_KERNEL) &&
	    (count_kernel_threads(pids) || count_kernel_threads(tids)))
		warn_user(
			"a kernel thread is among the targets, and has no user mode to count; add -k");
	return asked ?: PMUCTR_EVENT_USER;
}

bool task_has_ended(int tid)
{
	return !has_memory(tid) && !is_kernel_thread(tid);
}

double seconds_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void print_task(int tid)
{
	char name[TASK_NAME_SIZE + 1];

	pc_sysfs_line(name, sizeof(name), "/proc/%d/comm", tid);
	printf("%d (", tid);
	write_plain(stdout, *name ? name : "ended");
	putchar(')');
}

/* As in the names of region reports: the rank, or else the process id. */
static long rank(void)
{
	static const char *const variables[] = {
		"OMPI_COMM_WORLD_RANK", "ALPS_APP_PE", "PMI_RANK", "PMIX_RANK",
		"SLURM_PROCID",
	};

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *text = getenv(variables[i]) ?: "";

		if (*text && !text[strspn(text, "0123456789")])
			return strtol(text, NULL, 10);
	}
	return getpid();
}

char *expand_file_name(const char *pattern)
{
	char *path;
	size_t size;
	FILE *out = open_memstream(&path, &size);

	if (!out)
		die("out of memory");
	for (const char *at = pattern; *at; at++) {
		if (*at != '%' || !at[1] || !strchr("rp%", at[1]))
			fputc(*at, out);
		else if (*++at == '%')
			fputc('%', out);
		else
			fprintf(out, "%ld", *at == 'r' ? rank() : getpid());
	}
	close_output(out, "to memory");
	return path;
}
