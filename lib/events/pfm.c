// SPDX-License-Identifier: BSD-3-Clause
/* The only caller of libpfm4. */
#include "events/pfm.h"

#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/stack.h"
#include "base/text.h"
#include "events/machine.h"
#include "events/name.h"

/* The rest of libpfm4's Arm codes is a mode filter of its own invention. */
#define ARM_EVENT_NUMBER 0xffffULL

static struct pc_pfm_table tables[PMUCTR_MAX_KINDS][PC_PFM_TABLES];
static bool tables_found;

/*
 * libpfm4 detects one kind of core and only the models that it has heard of. It
 * encodes for its other tables if it finds this variable when it starts.
 * setenv() could move the environment under another thread's getenv(), so show
 * it a longer copy, which is never freed.
 */
static bool start_libpfm(void)
{
	static char **longer;
	char **original = environ;
	size_t count = 0;
	int result;

	if (longer)
		return pfm_initialize() == PFM_SUCCESS;
	while (original && original[count])
		count++;
	longer = calloc(count + 2, sizeof(*longer));
	if (!longer)
		return false;
	for (size_t i = 0; i < count; i++)
		longer[i] = original[i];
	longer[count] = "LIBPFM_ENCODE_INACTIVE=1";

	environ = longer;
	result = pfm_initialize();
	if (environ == longer)
		environ = original;
	return result == PFM_SUCCESS;
}

static void consider(unsigned int kind, const pfm_pmu_info_t *pmu,
		     const char **best)
{
	const char *wanted = pc_string(pc_machine.cores[kind]->libpfm);
	struct pc_pfm_table table = { pmu->name, pmu->first_event };
	bool detected = pmu->is_present && !pc_machine.chosen;

	if (pmu->pmu == PFM_PMU_INTEL_X86_ARCH) {
		if (detected)
			tables[kind][1] = table;
		return;
	}
	for (const char *word = wanted; *word; word += strspn(word, " ")) {
		size_t length = strcspn(word, " ");

		if (pc_word_in(word, length, pmu->name) &&
		    (!*best || word < *best)) {
			*best = word;
			tables[kind][0] = table;
		}
		word += length;
	}
	/* libpfm4's detection is right only where all cores are alike. */
	if (detected && !tables[kind][0].name && pc_machine.pmu.kind_count == 1)
		tables[kind][0] = table;
}

static void find_tables(void *unused)
{
	const char *best[PMUCTR_MAX_KINDS] = { 0 };

	memset(tables, 0, sizeof(tables));
	if (!start_libpfm())
		return;
	/* The ids go past PFM_PMU_MAX, as a newer libpfm4 has more PMUs. */
	for (int id = 0; id < 2 * PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS ||
		    pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (unsigned int i = 0; i < pc_machine.pmu.kind_count; i++)
			consider(i, &pmu, &best[i]);
	}
	tables_found = true;
}

const struct pc_pfm_table *pc_pfm_table(unsigned int kind, unsigned int index)
{
	/* libpfm4 starts with a function that takes 8 KiB of stack. */
	if (!tables_found)
		pc_call_on_large_stack(find_tables, NULL);
	return &tables[kind][index];
}

void pc_pfm_forget(void)
{
	tables_found = false;
}

static pfm_event_info_t event_info(int event)
{
	pfm_event_info_t info = { .size = sizeof(info) };

	pfm_get_event_info(event, PFM_OS_NONE, &info);
	return info;
}

/* Masks come before an event's other attributes. */
static bool mask_info(int event, int index, pfm_event_attr_info_t *info)
{
	*info = (pfm_event_attr_info_t){ .size = sizeof(*info) };
	return pfm_get_event_attr_info(event, index, PFM_OS_NONE, info) ==
		       PFM_SUCCESS &&
	       info->type == PFM_ATTR_UMASK;
}

static const char *describe_first_mask(int event, const char *name)
{
	const char *mask = strchr(name, ':');
	pfm_event_attr_info_t info;

	for (int i = 0; mask && mask_info(event, i, &info); i++)
		if (pc_word_in(mask + 1, strcspn(mask + 1, ":"), info.name))
			return info.desc;
	return NULL;
}

static const char *refusal_of(int error)
{
	switch (error) {
	case PFM_ERR_UMASK:
		return "it needs a mask, as in EVENT:MASK; papi_native_avail -e lists them";
	case PFM_ERR_FEATCOMB:
		return "its masks or modifiers cannot be combined";
	case PFM_ERR_ATTR_SET:
		return "a modifier contradicts the event or another modifier";
	default:
		return pfm_strerror(error);
	}
}

bool pc_pfm_encode(const struct pc_pfm_table *table, const char *name,
		   struct pc_pfm_encoding *encoding)
{
	uint64_t codes[8];
	pfm_pmu_encode_arg_t result = {
		.size = sizeof(result),
		.codes = codes,
		.count = sizeof(codes) / sizeof(*codes),
	};
	char full[2 * PC_NAME_SIZE];
	int error;

	if (!table->name)
		return false;
	snprintf(full, sizeof(full), "%s::%s", table->name, name);
	error = pfm_get_os_event_encoding(full, PFM_PLM3, PFM_OS_NONE, &result);
	if (error == PFM_ERR_NOTFOUND || error == PFM_ERR_ATTR)
		return false;

	*encoding = (struct pc_pfm_encoding){ .event = result.idx };
	if (error) {
		encoding->refusal = refusal_of(error);
		full[strlen(table->name) + 2 + strcspn(name, ":")] = '\0';
		encoding->event = pfm_find_event(full);
		if (encoding->event < 0)
			return false;
	} else if (pc_machine_is(PC_ARCH_X86)) {
		encoding->code = codes[0] & ~PC_X86_CONTROL;
		encoding->second = result.count > 1 ? codes[1] : 0;
	} else if (pc_machine_is(PC_ARCH_ARM64)) {
		encoding->code = codes[0] & ARM_EVENT_NUMBER;
	}
	encoding->description = event_info(encoding->event).desc ?: "";
	encoding->mask_description = describe_first_mask(encoding->event, name);
	return true;
}

int pc_pfm_next_event(int event)
{
	return pfm_get_event_next(event);
}

const char *pc_pfm_event_name(int event)
{
	return event_info(event).name;
}

const char *pc_pfm_mask_name(int event, int index)
{
	pfm_event_attr_info_t info;

	return mask_info(event, index, &info) ? info.name : NULL;
}
