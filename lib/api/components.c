// SPDX-License-Identifier: BSD-3-Clause
/* The list of components, and the calls that ask about them. */
#include <string.h>

#include "api/api.h"
#include "base/error.h"
#include "base/library.h"
#include "cpu/cpu.h"
#include "rapl/rapl.h"
#include "sde/sde.h"

static PAPI_component_info_t devices_info = {
	.name = "sysdetect",
	.short_name = "sysdetect",
	.description = "The inventory of devices; it has no events",
	.version = PMUCTR_VERSION_STRING,
	.CmpIdx = PC_DEVICE_COMPONENT,
};

static const struct pc_component devices = { .info = &devices_info };

const struct pc_component *const pc_components[PC_COMPONENTS] = {
	[PC_CPU_COMPONENT] = &pc_cpu_component,
	[PC_DEVICE_COMPONENT] = &devices,
	[PC_RAPL_COMPONENT] = &pc_rapl_component,
	[PC_SDE_COMPONENT] = &pc_sde_component,
};

atomic_int pc_components_used = PC_CPU_COMPONENT + 1;

static atomic_bool unwanted[PC_COMPONENTS];
/* Under the library lock. */
static bool described[PC_COMPONENTS];

int pc_component_check(int component)
{
	if (component >= 0 && component < PC_COMPONENTS)
		return PAPI_OK;
	return pc_fail_because(PAPI_ENOCMP,
			       "there is no component %d; the processor's is 0",
			       component);
}

int pc_components_init(void)
{
	int error = PAPI_OK;

	pc_library_lock();
	memset(described, 0, sizeof(described));
	pc_library_unlock();
	for (int i = 0; !error && i < pc_components_used; i++)
		if (pc_components[i]->init)
			error = pc_components[i]->init(!unwanted[i]);
	return error;
}

bool pc_component_use(int component)
{
	pc_library_lock();
	if (pc_components_used <= component)
		pc_components_used = component + 1;
	pc_library_unlock();
	return !unwanted[component];
}

static void describe(int index)
{
	const struct pc_component *component = pc_components[index];

	component->info->initialized = 1;
	if (unwanted[index]) {
		component->info->disabled = PAPI_ECMP_DISABLED;
		strcpy(component->info->disabled_reason, PC_TURNED_OFF);
	}
	if (component->describe)
		component->describe();
	described[index] = true;
}

/* Writes only a change, since other threads may be reading the field. */
static void update(int *field, int value)
{
	if (*field != value)
		*field = value;
}

const PAPI_component_info_t *pc_component_info(int index)
{
	const struct pc_component *component;

	if (index < 0 || index >= PC_COMPONENTS)
		return NULL;
	component = pc_components[index];
	if (component->refresh && pc_initialized() && pc_component_use(index))
		component->refresh();
	pc_library_lock();
	if (!described[index] && pc_initialized())
		describe(index);
	if (component->query) {
		update(&component->info->default_domain,
		       component->query(PAPI_DEFDOM));
		update(&component->info->default_granularity,
		       component->query(PAPI_DEFGRN));
	}
	pc_library_unlock();
	return component->info;
}

int PAPI_num_components(void)
{
	return PC_COMPONENTS;
}

int PAPI_get_component_index(const char *name)
{
	if (!name)
		return pc_fail(PAPI_EINVAL);
	for (int i = 0; i < PC_COMPONENTS; i++)
		if (!strcmp(name, pc_components[i]->info->name) ||
		    !strcmp(name, pc_components[i]->info->short_name))
			return i;
	return pc_fail_because(
		PAPI_ENOCMP,
		"there is no component \"%s\"; papi_component_avail lists those of pmuctr",
		name);
}

static int refuse_after_init(void)
{
	return pc_fail_because(
		PAPI_ENOINIT,
		"a component can only be disabled before PAPI_library_init()");
}

int PAPI_disable_component(int component)
{
	int error = pc_initialized() ? refuse_after_init() :
				       pc_component_check(component);

	if (!error)
		unwanted[component] = true;
	return error;
}

int PAPI_disable_component_by_name(const char *name)
{
	int component = pc_initialized() ? refuse_after_init() :
					   PAPI_get_component_index(name);

	return component < 0 ? component : PAPI_disable_component(component);
}
