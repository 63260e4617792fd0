// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>

#include "common/events.h"
#include "common/output.h"
#include "pmuctr/metrics.h"
#include "pmuctr/subcommands.h"

static void list_family(int family)
{
	PAPI_event_info_t info;
	int code;

	for_each_event(code, family) {
		describe_event(code, &info);
		if (family != PAPI_NATIVE_MASK && !info.count)
			continue;
		printf("%-24s ", info.symbol);
		write_plain(stdout, info.long_descr);
		putchar('\n');
	}
}

static void list_groups(void)
{
	for (const struct group *group = groups; group->name; group++) {
		printf("%-8s %s\n", group->name, group->description);
		for (const struct metric *m = metrics; m->name; m++)
			if (m->group == group)
				printf("    %s = %s\n", m->name, m->formula);
	}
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
		list_family(PAPI_PRESET_MASK);
		list_family(PAPI_UE_MASK);
		list_family(PAPI_NATIVE_MASK);
	} else if (!strcmp(what, "groups")) {
		list_groups();
	} else if (!strcmp(what, "cpus")) {
		start_library(NULL);
		list_cpus();
	} else {
		die_of_usage("cannot list '%s', only events, groups or cpus",
			     what);
	}
	return 0;
}

const struct command pmuctr_list = {
	.name = "pmuctr list",
	.help = "Usage: pmuctr list [--cpu NAME] [events|groups|cpus]\n"
		"List the names that 'stat -e', 'stat -g' and --cpu take, one a line.\n"
		"papi_native_avail shows the masks and modifiers of native events.\n"
		"\n"
		"  --cpu NAME   " CPU_HELP "\n"
		"Examples:\n"
		"  pmuctr list | grep -i tlb\n"
		"  pmuctr list groups\n",
	.long_options = (const struct option[]){ CPU_OPTION, HELP_OPTION, {} },
	.run = run,
};
