// SPDX-License-Identifier: BSD-3-Clause
/* Which counters count an event code rightly. Every code passes through here. */
#include "events/machine.h"

#define GENERAL_COUNTERS ((1ULL << PMUCTR_FIXED) - 1)
#define EVEN_COUNTERS 0x55555555ULL

#define ARM_EXTENDED_COMMON 0x4000

uint64_t (*pc_events_fit)(unsigned int kind, uint64_t code);

static unsigned int event_number(uint64_t code)
{
	if (pc_machine_is(PC_ARCH_X86))
		return (code & 0xff) | ((code >> 24) & 0xf00);
	return code;
}

static bool matches(const struct pc_rule *rule, uint64_t code)
{
	unsigned int number = event_number(code);

	return number >= rule->first && number <= rule->last &&
	       ((code >> 8) & rule->umask_bits) == rule->umask;
}

/* A dedicated counter has no edge, invert or counter mask field. */
static bool is_unfiltered(uint64_t code)
{
	return !(code & (PC_X86_EDGE | PC_X86_INVERT | PC_X86_CMASK));
}

/* An event that the PMU's bitmap does not cover counts as implemented. */
static bool is_implemented(const struct pmuctr_kind *pmu, uint64_t event)
{
	if (event < 64)
		return pmu->events[0] >> event & 1;
	if (event - ARM_EXTENDED_COMMON < 64)
		return pmu->events[1] >> (event - ARM_EXTENDED_COMMON) & 1;
	return true;
}

static const char *why_not_these_bits(uint64_t bits)
{
	if (pc_machine.pmu.vendor == PMUCTR_VENDOR_INTEL &&
	    (bits & PC_X86_ANY_THREAD))
		return "it sets AnyThread, and so would count another task on the same core";
	if (pc_machine_is(PC_ARCH_X86))
		return "it sets bits other than the event, unit mask, edge, invert and counter mask";
	return "its number is too large for this PMU";
}

/* A dedicated counter is the last resort: it has no filter and no interrupt. */
static const char *ask_firmware(unsigned int kind, struct pc_term *term)
{
	uint64_t accepted = pc_events_fit(kind, term->code);

	term->counters = term->counters & accepted ?:
						     accepted & ~GENERAL_COUNTERS;
	return term->counters ? NULL : "the firmware does not accept it";
}

static const char *find_counters(unsigned int kind, uint64_t code,
				 bool has_second, struct pc_term *term)
{
	const struct pmuctr_kind *pmu = &pc_machine.pmu.kinds[kind];
	const struct pc_core *core = pc_machine.cores[kind];
	bool implemented = !pc_machine_is(PC_ARCH_ARM64) ||
			   is_implemented(pmu, code);
	uint64_t general = pmu->counters & GENERAL_COUNTERS;
	const struct pc_rule *decision = NULL;
	uint64_t dedicated = 0;

	if (code & ~pmu->code_mask)
		return why_not_these_bits(code & ~pmu->code_mask);
	for (unsigned int i = 0; i < core->rule_count; i++) {
		const struct pc_rule *rule = &core->rules[i];

		if (!matches(rule, code) ||
		    (has_second && rule->action == PC_RULE_REFUSE))
			continue;
		if (rule->action == PC_RULE_NEEDS)
			implemented &= is_implemented(pmu, rule->value);
		else if (rule->action != PC_RULE_DEDICATED)
			decision = decision ? decision : rule;
		else if (is_unfiltered(code))
			dedicated = 1ULL << (PMUCTR_FIXED + rule->value);
	}

	*term = (struct pc_term){ .code = code, .kinds = 1U << kind };
	if (decision && decision->action == PC_RULE_REFUSE)
		return pc_string(decision->value);
	if (decision && decision->action == PC_RULE_COUNTERS)
		general &= decision->value;
	if (decision && decision->action == PC_RULE_PAIR) {
		if (!(pc_machine.pmu.flags & PMUCTR_INFO_PAIRS))
			return "it needs two merged counters, which this PMU does not offer";
		general &= EVEN_COUNTERS & (general >> 1);
		term->flags = PMUCTR_EVENT_PAIR;
	}

	/* Where KVM denies CPU_CYCLES, Arm's cycle counter stands still too. */
	if (!implemented && pc_machine_is(PC_ARCH_ARM64))
		dedicated = 0;
	term->counters = (implemented ? general : 0) |
			 (dedicated & pmu->counters);
	if (pc_machine.pmu.flags & PMUCTR_INFO_FIT)
		return ask_firmware(kind, term);
	if (term->counters)
		return NULL;
	return implemented ? "this PMU has no counter that can count it" :
			     "this PMU does not implement it";
}

const char *pc_term_make(unsigned int kind, uint64_t code, uint64_t second,
			 struct pc_term *term)
{
	const struct pc_second *use = pc_second_of(kind, code);
	const char *problem = find_counters(kind, code, use, term);

	if (problem || !(use || second))
		return problem;
	return pc_term_add_second(kind, use, second, term);
}
