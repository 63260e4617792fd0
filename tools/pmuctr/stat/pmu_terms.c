// SPDX-License-Identifier: BSD-3-Clause
/* perf's PMU/TERM,TERM=VALUE/ and EVENT/TERM=VALUE/. */
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "common/events.h"
#include "pmuctr/stat/spelling.h"

#define BLANKS " \t\r\n"
/* The top byte of CPUID.1AH:EAX. */
#define INTEL_ATOM_CORE 0x20
#define INTEL_BIG_CORE 0x40

static const char *const outside_the_core[] = {
	"uncore*",  "power*",  "msr",	 "cstate_*", "amd_*",	 "ibs_*",
	"intel_*",  "i915",    "imc*",	 "cha*",     "arm_cmn*", "arm_dsu*",
	"arm_spe*", "smmuv3*", "hisi_*", "nvidia_*",
};

/* The fields of an x86 event select register, but for the event's number. */
static const struct field {
	const char *name;
	int shift;
	uint64_t max;
} fields[] = {
	{ "umask", 8, 0xff },
	{ "edge", 18, 1 },
	{ "inv", 23, 1 },
	{ "cmask", 24, 0xff },
};

static const char no_effect[] =
	"period freq percore metric-id call-graph stack-size time branch_type "
	"max-stack inherit no-inherit overwrite no-overwrite long rdpmc pc";
static const char not_programmed[] =
	"config2 config3 ldlat any in_tx in_tx_cp "
	"umask2 eq threshold threshold_compare threshold_count";

struct terms {
	struct spelling *spelling;
	const char *name; /* of an event among the terms, or NULL */
	bool has_code;
	uint64_t code;
	uint64_t second; /* the value of its second register, or 0 */
	uint64_t given; /* the bits of the fields that are among them */
	uint64_t fields; /* and what they put there */
};

static bool is(const char *word, const char *words)
{
	return pc_word_in(word, strlen(word), words);
}

static bool on_x86(void)
{
	return pc_arch_of(pc_current_pmu()->vendor) == PC_ARCH_X86;
}

static void choose_intel_core(unsigned int type, struct spelling *spelling)
{
	const struct pmuctr_kind *kinds = pc_current_pmu()->kinds;

	for (const struct core *core = hybrid_cores(); core->name; core++)
		if (on_x86() &&
		    kinds[__builtin_ctz(core->kinds)].id >> 24 == type)
			spelling->core = core;
	if (!spelling->core)
		mark_lacking(spelling, "this is no hybrid Intel processor");
}

/* Linux names an Arm PMU after its core, as in armv8_cortex_a72, or pmuv3. */
static void choose_arm_core(const char *pmu, struct spelling *spelling)
{
	const char *model = strrchr(pmu, '_') + 1;
	bool generic = strstr(pmu, "_pmuv3");

	if (pc_current_pmu()->vendor != PMUCTR_VENDOR_ARM) {
		mark_lacking(spelling, "this is no Arm processor");
		return;
	}
	if (generic && !is(model, "pmuv3") && hybrid_cores()->name)
		die("%s: the numbers of PMUs are perf_event's; name the core, as in %s::EVENT",
		    spelling->label, hybrid_cores()->name);
	for (const struct core *core = hybrid_cores(); core->name; core++)
		if (is(model, core->name))
			spelling->core = core;
	if (!generic && !spelling->core && !is(model, pc_kind_name(0)))
		mark_lacking(spelling, "pmuctr knows no such core here");
}

/* Returns whether @pmu names one, here or elsewhere. */
static bool choose_pmu(const char *pmu, struct terms *terms)
{
	struct spelling *spelling = terms->spelling;

	if (is(pmu, "cpu_core cpu_atom")) {
		choose_intel_core(is(pmu, "cpu_core") ? INTEL_BIG_CORE :
							INTEL_ATOM_CORE,
				  spelling);
		return true;
	}
	if (!fnmatch("armv[89]_*", pmu, 0)) {
		choose_arm_core(pmu, spelling);
		return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(outside_the_core); i++) {
		if (!fnmatch(outside_the_core[i], pmu, 0)) {
			mark_lacking(spelling,
				     "its PMU is not that of the core");
			return true;
		}
	}
	return is(pmu, "cpu");
}

/* A term without a value stands for 1. */
static uint64_t number(const struct terms *terms, const char *key,
		       const char *text, uint64_t max)
{
	uint64_t value;
	char *end;

	if (!text)
		return 1;
	errno = 0;
	value = strtoull(text, &end, pc_name_after(text, "0x") ? 16 : 10);
	if (*text < '0' || *text > '9' || *end || errno || value > max)
		die("%s: %s takes a number up to %#" PRIx64 ", not '%s'",
		    terms->spelling->label, key, max, text);
	return value;
}

static void take_name(struct terms *terms, const char *name)
{
	if (terms->name)
		die("%s names two events; list them apart",
		    terms->spelling->label);
	terms->name = name;
}

static void take_event(struct terms *terms, const char *text)
{
	bool amd = pc_current_pmu()->vendor == PMUCTR_VENDOR_AMD;
	uint64_t event;

	if (*text > '9') {
		take_name(terms, text);
		return;
	}
	event = number(terms, "event", text,
		       on_x86() ? 0xfff : pc_current_pmu()->kinds->code_mask);
	if (on_x86() && !amd && event > 0xff)
		mark_lacking(terms->spelling,
			     "only AMD has event numbers above 0xff");
	terms->code |= on_x86() ? (event & 0xff) | event >> 8 << 32 : event;
	terms->has_code = true;
}

static bool take_field(struct terms *terms, const char *key, const char *text)
{
	for (const struct field *f = fields; f < fields + ARRAY_SIZE(fields);
	     f++) {
		if (is(key, f->name)) {
			terms->given |= f->max << f->shift;
			terms->fields |= number(terms, key, text, f->max)
					 << f->shift;
			return true;
		}
	}
	return false;
}

static void take_term(struct terms *terms, const char *key, const char *text)
{
	if (text && is(key, "event")) {
		take_event(terms, text);
	} else if (text && is(key, "config")) {
		terms->code |= number(terms, key, text, UINT64_MAX);
		terms->has_code = true;
	} else if (is(key, "offcore_rsp frontend snoop_rsp config1")) {
		terms->second = number(terms, key, text, UINT64_MAX);
	} else if (is(key, not_programmed)) {
		if (number(terms, key, text, UINT64_MAX))
			mark_lacking(
				terms->spelling,
				format_text("the module does not program %s",
					    key));
	} else if (!is(key, no_effect) && !take_field(terms, key, text)) {
		if (text)
			die("%s: there is no term '%s'; there are event, umask, cmask, inv, edge, offcore_rsp, frontend, config and name",
			    terms->spelling->label, key);
		take_name(terms, key);
	}
}

static char *trim(char *text, const char *padding)
{
	size_t length;

	text += strspn(text, padding);
	length = strlen(text);
	while (length && strchr(padding, text[length - 1]))
		text[--length] = '\0';
	return text;
}

/* As strsep() at a comma, but not at one between quotes. */
static char *next_term(char **rest)
{
	char *term = *rest, *at = term;

	if (!term)
		return NULL;
	for (bool quoted = false; *at && (quoted || *at != ','); at++)
		quoted ^= *at == '\'';
	*rest = *at ? at + 1 : NULL;
	*at = '\0';
	return term;
}

/* Replaces the named event by its code, so that the fields can change that. */
static bool take_code_of_name(struct terms *terms)
{
	char *name =
		qualified_name(terms->spelling->core, terms->spelling->name, 0);
	int code;
	bool countable = !find_event(name, &code);

	free(name);
	if (!countable)
		return false;
	if (!resolve_event(code)->plain)
		die("%s: %s is not one hardware event, so it has no umask, cmask, inv or edge; leave them out",
		    terms->spelling->label, terms->name);
	terms->code = pc_term_code(resolve_event(code)->terms);
	terms->second = terms->second ?:
				pc_term_second(resolve_event(code)->terms);
	return true;
}

static void settle(struct terms *terms, bool x86_pmu)
{
	struct spelling *spelling = terms->spelling;

	if (!terms->name && !terms->has_code && !terms->given)
		die("%s names no event; add one, as in cpu/event=0xc0/",
		    spelling->label);
	if (terms->name && !look_up_name(terms->name, spelling))
		die_of_name(terms->name);
	if (terms->name && terms->has_code)
		die("%s has both a name and a code; give one of them",
		    spelling->label);
	/* On Arm, such a code would count some other event. */
	if (!on_x86() && (terms->given || (x86_pmu && terms->has_code)))
		mark_lacking(
			spelling,
			"it is an x86 code; Arm's look like armv8_pmuv3/event=0x8/");
	if (spelling->origin != FROM_SET)
		return;
	if (!terms->name || (terms->given && take_code_of_name(terms)))
		spelling->name =
			format_text("r%" PRIx64, (terms->code & ~terms->given) |
							 terms->fields);
	/* The library takes any of the registers' names for the event's own. */
	if (terms->second)
		spelling->name = format_text("%s:offcore_rsp=%#" PRIx64,
					     spelling->name, terms->second);
}

static void take_energy(const char *text, struct spelling *spelling)
{
	char *name = format_text("%.*s", (int)strcspn(text, ","), text);
	struct spelling energy = *spelling;

	energy.origin = FROM_SET;
	energy.reason = NULL;
	if (look_up_energy(trim(name, BLANKS), &energy))
		*spelling = energy;
	free(name);
}

void parse_pmu_terms(const char *pmu, char *text, struct spelling *spelling)
{
	struct terms terms = { .spelling = spelling };
	const char *label = spelling->label;
	bool foreign;
	char *term;

	if (!choose_pmu(pmu, &terms)) {
		if (strstr(text, "event=") || strstr(text, "config="))
			die("%s: there is no PMU called '%s'; use cpu, cpu_core, cpu_atom or armv8_pmuv3",
			    label, pmu);
		terms.name = pmu;
	}
	/* Another PMU has other terms, of which only the name concerns us. */
	foreign = spelling->origin == FROM_NOWHERE;
	if (is(pmu, "power power_core"))
		take_energy(text, spelling);
	while ((term = next_term(&text))) {
		const char *key = trim(strsep(&term, "="), BLANKS);
		const char *value = term ? trim(term, BLANKS "'") : NULL;

		if (value && *value && is(key, "name"))
			label = format_text("%s", value);
		else if (*key && !foreign)
			take_term(&terms, key, value);
	}
	if (!foreign)
		settle(&terms, is(pmu, "cpu"));
	spelling->named = label != spelling->label;
	spelling->label = label;
}
