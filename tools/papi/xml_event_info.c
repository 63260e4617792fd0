// SPDX-License-Identifier: BSD-3-Clause
#include "common/output.h"
#include "papi/listing.h"
#include "papi/utilities.h"

static void print_attribute(const char *name, const char *text)
{
	printf(" %s=\"", name);
	write_xml(stdout, text);
	putchar('"');
}

static void print_string(const char *element, const char *text)
{
	printf("  <%s", element);
	print_attribute("string", text);
	puts("/>");
}

static void print_number(const char *element, int value)
{
	printf("  <%s value=\"%d\"/>\n", element, value);
}

static void print_machine(const PAPI_hw_info_t *hw)
{
	print_number("modelCode", hw->model);
	printf("  <cpuRevision value=\"%f\"/>\n", hw->revision);
	printf("  <cpuID>\n"
	       "    <family value=\"%d\"/>\n"
	       "    <model value=\"%d\"/>\n"
	       "    <stepping value=\"%d\"/>\n"
	       "  </cpuID>\n",
	       hw->cpuid_family, hw->cpuid_model, hw->cpuid_stepping);
	print_number("cpuMaxMegahertz", hw->cpu_max_mhz);
	print_number("cpuMinMegahertz", hw->cpu_min_mhz);
	print_number("threads", hw->threads);
	print_number("cores", hw->cores);
	print_number("sockets", hw->sockets);
	print_number("nodes", hw->nnodes);
	print_number("cpuPerNode", hw->ncpu);
	print_number("totalCPUs", hw->totalcpus);
}

static void print_hardware(const PAPI_hw_info_t *hw)
{
	puts("<hardware>");
	print_string("vendor", hw->vendor_string);
	print_number("vendorCode", hw->vendor);
	print_string("model", hw->model_string);
	if (!describing_other_cpu())
		print_machine(hw);
	puts("</hardware>");
}

static void print_modifiers(const struct selection *selection,
			    const PAPI_event_info_t *event)
{
	struct qualifier each;

	for_each_qualifier(each.code, (int)event->event_code) {
		if (selection->count && !can_add(selection, each.code))
			continue;
		describe_qualifier(event, &each);
		printf("        <modifier");
		print_attribute("name", each.info.symbol);
		print_attribute("desc", each.info.long_descr);
		puts("> </modifier>");
	}
}

static void print_event(const struct selection *selection, int code, int index)
{
	PAPI_event_info_t info;

	describe_event(code, &info);
	printf("    <event index=\"%d\"", index);
	print_attribute("name", info.symbol);
	print_attribute("desc", info.long_descr);
	puts(">");
	if (IS_NATIVE(code))
		print_modifiers(selection, &info);
	puts("    </event>");
}

static void print_events(const struct selection *selection, int family,
			 int component)
{
	int code, index = 0;

	if (family == PAPI_NATIVE_MASK) {
		for_each_native(code, component)
			if (!selection->count ||
			    can_add_native(selection, code))
				print_event(selection, code, index++);
	} else if (component == PC_CPU_COMPONENT) {
		for_each_event(code, family)
			if (can_add(selection, code))
				print_event(selection, code,
					    code & PAPI_PRESET_AND_MASK);
	}
}

static void print_component(const struct selection *selection, int index,
			    bool natives, bool presets)
{
	const int families[] = { natives ? PAPI_NATIVE_MASK : 0,
				 presets ? PAPI_PRESET_MASK : 0 };
	bool is_cpu = index == 0;

	printf("<component index=\"%d\" type=\"%s\"", index,
	       is_cpu ? "CPU" : "Unknown");
	print_attribute("id", PAPI_get_component_info(index)->name);
	puts(">");
	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		if (!families[i])
			continue;
		printf("  <eventset type=\"%s\">\n", i ? "PRESET" : "NATIVE");
		print_events(selection, families[i], index);
		puts("  </eventset>");
	}
	puts("</component>");
}

static void refuse(const char *name, int error)
{
	bool unknown = error == UNKNOWN_NAME;

	fputs(unknown ? "Error: unknown event: " : "Error: event ", stderr);
	write_plain(stderr, name);
	fputs(unknown ? "\n" : " cannot be counted with others\n", stderr);
}

static int run(int argc, char **argv)
{
	bool presets = false, natives = false;
	struct selection selection;
	const char *cpu = NULL;
	int option, only = -1;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_CPU)
			cpu = optarg;
		if (option == 'c')
			only = parse_number("-c", optarg, 0,
					    PAPI_num_components() - 1);
		presets |= option == 'p';
		natives |= option == 'n';
	}
	start_library(cpu);
	selection = select_events(argv + optind, argc - optind, refuse);

	puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<eventinfo>");
	print_hardware(listed_hardware());
	for (int i = 0; i < PAPI_num_components(); i++)
		if (only < 0 || i == only)
			print_component(&selection, i, natives || !presets,
					presets || !natives);
	puts("</eventinfo>");
	explain_empty_list();
	free(selection.codes);
	return 0;
}

const struct command papi_xml_event_info = {
	.name = "papi_xml_event_info",
	.help = "Usage: papi_xml_event_info [OPTION]... [EVENT]...\n"
		"List the events as XML: all, or those that fit beside the given ones.\n"
		"\n"
		"  -p           only the presets\n"
		"  -n           only the native events\n"
		"  -c INDEX     only that component\n"
		"  --cpu NAME   " CPU_HELP "\n"
		"Example:\n"
		"  papi_xml_event_info -p --cpu spr PAPI_TOT_CYC\n",
	.short_options = "hc:np",
	.long_options = (const struct option[]){ CPU_OPTION, HELP_OPTION, {} },
	.run = run,
};
