// SPDX-License-Identifier: BSD-3-Clause
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "common/output.h"
#include "papi/listing.h"
#include "papi/utilities.h"

#define TEXT_WIDTH 66

enum {
	OPTION_NO_QUALIFIERS = OPTION_CPU + 1,
	OPTION_NO_GROUPS,
	OPTION_ITANIUM
};

struct settings {
	const char *include;
	const char *exclude;
	bool check;
	bool no_qualifiers;
	bool itanium_only; /* asks for abilities that no event here has */
};

static void print_name(int indent, const char *name, bool counts)
{
	const char *mark = counts ? "" : "<NA>";

	printf("| %*s%-*s%4s|\n", indent, "", LISTING_WIDTH - 7 - indent, name,
	       mark);
}

static void print_text(const char *text)
{
	while (*text) {
		int length = wrap_length(text, TEXT_WIDTH);

		printf("|%12s%-*.*s|\n", "", TEXT_WIDTH, length, text);
		text += length + strspn(text + length, " ");
	}
}

static bool counts_somehow(int code)
{
	int qualifier;

	if (event_counts(code))
		return true;
	for_each_qualifier(qualifier, code)
		if (event_counts(qualifier))
			return true;
	return false;
}

static void print_box(const struct settings *settings, int code,
		      const PAPI_event_info_t *info)
{
	struct qualifier each;

	print_name(0, info->symbol, !settings->check || counts_somehow(code));
	print_text(info->long_descr);
	if (*info->units)
		printf("|     Units: %-*s|\n", TEXT_WIDTH, info->units);
	if (settings->no_qualifiers)
		return;
	for_each_qualifier(each.code, code) {
		describe_qualifier(info, &each);
		/* A modifier with a value says nothing about the event. */
		print_name(4, each.name,
			   !settings->check || strchr(each.name, '=') ||
				   event_counts(each.code));
		print_text(each.description);
	}
	print_rule('-', LISTING_WIDTH);
}

static void print_component(int index)
{
	print_rule('=', LISTING_WIDTH - 1);
	printf(" Native Events in Component: %s\n",
	       PAPI_get_component_info(index)->name);
	print_rule('=', LISTING_WIDTH - 1);
}

/* Returns how many it printed. */
static int print_boxes(const struct settings *settings, int component)
{
	PAPI_event_info_t info;
	int code, total = 0;

	for_each_native(code, component) {
		describe_event(code, &info);
		if (settings->include &&
		    !strcasestr(info.symbol, settings->include))
			continue;
		if (settings->exclude &&
		    strcasestr(info.symbol, settings->exclude))
			continue;
		print_box(settings, code, &info);
		total++;
	}
	return total;
}

static void list(const struct settings *settings)
{
	int total = 0;

	for (int i = 0; i < PAPI_num_components(); i++) {
		/* As in PAPI; papi_component_avail says why. */
		if (i && PAPI_get_component_info(i)->disabled)
			continue;
		print_component(i);
		total += settings->itanium_only ? 0 : print_boxes(settings, i);
	}
	printf("\nTotal events reported: %d\n", total);
	explain_empty_list();
}

static void print_one(const char *name)
{
	PAPI_event_info_t info;
	struct qualifier each;

	describe_named_event(name, "", &info);
	printf("Event name:     %s\nDescription:    ", info.symbol);
	write_plain(stdout, info.long_descr);
	putchar('\n');
	if (!IS_NATIVE(info.event_code) || names_a_mask(name))
		return;
	puts("\nQualifiers:         Name -- Description");
	for_each_qualifier(each.code, (int)info.event_code) {
		describe_qualifier(&info, &each);
		printf("      Info:   %10s -- %s\n", each.name,
		       each.description);
	}
}

/* getopt_long() takes PAPI's -sde for -s with a value. */
static char *take_library(int argc, char **argv)
{
	const char *path;

	if (strcmp(optarg, "de") != 0 || optind == argc)
		die_of_usage("give -sde and then a shared library");
	path = argv[optind++];
	/* Without a slash, dlopen() would not look in the current folder. */
	return format_text("%s%s",
			   strchr(path, '/') || access(path, F_OK) ? "" : "./",
			   path);
}

static void register_events_of(const char *path)
{
	static papi_sde_fptr_struct_t table;
	__typeof__(papi_sde_hook_list_events) *hook;
	void *library;

	if (pc_sde_fill_table(&table) != PAPI_OK)
		die("%s", pmuctr_last_error());
	library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
	if (!library)
		die("cannot load %s; give the path of a shared library",
		    dlerror());
	hook = dlsym(library, "papi_sde_hook_list_events");
	if (hook)
		hook(&table);
	else if (!PAPI_get_component_info(PC_SDE_COMPONENT)->num_native_events)
		die("%s has no papi_sde_hook_list_events(), and registers no event as it loads",
		    path);
}

static int run(int argc, char **argv)
{
	const char *cpu = NULL, *name = NULL, *library = NULL;
	struct settings settings = {};
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_CPU)
			cpu = optarg;
		if (option == 'e')
			name = optarg;
		if (option == 'i')
			settings.include = optarg;
		if (option == 'x')
			settings.exclude = optarg;
		if (option == 's')
			library = take_library(argc, argv);
		settings.itanium_only |= option == OPTION_ITANIUM;
		settings.check |= option == 'c';
		settings.no_qualifiers |= option == OPTION_NO_QUALIFIERS;
	}
	refuse_operands(argc, argv);
	start_library(cpu);
	if (library)
		register_events_of(library);
	print_heading("Available native events and hardware information.");
	if (name)
		print_one(name);
	else
		list(&settings);
	return 0;
}

static const struct option options[] = {
	{ "check", no_argument, NULL, 'c' },
	{ "noqual", no_argument, NULL, OPTION_NO_QUALIFIERS },
	{ "nogroups", no_argument, NULL, OPTION_NO_GROUPS },
	{ "darr", no_argument, NULL, OPTION_ITANIUM },
	{ "dear", no_argument, NULL, OPTION_ITANIUM },
	{ "iarr", no_argument, NULL, OPTION_ITANIUM },
	{ "iear", no_argument, NULL, OPTION_ITANIUM },
	{ "opcm", no_argument, NULL, OPTION_ITANIUM },
	CPU_OPTION,
	HELP_OPTION,
	{}
};

const struct command papi_native_avail = {
	.name = "papi_native_avail",
	.help = "Usage: papi_native_avail [OPTION]...\n"
		"List the native events, with their masks and modifiers.\n"
		"\n"
		"  -c, --check   mark with <NA> what fails a trial count\n"
		"  -e EVENT      describe one event\n"
		"  -i TEXT       only names that contain TEXT, in either case\n"
		"  -x TEXT       no names that contain TEXT\n"
		"  -sde FILE     also the software-defined events of that shared library\n"
		"  --noqual      leave out the masks and modifiers\n"
		"  --nogroups    accepted, but no processor here groups its events\n"
		"  --darr, --dear, --iarr, --iear, --opcm\n"
		"                only events with these abilities of the Itanium: none\n"
		"  --cpu NAME    " CPU_HELP "\n"
		"Example:\n"
		"  papi_native_avail --cpu skx -i tlb --noqual\n",
	.short_options = "hce:i:s:x:",
	.long_options = options,
	.run = run,
};
