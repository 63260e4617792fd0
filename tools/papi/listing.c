// SPDX-License-Identifier: BSD-3-Clause
#include "papi/listing.h"

#include <string.h>
#include <sys/utsname.h>

#include "common/output.h"

#define LABEL "%-25s: "

const char *papi_version_text(void)
{
	static char text[16];

	snprintf(text, sizeof(text), "%d.%d.%d.%d",
		 PAPI_VERSION_MAJOR(PAPI_VERSION),
		 PAPI_VERSION_MINOR(PAPI_VERSION),
		 PAPI_VERSION_REVISION(PAPI_VERSION),
		 PAPI_VERSION_INCREMENT(PAPI_VERSION));
	return text;
}

const PAPI_hw_info_t *listed_hardware(void)
{
	static const struct {
		int code;
		const char *name;
	} vendors[] = {
		[PMUCTR_VENDOR_INTEL] = { PAPI_VENDOR_INTEL, "GenuineIntel" },
		[PMUCTR_VENDOR_AMD] = { PAPI_VENDOR_AMD, "AuthenticAMD" },
		[PMUCTR_VENDOR_ARM] = { PAPI_VENDOR_ARM_ARM, "ARM_ARM" },
		[PMUCTR_VENDOR_RISCV] = { PAPI_VENDOR_UNKNOWN, "RISC-V" },
	};
	static PAPI_hw_info_t other;
	const struct pc_cpu *cpu = pc_current_cpu();

	if (!describing_other_cpu())
		return PAPI_get_hardware_info();
	other.vendor = vendors[cpu->vendor].code;
	snprintf(other.vendor_string, sizeof(other.vendor_string), "%s",
		 vendors[cpu->vendor].name);
	snprintf(other.model_string, sizeof(other.model_string), "%s",
		 cpu->title);
	return &other;
}

static void print_identity(const PAPI_hw_info_t *hw)
{
	printf(LABEL "%s (%d, 0x%x)\n", "Vendor string and code",
	       hw->vendor_string, hw->vendor, hw->vendor);
	printf(LABEL "%s (%d, 0x%x)\n", "Model string and code",
	       hw->model_string, hw->model, hw->model);
}

static void print_this_machine(const PAPI_hw_info_t *hw)
{
	struct utsname system;

	if (!uname(&system))
		printf(LABEL "%s %s\n", "Operating system", system.sysname,
		       system.release);
	print_identity(hw);
	printf(LABEL "%f\n", "CPU revision", hw->revision);
	printf(LABEL "Family/Model/Stepping %d/%d/%d, 0x%02x/0x%02x/0x%02x\n",
	       "CPUID", hw->cpuid_family, hw->cpuid_model, hw->cpuid_stepping,
	       hw->cpuid_family, hw->cpuid_model, hw->cpuid_stepping);
	printf(LABEL "%d\n", "CPU Max MHz", hw->cpu_max_mhz);
	printf(LABEL "%d\n", "CPU Min MHz", hw->cpu_min_mhz);
	printf(LABEL "%d\n", "Total cores", hw->totalcpus);
	printf(LABEL "%d\n", "SMT threads per core", hw->threads);
	printf(LABEL "%d\n", "Cores per socket", hw->cores);
	printf(LABEL "%d\n", "Sockets", hw->sockets);
	printf(LABEL "%d\n", "Cores per NUMA region", hw->ncpu);
	printf(LABEL "%d\n", "NUMA regions", hw->nnodes);
	printf(LABEL "%s\n", "Running in a VM", hw->virtualized ? "yes" : "no");
	if (hw->virtualized)
		printf(LABEL "%s\n", "VM Vendor", hw->virtual_vendor_string);
	printf(LABEL "%d\n", "Number Hardware Counters", PAPI_num_hwctrs());
	printf(LABEL "%d\n", "Max Multiplex Counters",
	       PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL));
	printf(LABEL "%s\n", "Fast counter read (rdpmc)",
	       PAPI_get_component_info(0)->fast_counter_read ? "yes" : "no");
}

void print_heading(const char *title)
{
	puts(title);
	print_rule('-', LISTING_WIDTH);
	printf(LABEL "%s\n", "PAPI version", papi_version_text());
	if (describing_other_cpu()) {
		print_identity(listed_hardware());
		printf(LABEL "%d\n", "Number Hardware Counters",
		       described_counters());
	} else {
		print_this_machine(listed_hardware());
	}
	print_rule('-', LISTING_WIDTH);
	putchar('\n');
}

int described_counters(void)
{
	const struct pmuctr_info *pmu = pc_current_pmu();
	uint64_t on_all_kinds = GENERAL_COUNTERS;

	if (!describing_other_cpu())
		return PAPI_num_hwctrs();
	for (unsigned int i = 0; i < pmu->kind_count; i++)
		on_all_kinds &= pmu->kinds[i].counters;
	return __builtin_popcountll(on_all_kinds);
}

void explain_empty_list(void)
{
	if (counting_problem())
		warn_user(
			"%s (--cpu NAME lists a processor's events all the same)",
			counting_problem());
}

void describe_named_event(const char *name, const char *indent,
			  PAPI_event_info_t *info)
{
	int code;

	if (PAPI_event_name_to_code(name, &code) != PAPI_OK) {
		fputs("Sorry, an event by the name '", stdout);
		write_plain(stdout, name);
		printf("' could not be found.\n%sIs it typed correctly?\n\n",
		       indent);
		die("%s", pmuctr_last_error());
	}
	describe_event(code, info);
}

bool names_a_mask(const char *name)
{
	const char *pmu_end;

	while ((pmu_end = strstr(name, "::")))
		name = pmu_end + strspn(pmu_end, ":");
	return strpbrk(name, ":.");
}

bool event_counts(int code)
{
	bool counts = events_fit(&code, 1);
	int set;

	if (!counts || describing_other_cpu())
		return counts;
	set = create_set_of(resolve_event(code)->component);
	counts = PAPI_add_event(set, code) == PAPI_OK &&
		 PAPI_start(set) == PAPI_OK && PAPI_stop(set, NULL) == PAPI_OK;
	destroy_set(set);
	return counts;
}

bool is_derived(const PAPI_event_info_t *info)
{
	return info->count && strcmp(info->derived, "NOT_DERIVED");
}

void print_preset_titles(bool with_availability)
{
	printf("    Name        Code    %sDeriv Description (Note)\n",
	       with_availability ? "Avail " : "");
}

void print_preset_row(const PAPI_event_info_t *info, bool with_availability)
{
	printf("%-12s %#x  ", info->symbol, info->event_code);
	if (with_availability)
		printf("%-6s", info->count ? "Yes" : "No");
	printf("%-4s ", is_derived(info) ? "Yes" : "No");
	write_plain(stdout, info->long_descr);
	if (*info->note) {
		fputs(" (", stdout);
		write_plain(stdout, info->note);
		putchar(')');
	}
	putchar('\n');
}

void describe_qualifier(const PAPI_event_info_t *event,
			struct qualifier *qualifier)
{
	static const char marker[] = "masks:";
	PAPI_event_info_t *info = &qualifier->info;
	size_t length = strlen(event->symbol);
	const char *own;

	describe_event(qualifier->code, info);
	qualifier->name = info->symbol;
	if (!strncmp(info->symbol, event->symbol, length))
		qualifier->name += length;
	own = strstr(info->long_descr, marker);
	qualifier->description = own ? own + strlen(marker) : info->long_descr;
}

/* Returns what PAPI_add_event() would, and leaves the cause of a failure. */
static int try_adding(const struct selection *selection, int code,
		      const char **cause)
{
	const struct pc_event *event;
	int error = pc_event_resolve(code, &event);

	*cause = pmuctr_last_error();
	if (error || can_add(selection, code))
		return error;
	*cause =
		"that event is named twice, or those before it leave it no counter";
	return PAPI_ECNFLCT;
}

struct selection select_events(char **names, int count,
			       void (*refuse)(const char *name, int error))
{
	/* The spare element is for can_add(). */
	struct selection selection = { allocate(count + 1, sizeof(int)), 0 };

	for (; selection.count < count; selection.count++) {
		const char *name = names[selection.count], *cause;
		int code, error;

		if (PAPI_event_name_to_code(name, &code) == PAPI_OK) {
			error = try_adding(&selection, code, &cause);
			if (!error)
				continue;
		} else {
			error = UNKNOWN_NAME;
			cause = pmuctr_last_error();
		}
		fflush(stdout);
		refuse(name, error);
		die("%s", cause);
	}
	return selection;
}

bool can_add(const struct selection *selection, int code)
{
	for (int i = 0; i < selection->count; i++)
		if (selection->codes[i] == code)
			return false;
	selection->codes[selection->count] = code;
	return events_fit(selection->codes, selection->count + 1);
}

bool can_add_native(const struct selection *selection, int code)
{
	int qualifier;

	if (PAPI_query_event(code) == PAPI_OK)
		return can_add(selection, code);
	for_each_qualifier(qualifier, code)
		if (can_add(selection, qualifier))
			return true;
	return false;
}
