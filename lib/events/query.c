// SPDX-License-Identifier: BSD-3-Clause
/* Finding and enumerating the processor's events. */
#include <string.h>

#include "base/error.h"
#include "base/library.h"
#include "events/codes.h"
#include "events/name.h"
#include "events/native.h"
#include "events/pfm.h"
#include "events/unused.h"

static int fail_unknown(const char *name, const char *why)
{
	char nearest[PAPI_2MAX_STR_LEN];

	if (why)
		return pc_fail_because(PAPI_ENOEVNT,
				       "no event is called %s: %s", name, why);
	if (pc_nearest_names(name, nearest, sizeof(nearest)))
		return pc_fail_because(
			PAPI_ENOEVNT, "no event is called %s; did you mean %s?",
			name, nearest);
	return pc_fail_because(
		PAPI_ENOEVNT,
		"no event is called %s; papi_avail and papi_native_avail list the events",
		name);
}

int pc_events_find(const char *name, int *event)
{
	struct pc_entry *entry;
	const char *why;
	int error;

	pc_library_lock();
	error = pc_entry_named(name, &entry, &why);
	pc_library_unlock();
	if (!error)
		*event = entry->event.code;
	return error;
}

int pc_events_fail_to_find(const char *name)
{
	struct pc_entry *entry;
	const char *why;
	int error;

	/* The message must keep room for its reason. */
	name = strndupa(name, PC_NAME_SIZE);
	pc_library_lock();
	error = pc_entry_named(name, &entry, &why);
	if (error == PAPI_ENOEVNT && !why)
		why = pc_why_passed_over(name);
	pc_library_unlock();
	if (error == PAPI_ECMP_DISABLED)
		return pc_fail_no_pmu();
	return error == PAPI_ENOMEM ? pc_fail(error) : fail_unknown(name, why);
}

int PAPI_get_event_component(int event)
{
	struct pc_entry *entry;

	if (IS_PRESET(event))
		return PC_CPU_COMPONENT;
	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	return pc_entry_with_code(event, &entry) ? pc_fail(PAPI_ENOEVNT) :
						   entry->event.component;
}

/* Presets and user events: the codes of each follow one another. */
static int enumerate_codes(int *event, int modifier)
{
	struct pc_entry *entry;
	int code = *event;

	if (modifier == PAPI_ENUM_FIRST)
		code &= PAPI_UE_MASK;
	else if ((code & PAPI_UE_AND_MASK) < PAPI_MAX_PRESET_EVENTS)
		code++;
	if (IS_PRESET(code) && modifier != PAPI_PRESET_ENUM_AVAIL) {
		if (code >= PAPI_END)
			return PAPI_ENOEVNT;
		*event = code;
		return PAPI_OK;
	}
	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	for (;; code++) {
		int error = pc_entry_with_code(code, &entry);

		if (error)
			return error == PAPI_ENOMEM ? pc_fail(error) : error;
		if (modifier != PAPI_PRESET_ENUM_AVAIL || !entry->refusal) {
			*event = code;
			return PAPI_OK;
		}
	}
}

static int next_native(int code, int modifier, struct pc_entry **next)
{
	struct pc_entry *entry;
	int error = PAPI_OK;

	if (modifier != PAPI_NTV_ENUM_UMASKS)
		error = pc_first_listed(next);
	if (error || modifier == PAPI_ENUM_FIRST)
		return error;
	*next = NULL;
	if (pc_entry_with_code(code, &entry))
		return PAPI_OK;
	if (modifier == PAPI_NTV_ENUM_UMASKS)
		return pc_next_mask(entry, next);
	if (entry->unmasked && !entry->listing)
		entry = entry->unmasked;
	if (modifier == PAPI_ENUM_EVENTS)
		*next = entry->next_listed;
	return PAPI_OK;
}

static int enumerate_natives(int *event, int modifier)
{
	struct pc_entry *next;
	int error;

	pc_library_lock();
	error = next_native(*event, modifier, &next);
	pc_library_unlock();
	if (error)
		return pc_fail(error);
	/* PAPI ends this walk, unlike that of the presets, with EINVAL. */
	if (!next)
		return PAPI_EINVAL;
	*event = next->event.code;
	return PAPI_OK;
}

int pc_events_enumerate(int *event, int modifier)
{
	if (!(*event & PAPI_UE_MASK))
		return pc_fail(PAPI_EINVAL);
	/* Every preset is the processor's; PAPI's GPU components have others. */
	if (IS_PRESET(*event)) {
		if (modifier == PAPI_PRESET_ENUM_FIRST_COMP)
			return PAPI_ENOEVNT;
		if (modifier == PAPI_PRESET_ENUM_CPU)
			modifier = PAPI_ENUM_EVENTS;
		if (modifier == PAPI_PRESET_ENUM_CPU_AVAIL)
			modifier = PAPI_PRESET_ENUM_AVAIL;
	}
	if (!IS_NATIVE(*event))
		return enumerate_codes(event, modifier);
	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	return enumerate_natives(event, modifier);
}

static void add_pmu_name(PAPI_component_info_t *component, const char *name)
{
	char **next = component->pmu_names;

	while (name && *next && strcmp(*next, name) != 0)
		next++;
	if (name)
		*next = (char *)name;
}

void pc_events_describe_component(PAPI_component_info_t *component)
{
	int presets = 0, natives = 0;
	struct pc_entry *entry;

	pc_library_lock();
	for (int i = 0; i < PAPI_END_idx; i++)
		presets += !pc_entry_with_code(i | PAPI_PRESET_MASK, &entry) &&
			   !entry->refusal;
	for (pc_first_listed(&entry); entry; entry = entry->next_listed)
		natives++;
	component->num_preset_events = presets;
	component->num_native_events = natives;

	memset(component->pmu_names, 0, sizeof(component->pmu_names));
	for (unsigned int kind = 0; kind < pc_machine.pmu.kind_count; kind++) {
		for (int i = 0; i < PC_PFM_TABLES; i++)
			add_pmu_name(component, pc_pfm_table(kind, i)->name);
		add_pmu_name(component, pc_kind_name(kind));
	}
	if (pc_machine.cpu) {
		add_pmu_name(component, "perf");
		add_pmu_name(component, "perf_raw");
	}
	pc_library_unlock();
}
