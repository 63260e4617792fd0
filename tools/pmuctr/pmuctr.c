// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>

#include "pmuctr/subcommands.h"

static const struct command *const subcommands[] = {
	&pmuctr_stat, &pmuctr_record,  &pmuctr_report, &pmuctr_diff,
	&pmuctr_list, &pmuctr_explain, &pmuctr_regs,   &pmuctr_doctor,
};

static const struct command *find_subcommand(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		if (!strcmp(name, subcommands[i]->name + strlen("pmuctr ")))
			return subcommands[i];
	die("there is no command '%s'; choose stat, record, report, diff, list, explain, regs or doctor",
	    name);
}

static int run(int argc, char **argv)
{
	if (next_option(argc, argv) == 'V') {
		puts("pmuctr " PMUCTR_VERSION_STRING);
		return 0;
	}
	if (optind == argc)
		die_of_usage("name a command");
	if (!strcmp(argv[optind], "help")) {
		const char *topic = argv[optind + 1];
		char *words[] = { NULL, "--help", NULL };

		return run_command(topic ? find_subcommand(topic) : &pmuctr, 2,
				   words);
	}
	return run_command(find_subcommand(argv[optind]), argc - optind,
			   argv + optind);
}

const struct command pmuctr = {
	.name = "pmuctr",
	.help = "Usage: pmuctr COMMAND [ARGUMENT]...\n"
		"Count hardware events, and look into the PMU that counts them.\n"
		"\n"
		"  stat      count a command, a running process or the whole machine\n"
		"  record    take samples of where the events happen\n"
		"  report    show those by function or line, or as a flame graph\n"
		"  diff      compare two of stat's reports, or two region reports\n"
		"  list      list the events, metric groups or processors\n"
		"  explain   follow an event down to the bits of its register\n"
		"  regs      show each CPU's live PMU registers, and whose they are\n"
		"  doctor    find out why counting does not work, and the cure\n"
		"\n"
		"  -h, --help      show this; each command has its own\n"
		"  -V, --version   show the version\n"
		"\n"
		"Examples:\n"
		"  pmuctr stat -- gzip -k big.txt\n"
		"  pmuctr stat -g cache -r 5 -- ./matmul\n"
		"  pmuctr record -g -- ./matmul && pmuctr report\n"
		"  pmuctr explain --cpu zen2 PAPI_L1_DCM\n",
	.short_options = "+hV",
	.long_options =
		(const struct option[]){ { "version", no_argument, NULL, 'V' },
					 HELP_OPTION,
					 {} },
	.run = run,
};
