// SPDX-License-Identifier: BSD-3-Clause
/*
 * Codes and their entries. An entry is complete before it is published, so
 * looking up a code takes no lock. Built-in presets and native events outlive
 * PAPI_shutdown(), and with them the codes that a program has kept.
 *
 * Each structure here changes by a single store, so that it is whole in the
 * child of a fork() that caught another thread under the lock.
 */
#include "events/codes.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/library.h"
#include "events/native.h"

#define NATIVES_PER_BLOCK 256
#define NATIVE_BLOCKS 1024
#define NAME_BUCKETS 512

typedef _Atomic(struct pc_entry *) cell_t;

atomic_bool pc_events_ready;
const char *pc_why_no_pmu;

static struct pc_entry *built_in_presets[PAPI_END_idx];
static cell_t presets[PAPI_END_idx]; /* in force; NULL outside init */
static bool presets_withdrawn;

static struct pc_entry **native_blocks[NATIVE_BLOCKS];
static atomic_uint native_count;
static cell_t natives_by_name[NAME_BUCKETS];
/* Those of other components, in whose names case may matter. */
static cell_t *others_by_name;

static cell_t user_events[PAPI_MAX_USER_EVENTS];

/* All entries from event files: a set may hold one that was redefined. */
static cell_t definitions;

static struct pc_entry *published(cell_t *cell)
{
	return atomic_load_explicit(cell, memory_order_acquire);
}

static struct pc_entry *build_preset(unsigned int index)
{
	const struct pc_standard *standard = &pc_standards[index];
	struct pc_entry *entry = pc_entry_new(pc_string(standard->names));

	if (!entry)
		return NULL;
	entry->event.code = (int)index | PAPI_PRESET_MASK;
	if (!pc_machine.cpu)
		pc_entry_refuse(entry, "there are no counters");
	else if (presets_withdrawn)
		pc_entry_refuse(
			entry,
			"PAPI_CSV_EVENT_FILE replaces the presets, and does not define this one");
	else
		pc_entry_push_standard(entry, index, pc_machine.kinds, 0);
	return pc_entry_finish(entry);
}

static void prepend(cell_t *list, struct pc_entry *entry)
{
	entry->next = *list;
	*list = entry;
}

static void free_all(cell_t *list)
{
	struct pc_entry *entry = published(list), *next;

	atomic_store_explicit(list, NULL, memory_order_release);
	for (; entry; entry = next) {
		next = entry->next;
		pc_entry_free(entry);
	}
}

static struct pc_entry *first_use_of_preset(unsigned int index)
{
	struct pc_entry *entry;

	if (!presets_withdrawn) {
		if (!built_in_presets[index])
			built_in_presets[index] = build_preset(index);
		return built_in_presets[index];
	}
	entry = build_preset(index);
	if (entry)
		prepend(&definitions, entry);
	return entry;
}

static int preset_at(unsigned int index, struct pc_entry **entry)
{
	*entry = published(&presets[index]);
	if (*entry)
		return PAPI_OK;
	pc_library_lock();
	*entry = presets[index] ?: first_use_of_preset(index);
	presets[index] = *entry;
	pc_library_unlock();
	return *entry ? PAPI_OK : PAPI_ENOMEM;
}

static struct pc_entry **native_at(unsigned int index)
{
	return &native_blocks[index / NATIVES_PER_BLOCK]
			     [index % NATIVES_PER_BLOCK];
}

int pc_entry_with_code(int code, struct pc_entry **entry)
{
	unsigned int index = code & PAPI_UE_AND_MASK;

	*entry = NULL;
	if (!(code & PAPI_UE_MASK))
		return PAPI_EINVAL;
	if (IS_PRESET(code) && index < PAPI_END_idx)
		return preset_at(index, entry);
	if (IS_NATIVE(code) && index < native_count)
		*entry = *native_at(index);
	if (IS_USER_DEFINED(code) && index < PAPI_MAX_USER_EVENTS)
		*entry = published(&user_events[index]);
	return *entry ? PAPI_OK : PAPI_ENOEVNT;
}

static cell_t *bucket_of(cell_t *buckets, const char *name)
{
	unsigned int hash = 0;

	for (; *name; name++)
		hash = hash * 31 + (unsigned char)pc_fold(*name);
	return &buckets[hash % NAME_BUCKETS];
}

static bool add_native(cell_t *buckets, struct pc_entry *entry)
{
	unsigned int index = native_count, block = index / NATIVES_PER_BLOCK;

	if (block == NATIVE_BLOCKS)
		return false;
	if (!native_blocks[block])
		native_blocks[block] =
			calloc(NATIVES_PER_BLOCK, sizeof(struct pc_entry *));
	if (!native_blocks[block])
		return false;
	entry->event.code = (int)index | PAPI_NATIVE_MASK;
	*native_at(index) = entry;
	native_count = index + 1;
	prepend(bucket_of(buckets, entry->name), entry);
	return true;
}

int pc_native_named(const char *name, struct pc_entry **entry, const char **why)
{
	struct pc_entry *built;
	int error;

	*why = NULL;
	for (*entry = *bucket_of(natives_by_name, name); *entry;
	     *entry = (*entry)->next)
		if (pc_name_equal((*entry)->name, name))
			return PAPI_OK;
	if (!pc_machine.cpu)
		return PAPI_ECMP_DISABLED;
	error = pc_native_build(name, &built, why);
	if (error)
		return error;
	if (!add_native(natives_by_name, built)) {
		pc_entry_free(built);
		return PAPI_ENOMEM;
	}
	*entry = built;
	return PAPI_OK;
}

static struct pc_entry *other_named(int component, const char *name,
				    uint64_t meaning)
{
	struct pc_entry *entry;

	if (!others_by_name)
		others_by_name = calloc(NAME_BUCKETS, sizeof(cell_t));
	if (!others_by_name)
		return NULL;
	for (entry = *bucket_of(others_by_name, name); entry;
	     entry = entry->next)
		if (!strcmp(entry->name, name))
			return entry;
	entry = pc_entry_of_component(component, name, meaning);
	if (entry && add_native(others_by_name, entry))
		return entry;
	pc_entry_free(entry);
	return NULL;
}

int pc_events_enter(int component, const char *name, uint64_t meaning,
		    int *event)
{
	struct pc_entry *entry;

	pc_library_lock();
	entry = other_named(component, name, meaning);
	pc_library_unlock();
	if (!entry)
		return pc_fail(PAPI_ENOMEM);
	*event = entry->event.code;
	return PAPI_OK;
}

static int preset_named(const char *name)
{
	return pc_name_after(name, "PAPI_") ? pc_standard_named(name) : -1;
}

/* The cell of this name, or else the first empty one, or else NULL. */
static cell_t *user_cell(const char *name)
{
	for (int i = 0; i < PAPI_MAX_USER_EVENTS; i++) {
		const struct pc_entry *entry = user_events[i];

		if (!entry || pc_name_equal(entry->name, name))
			return &user_events[i];
	}
	return NULL;
}

int pc_entry_named(const char *name, struct pc_entry **entry, const char **why)
{
	int preset = preset_named(name);
	cell_t *cell = user_cell(name);

	*why = NULL;
	if (preset >= 0)
		return preset_at(preset, entry);
	*entry = cell ? *cell : NULL;
	return *entry ? PAPI_OK : pc_native_named(name, entry, why);
}

int pc_define(struct pc_entry *entry)
{
	int preset = preset_named(entry->name);
	cell_t *cell = preset >= 0 ? &presets[preset] : user_cell(entry->name);

	if (!cell)
		return PAPI_ECOUNT;
	prepend(&definitions, entry);
	entry->event.code = preset >= 0 ?
				    preset | PAPI_PRESET_MASK :
				    (int)(cell - user_events) | PAPI_UE_MASK;
	*cell = entry;
	return PAPI_OK;
}

void pc_withdraw_presets(void)
{
	presets_withdrawn = true;
}

bool pc_preset_is_built_in(unsigned int index)
{
	return !presets_withdrawn &&
	       (!presets[index] || presets[index] == built_in_presets[index]);
}

int pc_fail_no_pmu(void)
{
	return pc_fail_because(PAPI_ECMP_DISABLED, "%s", pc_why_no_pmu);
}

__attribute__((noinline)) static int
resolve_slowly(int code, const struct pc_event **event)
{
	struct pc_entry *entry;
	int error;

	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	error = pc_entry_with_code(code, &entry);
	if (error == PAPI_ENOMEM)
		return pc_fail(error);
	if (error)
		return pc_fail_because(
			error,
			"%#x is not the code of an event; PAPI_event_name_to_code() gives those",
			code);
	if (entry->refusal && !pc_machine.cpu)
		return pc_fail_no_pmu();
	if (entry->refusal)
		return pc_fail_because(PAPI_ENOEVNT, "%s is not available: %s",
				       entry->name, entry->refusal);
	*event = &entry->event;
	return PAPI_OK;
}

int pc_event_resolve(int code, const struct pc_event **event)
{
	unsigned int index = code ^ PAPI_PRESET_MASK;
	const struct pc_entry *entry =
		index < PAPI_END_idx ? published(&presets[index]) : NULL;

	if (pc_unlikely(!entry || entry->refusal))
		return resolve_slowly(code, event);
	*event = &entry->event;
	return PAPI_OK;
}

bool pc_event_is_mistaken(int code)
{
	struct pc_entry *entry;

	return !pc_entry_with_code(code, &entry) && entry->mistaken;
}

bool pc_name_is_sound(const char *name)
{
	struct pc_entry *entry;
	const char *why;
	int error;

	pc_library_lock();
	error = pc_entry_named(name, &entry, &why);
	pc_library_unlock();
	return !error && !entry->mistaken;
}

void pc_codes_forget_definitions(void)
{
	for (int i = 0; i < PAPI_END_idx; i++)
		atomic_store_explicit(&presets[i], NULL, memory_order_relaxed);
	for (int i = 0; i < PAPI_MAX_USER_EVENTS; i++)
		atomic_store_explicit(&user_events[i], NULL,
				      memory_order_relaxed);
	free_all(&definitions);
	presets_withdrawn = false;
}

void pc_codes_forget_machine(void)
{
	for (int i = 0; i < PAPI_END_idx; i++) {
		pc_entry_free(built_in_presets[i]);
		built_in_presets[i] = NULL;
	}
	for (int i = 0; native_count && i < NAME_BUCKETS; i++) {
		free_all(&natives_by_name[i]);
		if (others_by_name)
			free_all(&others_by_name[i]);
	}
	native_count = 0;
}
