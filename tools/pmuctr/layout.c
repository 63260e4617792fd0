// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/layout.h"

#include <string.h>

#include "api/commands.h"

#define BIT(n) (1ULL << (n))

#define X86_USER BIT(16)
#define X86_KERNEL BIT(17)
#define X86_ENABLE BIT(22)

#define FIXED_KERNEL BIT(0)
#define FIXED_USER BIT(1)
#define FIXED_BITS 4

/* The cycle counter's bit in Arm's enable and overflow registers. */
#define ARM_CYCLE_BIT 31
#define ARM_NOT_USER BIT(30)
#define ARM_NOT_KERNEL BIT(31)

/* Intel SDM, volume 3, "Architectural Performance Monitoring". */
static const struct field intel_select[] = {
	{ 31, 24, "CMASK",
	  "if not 0, count cycles with this many events or more" },
	{ 23, 23, "INV", "count cycles with fewer than CMASK instead" },
	{ 22, 22, "EN", "the counter is enabled" },
	{ 21, 21, "ANY", "count the core's other thread too" },
	{ 20, 20, "INT", "interrupt on overflow" },
	{ 19, 19, "PC", "signal overflow on a pin" },
	{ 18, 18, "E", "count only when the condition begins" },
	{ 17, 17, "OS", "count in kernel mode" },
	{ 16, 16, "USR", "count in user mode" },
	{ 15, 8, "UMASK", "which cases of the event" },
	{ 7, 0, "EVENT", "which event" },
	{}
};

#define FIXED_FIELDS(n)                                                       \
	{ 4 * (n) + 3, 4 * (n) + 3, "PMI" #n, "interrupt on overflow" },      \
		{ 4 * (n) + 2, 4 * (n) + 2, "ANY" #n,                         \
		  "count the core's other thread too" },                      \
		{ 4 * (n) + 1, 4 * (n) + 1, "USR" #n, "count in user mode" }, \
	{                                                                     \
		4 * (n), 4 * (n), "OS" #n, "count in kernel mode"             \
	}

static const struct field intel_fixed[][FIXED_BITS + 1] = {
	{ FIXED_FIELDS(0) }, { FIXED_FIELDS(1) }, { FIXED_FIELDS(2) },
	{ FIXED_FIELDS(3) }, { FIXED_FIELDS(4) }, { FIXED_FIELDS(5) },
	{ FIXED_FIELDS(6) }, { FIXED_FIELDS(7) },
};

static const struct field intel_all_fixed[] = {
	FIXED_FIELDS(7), FIXED_FIELDS(6), FIXED_FIELDS(5),
	FIXED_FIELDS(4), FIXED_FIELDS(3), FIXED_FIELDS(2),
	FIXED_FIELDS(1), FIXED_FIELDS(0), {}
};

/* The same volume, "Off-core Response Performance Monitoring". */
static const struct field intel_response[] = {
	{ 63, 17, "RESPONSE", "supplier and snoop; bits differ by model" },
	{ 16, 16, "ANY", "from Sandy Bridge on: count whatever the response" },
	{ 15, 3, "OTHER",
	  "prefetches and other requests; bits differ by model" },
	{ 2, 2, "CODE", "instruction fetches" },
	{ 1, 1, "RFO", "requests for a line to write to" },
	{ 0, 0, "READ", "reads of data" },
	{}
};

static const struct field intel_frontend[] = {
	{ 22, 20, "WIDTH", "the least number of slots left empty in a cycle" },
	{ 19, 8, "LENGTH", "the least number of such cycles in a row" },
	{ 7, 0, "EVENT", "what befell the instruction in the front end" },
	{}
};

static const struct field intel_snoop[] = {
	{ 63, 0, "SNOOPS", "which snoops, and which answers to them" },
	{}
};

/* AMD APM, volume 2, "Core Performance Event-Select Registers". */
static const struct field amd_select[] = {
	{ 41, 41, "HOST", "count only outside virtual machines" },
	{ 40, 40, "GUEST", "count only inside them" },
	{ 35, 32, "EVHI", "which event, bits 11:8" },
	{ 31, 24, "CMASK",
	  "if not 0, count cycles with this many events or more" },
	{ 23, 23, "INV", "count cycles with fewer than CMASK instead" },
	{ 22, 22, "EN", "the counter is enabled" },
	{ 20, 20, "INT", "interrupt on overflow" },
	{ 18, 18, "E", "count only when the condition begins" },
	{ 17, 17, "OS", "count in kernel mode" },
	{ 16, 16, "USR", "count in user mode" },
	{ 15, 8, "UMASK", "which cases of the event" },
	{ 7, 0, "EVENT", "which event, bits 7:0" },
	{}
};

/* Arm ARM, "Performance Monitors registers". */
#define ARM_FILTER_FIELDS                                               \
	{ 31, 31, "P", "do not count in kernel mode (EL1)" },           \
		{ 30, 30, "U", "do not count in user mode (EL0)" },     \
		{ 29, 29, "NSK", "invert P for the non-secure state" }, \
		{ 28, 28, "NSU", "invert U for the non-secure state" }, \
		{ 27, 27, "NSH",                                        \
		  "count at EL2, where a kernel with VHE runs" },       \
	{                                                               \
		26, 26, "M", "invert P for the firmware (EL3)"          \
	}

static const struct field arm_type[] = {
	ARM_FILTER_FIELDS,
	{ 25, 25, "MT", "count the core's other threads too" },
	{ 15, 0, "EVENT", "which event" },
	{}
};

static const struct field arm_cycle_filter[] = { ARM_FILTER_FIELDS, {} };

static const struct field arm_control[] = {
	{ 31, 24, "IMP", "the implementer" },
	{ 23, 16, "IDCODE", "the implementer's code for this PMU" },
	{ 15, 11, "N", "the number of event counters" },
	{ 7, 7, "LP", "event counters overflow at 64 bits" },
	{ 6, 6, "LC", "the cycle counter overflows at 64 bits" },
	{ 5, 5, "DP", "the cycle counter stops where counting is prohibited" },
	{ 4, 4, "X", "export events to a trace unit" },
	{ 3, 3, "D", "count every 64th cycle" },
	{ 0, 0, "E", "the counters are enabled" },
	{}
};

static const struct field arm_user_enable[] = {
	{ 3, 3, "ER", "user mode may read the event counters" },
	{ 2, 2, "CR", "user mode may read the cycle counter" },
	{ 1, 1, "SW", "user mode may write the software increment" },
	{ 0, 0, "EN", "user mode may use the whole PMU" },
	{}
};

static struct selector encode_arm(const struct pmuctr_kind *kind,
				  const struct pmuctr_event *event)
{
	uint64_t filter =
		(event->flags & PMUCTR_EVENT_USER ? 0 : ARM_NOT_USER) |
		(event->flags & PMUCTR_EVENT_KERNEL ? 0 : ARM_NOT_KERNEL);

	if (event->counter >= PMUCTR_FIXED)
		return (struct selector){ "PMCCFILTR_EL0", arm_cycle_filter,
					  filter };
	return (struct selector){ "PMEVTYPER<n>_EL0", arm_type,
				  filter | event->code };
}

static uint64_t arm_counters_in(uint64_t value)
{
	return (value & (BIT(ARM_CYCLE_BIT) - 1)) | (value >> ARM_CYCLE_BIT & 1)
							    << PMUCTR_FIXED;
}

static bool arm_enables(const struct pmuctr_register *live, int counter)
{
	return !strcmp(live->name, "PMCNTENSET_EL0") &&
	       arm_counters_in(live->value) >> counter & 1;
}

/* The interrupt is off, as only an event that is armed for overflow has one. */
static uint64_t x86_select(const struct pmuctr_event *event)
{
	return event->code | X86_ENABLE |
	       (event->flags & PMUCTR_EVENT_USER ? X86_USER : 0) |
	       (event->flags & PMUCTR_EVENT_KERNEL ? X86_KERNEL : 0);
}

static struct selector encode_intel(const struct pmuctr_kind *kind,
				    const struct pmuctr_event *event)
{
	uint64_t modes =
		(event->flags & PMUCTR_EVENT_USER ? FIXED_USER : 0) |
		(event->flags & PMUCTR_EVENT_KERNEL ? FIXED_KERNEL : 0);
	int fixed = event->counter - PMUCTR_FIXED;

	if (fixed >= 0)
		return (struct selector){ "IA32_FIXED_CTR_CTRL",
					  intel_fixed[fixed],
					  modes << FIXED_BITS * fixed };
	return (struct selector){ "IA32_PERFEVTSEL<n>", intel_select,
				  x86_select(event) };
}

static struct selector encode_amd(const struct pmuctr_kind *kind,
				  const struct pmuctr_event *event)
{
	return (struct selector){ "PERF_CTL<n>", amd_select,
				  x86_select(event) };
}

static uint64_t x86_counters_in(uint64_t value)
{
	return value;
}

static bool x86_enables(const struct pmuctr_register *live, int counter)
{
	if (counter >= PMUCTR_FIXED)
		return strstr(live->name, "FIXED_CTR_CTRL") &&
		       live->value >> FIXED_BITS * (counter - PMUCTR_FIXED) &
			       (FIXED_USER | FIXED_KERNEL);
	return live->role == PMUCTR_REGISTER_SELECT &&
	       live->counter == counter && live->value & X86_ENABLE;
}

const struct family *family_of(enum pmuctr_vendor vendor)
{
	static const struct family intel = { .encode = encode_intel,
					     .enables = x86_enables,
					     .counters_in = x86_counters_in };
	static const struct family amd = { .encode = encode_amd,
					   .enables = x86_enables,
					   .counters_in = x86_counters_in };
	static const struct family arm = { .encode = encode_arm,
					   .enables = arm_enables,
					   .counters_in = arm_counters_in,
					   .dedicated = {
						   "the cycle counter" } };
	static const struct family *const families[] = {
		[PMUCTR_VENDOR_INTEL] = &intel,
		[PMUCTR_VENDOR_AMD] = &amd,
		[PMUCTR_VENDOR_ARM] = &arm,
		[PMUCTR_VENDOR_RISCV] = &riscv_family,
	};

	return families[vendor];
}

struct selector encode_second(unsigned int number, uint64_t value)
{
	if (number < PMUCTR_SECOND_FRONTEND)
		return (struct selector){ "MSR_OFFCORE_RSP_0", intel_response,
					  value };
	if (number == PMUCTR_SECOND_FRONTEND)
		return (struct selector){ "MSR_PEBS_FRONTEND", intel_frontend,
					  value };
	return (struct selector){ "MSR_SNOOP_RSP_0", intel_snoop, value };
}

const struct field *register_layout(enum pmuctr_vendor vendor,
				    const struct pmuctr_register *live)
{
	const struct pmuctr_event event = { .counter = live->counter };

	if (strstr(live->name, "FIXED_CTR_CTRL"))
		return intel_all_fixed;
	if (!strcmp(live->name, "PMCR_EL0"))
		return arm_control;
	if (!strcmp(live->name, "PMUSERENR_EL0"))
		return arm_user_enable;
	if (live->role == PMUCTR_REGISTER_SECOND)
		return encode_second(live->counter - PMUCTR_SECOND, 0).layout;
	if (live->role != PMUCTR_REGISTER_SELECT)
		return NULL;
	return family_of(vendor)->encode(pc_current_pmu()->kinds, &event).layout;
}

bool is_enabled(enum pmuctr_vendor vendor,
		const struct pmuctr_register *registers, unsigned int count,
		int counter)
{
	for (unsigned int i = 0; counter < PMUCTR_SECOND && i < count; i++)
		if (family_of(vendor)->enables(&registers[i], counter))
			return true;
	return false;
}
