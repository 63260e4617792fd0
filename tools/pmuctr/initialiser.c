// SPDX-License-Identifier: BSD-3-Clause
/* Events as C, for a kernel that knows none by name. */
#include "pmuctr/initialiser.h"

#include <inttypes.h>

#include "common/events.h"
#include "common/output.h"

static void print_flags(unsigned int flags)
{
	static const char *const names[] = { "USER", "KERNEL", "PAIR", "CLOCK",
					     "SECOND" };
	const char *lead = ", .flags = ";

	for (size_t bit = 0; bit < ARRAY_SIZE(names); bit++) {
		if (!(flags >> bit & 1))
			continue;
		printf("%sPMUCTR_EVENT_%s", lead, names[bit]);
		lead = " | ";
	}
}

static void print_term(const struct pc_term *term)
{
	static const char *const vendors[] = { [PMUCTR_VENDOR_INTEL] = "INTEL",
					       [PMUCTR_VENDOR_AMD] = "AMD",
					       [PMUCTR_VENDOR_ARM] = "ARM",
					       [PMUCTR_VENDOR_RISCV] =
						       "RISCV" };
	const struct pmuctr_info *pmu = pc_current_pmu();

	printf("{ .vendor = PMUCTR_VENDOR_%s, .code = %#" PRIx64
	       ", .counters = %#" PRIx64,
	       vendors[pmu->vendor], term->code, term->counters);
	if (term->select)
		printf(", .select = %#" PRIx32, term->select);
	if (term->kinds != (1U << pmu->kind_count) - 1)
		printf(", .kinds = %#x", term->kinds);
	print_flags(term->flags);
	puts(" },");
}

/* A user's event may have any name, and must not end the comment. */
static void print_commented(const char *text)
{
	write_unquoted(stdout, text, "*\\");
}

static void print_event(const char *name, const struct pc_event *event)
{
	for (int i = 0; i < event->term_count; i++) {
		fputs("/* ", stdout);
		print_commented(name);
		if (!event->plain)
			printf(" adds %" PRId32 " times", event->weights[i]);
		fputs(event->plain ? ": " : " ", stdout);
		print_commented(pc_term_text(event, i)->name);
		puts(" */");
		print_term(&event->terms[i]);
	}
}

void print_initialisers(char **names, int count)
{
	for (int i = 0; i < count; i++)
		if (!is_sum_of_counters(resolve_event(require_event(names[i]))))
			die("%s is no sum of the processor's counters, and the kernel reads only those; 'pmuctr explain' shows what it is made of",
			    names[i]);
	for (int i = 0; i < count; i++)
		print_event(names[i], resolve_event(require_event(names[i])));
}
