// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>

#include "common/output.h"
#include "papi/listing.h"
#include "papi/utilities.h"

/* Scripts expect names and formulas bare, so quote only those that need it. */
static void print_name(const char *before, const char *name)
{
	fputs(before, stdout);
	if (strpbrk(name, ",\"") || strspn(name, " =+-@"))
		write_csv(stdout, name);
	else
		write_plain(stdout, name);
}

static void print_row(const PAPI_event_info_t *info)
{
	const char *texts[] = { info->short_descr, info->long_descr,
				info->note };

	print_name("", info->symbol);
	print_name(",", info->derived);
	print_name(",", info->postfix);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		putchar(',');
		write_csv(stdout, texts[i]);
	}
	for (unsigned int i = 0; i < info->count; i++)
		print_name(",", info->name[i]);
	putchar('\n');
}

static int run(int argc, char **argv)
{
	bool available_only = false;
	const char *cpu = NULL;
	PAPI_event_info_t info;
	int option, code;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_CPU)
			cpu = optarg;
		available_only |= option == 'a';
	}
	refuse_operands(argc, argv);
	start_library(cpu);
	puts("name,derived,postfix,short_descr,long_descr,note,[native,...]\n");
	for_each_event(code, PAPI_PRESET_MASK) {
		describe_event(code, &info);
		if (info.count || !available_only)
			print_row(&info);
	}
	explain_empty_list();
	return 0;
}

const struct command papi_decode = {
	.name = "papi_decode",
	.help = "Usage: papi_decode [OPTION]...\n"
		"Print the definitions of the presets as CSV.\n"
		"\n"
		"  -a           only those that this processor has\n"
		"  --cpu NAME   " CPU_HELP "\n"
		"Example:\n"
		"  papi_decode -a --cpu n1 > n1.csv\n",
	.short_options = "ha",
	.long_options = (const struct option[]){ CPU_OPTION, HELP_OPTION, {} },
	.run = run,
};
