// SPDX-License-Identifier: BSD-3-Clause
/*
 * The calls whose structures or constants differ between releases of PAPI.
 * The library works in the terms of papi.h, and these translate for the soname
 * that the program linked. So the library itself must call what they call.
 */
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "api/layouts.h"
#include "base/error.h"
#include "base/library.h"
#include "base/version.h"

/* Modifiers that 7.2 put before those of presets, and before the native ones. */
#define NEW_BEFORE_PRESET 1
#define NEW_BEFORE_NATIVE 3
#define NO_MODIFIER (-1)

static int current_modifier(int modifier)
{
	if (!pc_version_before(7, 2) || modifier <= PAPI_ENUM_FIRST)
		return modifier;
	if (modifier <= PAPI_PRESET_ENUM_FP - NEW_BEFORE_PRESET)
		return modifier + NEW_BEFORE_PRESET;
	if (modifier <= PAPI_NTV_ENUM_GROUPS - NEW_BEFORE_NATIVE)
		return modifier + NEW_BEFORE_NATIVE;
	return NO_MODIFIER;
}

int PAPI_enum_event(int *event, int modifier)
{
	return pc_event_enumerate(event, current_modifier(modifier));
}

int PAPI_enum_cmp_event(int *event, int modifier, int component)
{
	return pc_component_enumerate(event, current_modifier(modifier),
				      component);
}

int PAPI_get_event_info(int event, PAPI_event_info_t *info)
{
	PAPI_event_info_t *whole;
	int error;

	if (!pc_version_before(7, 2) || !info)
		return pc_event_info(event, info);
	/* The caller's stack need not have room for today's structure. */
	whole = malloc(sizeof(*whole));
	if (!whole)
		return pc_fail(PAPI_ENOMEM);
	error = pc_event_info(event, whole);
	if (!error) {
		/* A category's bit has the number of its modifier. */
		whole->event_type >>= NEW_BEFORE_PRESET;
		memcpy(info, whole, PC_EVENT_INFO_SIZE_7_0);
	}
	free(whole);
	return error;
}

/* Writes only a change, since other threads may be reading the field. */
static void update(void *field, const void *value, size_t size)
{
	const char *from = value;
	char *to = field;

	if (!memcmp(to, from, size))
		return;
	for (size_t i = 0; i < size; i++)
		if (to[i] != from[i])
			to[i] = from[i];
}

/* A shorter text or list keeps the zero at its end. */
#define UPDATE_COMMON_FIELDS(to, from)                                         \
	do {                                                                   \
		update((to)->names, (from)->name, sizeof((to)->names));        \
		update((to)->disabled_reason, (from)->disabled_reason,         \
		       sizeof((to)->disabled_reason) - 1);                     \
		update(&(to)->disabled, &(from)->disabled, sizeof(int));       \
		update((to)->numbers, &(from)->CmpIdx, sizeof((to)->numbers)); \
		update((to)->pmu_names, (from)->pmu_names,                     \
		       sizeof((to)->pmu_names) - sizeof(char *));              \
		update((to)->capabilities, (from)->reserved,                   \
		       sizeof((to)->capabilities));                            \
	} while (0)

static const void *as_in_6_0(const PAPI_component_info_t *info)
{
	static struct pc_component_info_6_0 copies[PC_COMPONENTS];
	struct pc_component_info_6_0 *copy = &copies[info->CmpIdx];

	UPDATE_COMMON_FIELDS(copy, info);
	return copy;
}

static const void *as_in_7_0(const PAPI_component_info_t *info)
{
	static struct pc_component_info_7_0 copies[PC_COMPONENTS];
	struct pc_component_info_7_0 *copy = &copies[info->CmpIdx];

	UPDATE_COMMON_FIELDS(copy, info);
	update(&copy->initialized, &info->initialized, sizeof(int));
	return copy;
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
	const PAPI_component_info_t *info = pc_component_info(component);

	if (!info || !pc_version_before(7, 2))
		return info;
	pc_library_lock();
	info = pc_version_before(7, 0) ? as_in_6_0(info) : as_in_7_0(info);
	pc_library_unlock();
	return info;
}
