// SPDX-License-Identifier: BSD-3-Clause
/*
 * What a native name means: a software, generic or cache event, a raw code, an
 * event of our own tables, one of libpfm4's, or one of perf's, in this order.
 */
#include "events/native.h"

#include <papi.h>
#include <stdlib.h>
#include <string.h>

#include "events/cache.h"
#include "events/codes.h"
#include "events/name.h"
#include "events/perf_names.h"
#include "events/pfm.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

/* A name's meaning on one kind. */
struct meaning {
	uint64_t code, second;
	struct pc_term_text text;
	const char *refusal;
	bool lacking; /* the refusal is no fault of the name */
};

static bool pmu_is(const char *pmu, const char *names)
{
	return pc_word_in(pmu, strlen(pmu), names);
}

static bool is_own_name(unsigned int kind, const char *pmu)
{
	return pmu_is(pmu, pc_kind_name(kind)) ||
	       pmu_is(pmu, pc_string(pc_machine.cores[kind]->libpfm)) ||
	       (!pc_machine.mixed && pmu_is(pmu, pc_machine.cpu->name));
}

bool pc_kind_is_called(unsigned int kind, const char *pmu)
{
	if (is_own_name(kind, pmu) || pmu_is(pmu, "perf perf_raw"))
		return true;
	for (int i = 0; i < PC_PFM_TABLES; i++)
		if (pmu_is(pmu, pc_pfm_table(kind, i)->name ?: ""))
			return true;
	return false;
}

static unsigned int kinds_called(const char *pmu)
{
	unsigned int kinds = 0;

	for (unsigned int kind = 0; kind < pc_machine.pmu.kind_count; kind++)
		if (!*pmu || is_own_name(kind, pmu))
			kinds |= 1U << kind;
	if (kinds)
		return kinds;
	for (unsigned int kind = 0; kind < pc_machine.pmu.kind_count; kind++)
		if (pc_kind_is_called(kind, pmu))
			kinds |= 1U << kind;
	return kinds;
}

static void apply_filter(const struct pc_name *name, struct meaning *meaning)
{
	uint64_t own = meaning->code & name->filter_bits;

	if (own && own != name->filter)
		meaning->refusal = "a modifier contradicts the event";
	meaning->code |= name->filter;
	/* Edge detection needs a counter mask, as libpfm4 too insists. */
	if (pc_machine.pmu.vendor == PMUCTR_VENDOR_INTEL &&
	    (name->filter & PC_X86_EDGE) && !(meaning->code & PC_X86_CMASK))
		meaning->refusal = "e needs c=1 or more";
}

static bool find_raw(const struct pc_name *name, struct meaning *meaning)
{
	const char *digits = pc_name_after(name->unfiltered, "r0x") ?:
				     pc_name_after(name->unfiltered, "r");

	if (!digits || !*digits || digits[strspn(digits, HEX_DIGITS)])
		return false;
	/* Too many digits give all ones, which no PMU accepts. */
	meaning->code = strtoull(digits, NULL, 16);
	if (pc_machine_is(PC_ARCH_X86))
		meaning->code &= ~PC_X86_CONTROL;
	meaning->text.description = "An event given by its code";
	meaning->text.source = "its name";
	apply_filter(name, meaning);
	return true;
}

static const struct pc_table_event *table_event(unsigned int kind,
						const char *name)
{
	const struct pc_core *core = pc_machine.cores[kind];

	for (unsigned int i = 0; i < core->event_count; i++) {
		const struct pc_table_event *event =
			&pc_table_events[core->events[i]];

		if (pc_name_equal(pc_string(event->name), name))
			return event;
	}
	return NULL;
}

static bool find_in_tables(unsigned int kind, const struct pc_name *name,
			   struct meaning *meaning)
{
	const struct pc_table_event *exact = table_event(kind, name->event);
	const struct pc_table_event *event =
		exact ? exact : table_event(kind, name->unfiltered);

	if (!event)
		return false;
	meaning->code = event->code;
	meaning->second = event->second;
	meaning->text = pc_table_text(event);
	if (!exact) {
		meaning->text.name = name->event;
		apply_filter(name, meaning);
	}
	return true;
}

static bool find_in_libpfm(struct pc_entry *entry, unsigned int kind,
			   const struct pc_name *name, struct meaning *meaning)
{
	struct pc_pfm_encoding encoding;
	int table = pmu_is(name->pmu, pc_pfm_table(kind, 1)->name ?: "");

	while (!pc_pfm_encode(pc_pfm_table(kind, table), name->event,
			      &encoding))
		if (++table == PC_PFM_TABLES)
			return false;
	meaning->code = encoding.code;
	meaning->refusal = encoding.refusal;
	meaning->second = encoding.second;
	meaning->text.description = encoding.description;
	meaning->text.source = "libpfm4";
	if (entry->pfm_event < 0) {
		entry->pfm_event = encoding.event;
		entry->mask_description = encoding.mask_description;
	}
	return true;
}

static bool find_as_perf_does(unsigned int kind, const struct pc_name *name,
			      struct meaning *meaning)
{
	const struct pc_perf_event *event =
		pc_perf_event(pc_perf_core(kind), name->unfiltered);

	if (!event)
		return false;
	meaning->text.description = "An event of the vendor's, by perf's name";
	meaning->text.source = "Linux's pmu-events";
	meaning->code = event->code;
	meaning->lacking = event->code == PC_PERF_NO_CODE;
	meaning->second = event->second;
	if (meaning->lacking)
		meaning->refusal =
			"it needs the load latency register or the second unit mask, which the module does not program";
	else
		apply_filter(name, meaning);
	return true;
}

static bool find_on_kind(struct pc_entry *entry, unsigned int kind,
			 const struct pc_name *name, struct pc_addend *addend)
{
	struct meaning meaning = { .text = { .name = name->event,
					     .note = "" } };

	if (!find_raw(name, &meaning) &&
	    !find_in_tables(kind, name, &meaning) &&
	    !find_in_libpfm(entry, kind, name, &meaning) &&
	    !find_as_perf_does(kind, name, &meaning))
		return false;
	entry->mistaken |= meaning.refusal && !meaning.lacking;
	if (name->second) {
		meaning.second = name->second;
		meaning.text.name = NULL;
	}
	*addend = (struct pc_addend){ .text = meaning.text, .factor = 1 };
	if (!meaning.refusal)
		meaning.refusal = pc_term_make(kind, meaning.code,
					       meaning.second, &addend->term);
	if (meaning.refusal && pc_machine.mixed)
		pc_entry_refuse(entry, "on the %s cores, %s",
				pc_kind_name(kind), meaning.refusal);
	else if (meaning.refusal)
		pc_entry_refuse(entry, "%s", meaning.refusal);
	addend->term.flags |= name->modes;
	pc_entry_set(entry, &entry->description, meaning.text.description);
	return true;
}

static bool push_hardware(struct pc_entry *entry, const struct pc_name *name,
			  unsigned int kinds)
{
	struct pc_addend addends[PMUCTR_MAX_KINDS];
	unsigned int count = 0, known = 0;

	for (unsigned int kind = 0; kind < PMUCTR_MAX_KINDS; kind++) {
		if ((kinds >> kind & 1) &&
		    find_on_kind(entry, kind, name, &addends[count])) {
			known |= 1U << kind;
			count++;
		}
	}
	if (!known)
		return false;
	if (known != kinds)
		pc_entry_refuse(
			entry,
			"the %s cores have no such event; to count it on the others alone, ask for %s::%s",
			pc_kind_name(__builtin_ctz(kinds & ~known)),
			pc_kind_name(__builtin_ctz(known)), name->event);
	if (!entry->refusal && !entry->out_of_memory)
		pc_entry_push_sum(entry, addends, count);
	return true;
}

static bool push_standard(struct pc_entry *entry, const char *standard,
			  unsigned int kinds, unsigned int modes)
{
	int index = pc_standard_named(standard);

	if (index < 0)
		return false;
	if (index < PAPI_END_idx && !pc_preset_is_built_in(index))
		pc_entry_refuse(
			entry,
			"an event file defines the preset, so put the modifiers there");
	pc_entry_set(entry, &entry->description,
		     pc_string(pc_standards[index].description));
	pc_entry_push_standard(entry, index, kinds, modes);
	return true;
}

static bool push_cache(struct pc_entry *entry, const struct pc_name *name,
		       unsigned int kinds)
{
	struct pc_cache_event cache;

	if (!pc_cache_parse(name->event, &cache))
		return false;
	entry->has_cache_masks = cache.description;
	if (!strchr(name->event, ':'))
		pc_entry_set(entry, &entry->description, cache.description);
	if (cache.refusal) {
		entry->mistaken = true;
		pc_entry_refuse(entry, "%s", cache.refusal);
	} else if (!push_standard(entry, cache.usual, kinds, name->modes)) {
		pc_entry_refuse(
			entry,
			"no event of this processor is known to measure %s",
			cache.usual);
	}
	return true;
}

static bool push_software(struct pc_entry *entry, const struct pc_name *name,
			  unsigned int kinds)
{
	if (!pc_entry_push_software(entry, name->event, name->modes))
		return false;
	if (kinds != pc_machine.kinds)
		pc_entry_refuse(
			entry,
			"software events count on all cores; leave the PMU out");
	return true;
}

/* Whether the name, without its masks, is one that no PMU has as such. */
static bool is_portable(const struct pc_name *name)
{
	size_t length = strcspn(name->event, ":");
	char head[PC_NAME_SIZE] = "";
	struct pc_cache_event cache;

	memcpy(head, name->event, length);
	for (unsigned int i = 0; pc_software_names(i); i++)
		if (pc_word_in(head, length, pc_software_names(i)))
			return true;
	return pc_standard_named(head) >= 0 || pc_cache_parse(head, &cache);
}

static const char *why_no_filter(const struct pc_name *name)
{
	if (name->second && is_portable(name))
		return "a second register's value needs a native event";
	if (!name->has_filter)
		return NULL;
	if (!pc_machine_is(PC_ARCH_X86))
		return "only x86 has the modifiers c, i and e";
	if (is_portable(name))
		return "c, i and e need a native event; 'pmuctr explain' gives those behind a preset or a generic event";
	return NULL;
}

int pc_native_build(const char *text, struct pc_entry **result,
		    const char **why)
{
	struct pc_entry *entry;
	struct pc_name name;
	unsigned int kinds;

	*why = pc_name_parse(text, &name) ?: why_no_filter(&name);
	if (*why)
		return PAPI_ENOEVNT;
	kinds = pmu_is(name.pmu, "perf perf_raw") ? pc_machine.kinds :
						    kinds_called(name.pmu);
	if (!kinds) {
		*why = "this processor has no core PMU of that name (papi_component_avail lists them), and uncore PMUs are not supported";
		return PAPI_ENOEVNT;
	}

	entry = pc_entry_new(text);
	if (!entry)
		return PAPI_ENOMEM;
	entry->mistaken = name.refusal;
	if (name.refusal)
		pc_entry_refuse(entry, "%s", name.refusal);
	if (!push_software(entry, &name, kinds) &&
	    !push_standard(entry, name.event, kinds, name.modes) &&
	    !push_cache(entry, &name, kinds) &&
	    (pc_name_after(name.event, "PAPI_") ||
	     !push_hardware(entry, &name, kinds))) {
		pc_entry_free(entry);
		/* libpfm4 offers these as perf::SUBSYSTEM:TRACEPOINT. */
		if (pmu_is(name.pmu, "perf") && strchr(name.event, ':'))
			*why = "perf:: has no event with such a mask, and the kernel's tracepoints are counted only by perf";
		return PAPI_ENOEVNT;
	}
	*result = pc_entry_finish(entry);
	return *result ? PAPI_OK : PAPI_ENOMEM;
}
