// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>

#include "common/events.h"
#include "common/output.h"
#include "pmuctr/subcommands.h"

static void print_event(int code)
{
	PAPI_event_info_t info;

	describe_event(code, &info);
	if (!IS_NATIVE(code) && !info.count)
		return;
	printf("%-24s ", info.symbol);
	write_plain(stdout, info.long_descr);
	putchar('\n');
}

static void list_events(void)
{
	int code;

	for_each_event(code, PAPI_PRESET_MASK)
		print_event(code);
	for_each_event(code, PAPI_UE_MASK)
		print_event(code);
	for (int i = 0; i < PC_COMPONENTS; i++)
		for_each_native(code, i)
			print_event(code);
}

static void list_group(const char *name)
{
	struct pc_metric_group *group;
	struct pc_metric *metrics;
	char *heading;

	if (pc_metric_group_open(name, &group) ||
	    pc_metrics_expand(group, NULL, &metrics))
		die("%s", pmuctr_last_error());
	heading = format_text("%-9s %s", group->name, group->description);
	write_plain(stdout, heading);
	putchar('\n');
	for (const struct pc_metric *m = metrics; m; m = m->next) {
		printf("    %s = %s\n", m->name, m->formula);
		if (group->from_file && pc_current_pmu() &&
		    pc_metric_lacks(m, NULL))
			print_wrapped("        ", pmuctr_last_error());
	}
	free(heading);
	pc_metrics_free(metrics);
	pc_metric_group_close(group);
}

static void list_cpus(void)
{
	for (unsigned int i = 0; pc_cpu_at(i); i++)
		printf("%-8s %s\n", pc_cpu_at(i)->name, pc_cpu_at(i)->title);
}

static int run(int argc, char **argv)
{
	const char *cpu = NULL, *what;

	while (next_option(argc, argv) == OPTION_CPU)
		cpu = optarg;
	what = optind < argc ? argv[optind++] : "events";
	refuse_operands(argc, argv);

	if (!strcmp(what, "events")) {
		start_describing_library(cpu);
		list_events();
	} else if (!strcmp(what, "groups")) {
		start_library(cpu);
		for (const struct pc_built_in_group *group = pc_built_in_groups;
		     group->name; group++)
			list_group(group->name);
	} else if (pc_metric_group_is_file(what)) {
		start_library(cpu);
		list_group(what);
	} else if (!strcmp(what, "cpus")) {
		start_library(NULL);
		list_cpus();
	} else {
		die_of_usage(
			"cannot list '%s', only events, groups, cpus or a file of metrics, as in ./mine.txt",
			what);
	}
	return 0;
}

const struct command pmuctr_list = {
	.name = "pmuctr list",
	.help = "Usage: pmuctr list [--cpu NAME] [events|groups|cpus|FILE]\n"
		"List the names that 'stat -e', 'stat -g' and --cpu take, one a line.\n"
		"FILE is a metric group of your own, such as ./mine.txt; it is checked too.\n"
		"papi_native_avail shows the masks and modifiers of native events.\n"
		"\n"
		"  --cpu NAME   " CPU_HELP "\n"
		"Examples:\n"
		"  pmuctr list | grep -i tlb\n"
		"  pmuctr list groups\n",
	.long_options = (const struct option[]){ CPU_OPTION, HELP_OPTION, {} },
	.run = run,
};
