// SPDX-License-Identifier: BSD-3-Clause
#include "common/output.h"
#include "papi/listing.h"
#include "papi/utilities.h"

#define INDENT "                                "

static PAPI_component_info_t describe_component(int index)
{
	PAPI_component_info_t component = *PAPI_get_component_info(index);

	if (!index && describing_other_cpu()) {
		component.disabled = 0;
		component.num_cntrs = described_counters();
		pc_events_describe_component(&component);
	}
	return component;
}

static void print_name(const PAPI_component_info_t *component)
{
	printf("Name:   %-23s %s\n", component->name, component->description);
}

static void print_compiled(const PAPI_component_info_t *component, bool detail)
{
	print_name(component);
	if (component->disabled)
		printf("   \\-> Disabled: %s\n", component->disabled_reason);
	if (!detail)
		return;
	printf(INDENT "Version:\t\t\t%s\n", component->version);
	printf(INDENT "Number of native events:\t%d\n",
	       component->num_native_events);
	printf(INDENT "Number of preset events:\t%d\n\n",
	       component->num_preset_events);
}

static void print_active(const PAPI_component_info_t *component, bool detail)
{
	print_name(component);
	printf(INDENT "Native: %d, Preset: %d, Counters: %d\n",
	       component->num_native_events, component->num_preset_events,
	       component->num_cntrs);
	for (int i = 0; i < PAPI_PMU_MAX && component->pmu_names[i]; i++)
		printf("%s%s", i ? ", " : INDENT "PMUs supported: ",
		       component->pmu_names[i]);
	puts(component->pmu_names[0] ? "\n" : "");
	if (!detail)
		return;
	printf(INDENT "Version:\t\t\t%s\n", component->version);
	printf(INDENT "Fast counter read:\t\t%d\n\n",
	       component->fast_counter_read);
}

static int run(int argc, char **argv)
{
	PAPI_component_info_t component;
	const char *cpu = NULL;
	bool detail = false;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_CPU)
			cpu = optarg;
		detail |= option == 'd';
	}
	refuse_operands(argc, argv);
	start_library(cpu);
	print_heading("Available components and hardware information.");

	puts("Compiled-in components:");
	for (int i = 0; i < PAPI_num_components(); i++) {
		component = describe_component(i);
		print_compiled(&component, detail);
	}
	puts("\nActive components:");
	for (int i = 0; i < PAPI_num_components(); i++) {
		component = describe_component(i);
		if (!component.disabled)
			print_active(&component, detail);
	}
	putchar('\n');
	print_rule('-', LISTING_WIDTH);
	return 0;
}

const struct command papi_component_avail = {
	.name = "papi_component_avail",
	.help = "Usage: papi_component_avail [OPTION]...\n"
		"List the library's components, and say why any is disabled.\n"
		"\n"
		"  -d           with their versions and numbers of events\n"
		"  --cpu NAME   " CPU_HELP,
	.short_options = "hd",
	.long_options = (const struct option[]){ CPU_OPTION, HELP_OPTION, {} },
	.run = run,
};
