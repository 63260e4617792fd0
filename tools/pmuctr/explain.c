// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>

#include "common/events.h"
#include "common/output.h"
#include "pmuctr/initialiser.h"
#include "pmuctr/layout.h"
#include "pmuctr/subcommands.h"

#define INDENT "      "
#define OPTION_INITIALISER (OPTION_CPU + 1)

static void print_fact(const char *label, const char *text)
{
	char padded[32];

	snprintf(padded, sizeof(padded), "  %-11s", label);
	if (*text)
		print_wrapped(padded, text);
}

/* Draws the register of the first of @counters, if there is one. */
static void draw_register(const struct pc_term *term, uint64_t counters)
{
	enum pmuctr_vendor vendor = pc_current_pmu()->vendor;
	struct pmuctr_event event = { .code = pc_term_code(term),
				      .flags = term->flags };
	struct selector selector;

	if (!counters)
		return;
	event.counter = __builtin_ctzll(counters);
	if (!(event.flags & PC_MODES))
		event.flags |= PMUCTR_EVENT_USER;
	selector = family_of(vendor)->encode(
		&pc_current_pmu()->kinds[__builtin_ctz(term->kinds)], &event);

	printf("\n  On %s", event.counter < PMUCTR_FIXED ? "counter " : "");
	print_counters(vendor, counters);
	if (!selector.layout) {
		puts(", which counts it in every mode and has no select register");
		return;
	}
	printf(": %s = %#" PRIx64 "\n\n", selector.name, selector.value);
	draw_fields(INDENT, selector.layout, selector.value);
}

static void draw_second(const struct pc_term *term)
{
	struct selector selector = encode_second(
		pc_second_number(term->kinds, term->select), term->code);

	printf("\n  And %s = %#" PRIx64 "%s\n\n", selector.name, selector.value,
	       term->seconds & (term->seconds - 1) ?
		       ", or its twin with the event's other code" :
		       "");
	draw_fields(INDENT, selector.layout, selector.value);
}

static void explain_term(const struct pc_event *event, int index)
{
	const struct pc_term_text *text = pc_term_text(event, index);
	const struct pmuctr_info *pmu = pc_current_pmu();
	const struct pc_term *term = &event->terms[index];

	printf("\nNative event %d of %d: %s\n", index + 1, event->term_count,
	       text->name);
	print_fact("Counts", text->description);
	print_fact("Note", text->note);
	print_fact("Source", text->source);
	for (unsigned int kind = 0; kind < pmu->kind_count; kind++)
		if (pmu->kind_count > 1 && term->kinds >> kind & 1)
			print_fact("Core", pc_kind_name(kind));
	if (term->flags & PMUCTR_EVENT_PAIR)
		print_fact(
			"Pair",
			"It can rise by more than 15 a cycle, so it takes an even counter, and the next counts the Merge event (0xfff) to widen it.");
	draw_register(term, term->counters & GENERAL_COUNTERS);
	draw_register(term, term->counters & ~GENERAL_COUNTERS);
	if (pc_term_second(term))
		draw_second(term);
}

static void explain(int code)
{
	const struct pc_event *event = resolve_event(code);
	const struct pc_cpu *cpu = pc_current_cpu();
	char formula[4096];
	PAPI_event_info_t info;

	describe_event(code, &info);
	puts(info.symbol);
	print_fact("Means", info.long_descr);
	if (event->component) {
		print_fact("Component",
			   PAPI_get_component_info(event->component)->name);
		print_fact("Unit", info.units);
		print_fact("Note", info.note);
		return;
	}
	print_fact("Processor", cpu ? cpu->title : "");
	print_fact("Note", info.note);
	pc_event_formula(event, formula, sizeof(formula));
	print_fact("Formula", formula);
	if (!event->term_count)
		print_fact(
			"Register",
			"None: the module takes it from the kernel's accounts.");
	for (int i = 0; i < event->term_count; i++)
		explain_term(event, i);
}

static int run(int argc, char **argv)
{
	const char *cpu = NULL;
	bool as_c = false;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_CPU)
			cpu = optarg;
		as_c |= option == OPTION_INITIALISER;
	}
	if (optind == argc)
		die_of_usage("name an event, such as PAPI_TOT_INS");
	start_describing_library(cpu);
	for (int i = optind; i < argc; i++)
		require_event(argv[i]);
	if (as_c) {
		print_initialisers(argv + optind, argc - optind);
		return 0;
	}
	for (int i = optind; i < argc; i++) {
		if (i > optind)
			putchar('\n');
		explain(require_event(argv[i]));
	}
	return 0;
}

const struct command pmuctr_explain = {
	.name = "pmuctr explain",
	.help = "Usage: pmuctr explain [--cpu NAME] [--initialiser] EVENT...\n"
		"Follow an event from its formula to its native events, and draw the register\n"
		"that selects each of those, bit field by bit field.\n"
		"\n"
		"  --cpu NAME      " CPU_HELP
		"  --initialiser   print the events as C, for <linux/pmuctr_kernel.h>\n"
		"\n"
		"Examples:\n"
		"  pmuctr explain PAPI_BR_MSP\n"
		"  pmuctr explain --cpu skx PAPI_DP_OPS\n"
		"  pmuctr explain --cpu n1 instructions:k\n",
	.long_options = (const struct option[]){ CPU_OPTION,
						 { "initialiser", no_argument,
						   NULL, OPTION_INITIALISER },
						 { "initializer", no_argument,
						   NULL, OPTION_INITIALISER },
						 HELP_OPTION,
						 {} },
	.run = run,
};
