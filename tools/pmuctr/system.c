// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/system.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/output.h"
#include "api/commands.h"

/* The largest that a kernel can be configured for. */
#define MAX_CPU 8191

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

void list_tasks(int pid, struct numbers *tasks)
{
	char *pattern = format_text("/proc/%d/task/*", pid);
	glob_t paths;

	if (!glob(pattern, 0, NULL, &paths)) {
		for (size_t i = 0; i < paths.gl_pathc; i++)
			add_number(tasks,
				   (int)strtol(basename(paths.gl_pathv[i]),
					       NULL, 10));
		globfree(&paths);
	}
	free(pattern);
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

bool task_has_ended(int tid)
{
	/* Only a task that still has its memory has this line. */
	return pc_sysfs_field("VmSize", "/proc/%d/status", tid) < 0;
}

void print_task(int tid)
{
	char name[TASK_NAME_SIZE + 1];

	pc_sysfs_line(name, sizeof(name), "/proc/%d/comm", tid);
	printf("%d (", tid);
	write_plain(stdout, *name ? name : "ended");
	putchar(')');
}
