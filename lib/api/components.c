// SPDX-License-Identifier: BSD-3-Clause
#include "set/component.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "set/set.h"
#include "base/library.h"

atomic_int pc_domain_default = PAPI_DOM_USER;
atomic_int pc_granularity_default = PAPI_GRN_THR;

static atomic_bool unwanted[PC_COMPONENTS];

/* Under the library lock. The rest is filled in when a program asks. */
static bool described;
static PAPI_component_info_t components[PC_COMPONENTS] = {
	[PC_CPU_COMPONENT] = {
		/* Tools know the processor's component by this name. */
		.name = "perf_event",
		.short_name = "pmuctr",
		.description = "Processor counters through the pmuctr module, without perf_event",
		.version = PMUCTR_VERSION_STRING,
		.CmpIdx = PC_CPU_COMPONENT,
		.available_granularities = PAPI_GRN_THR | PAPI_GRN_SYS,
		.hardware_intr = 1,
		.fast_real_timer = 1,
		.attach = 1,
		.cntr_umasks = 1,
		.cpu = 1,
		.inherit = 1,
	},
	[PC_DEVICE_COMPONENT] = {
		.name = "sysdetect",
		.short_name = "sysdetect",
		.description = "The inventory of devices; it has no events",
		.version = PMUCTR_VERSION_STRING,
		.CmpIdx = PC_DEVICE_COMPONENT,
	},
};

int pc_component_check(int component)
{
	if (component >= 0 && component < PC_COMPONENTS)
		return PAPI_OK;
	return pc_fail_because(PAPI_ENOCMP,
			       "there is no component %d; the processor's is 0",
			       component);
}

bool pc_component_wanted(void)
{
	return !unwanted[PC_CPU_COMPONENT];
}

void pc_components_init(void)
{
	pc_library_lock();
	described = false;
	pc_library_unlock();
}

/* A host kernel is the supervisor too, wherever it runs. */
int pc_available_domains(void)
{
	return pc_driver_flags() & PMUCTR_INFO_KERNEL ?
		       PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR :
		       PAPI_DOM_USER;
}

int PAPI_num_cmp_hwctrs(int component)
{
	const struct pmuctr_info *info = pc_driver_info();
	int error = pc_initialized() ? pc_component_check(component) :
				       pc_fail(PAPI_ENOINIT);
	uint64_t everywhere = ~0ULL;

	if (error || !info || component != PC_CPU_COMPONENT)
		return error;
	/* Programs add this many events of any sort, so only general ones. */
	for (unsigned int kind = 0; kind < info->kind_count; kind++)
		everywhere &= info->kinds[kind].counters;
	return __builtin_popcountll(everywhere & ((1ULL << PMUCTR_FIXED) - 1));
}

int PAPI_num_hwctrs(void)
{
	return PAPI_num_cmp_hwctrs(PC_CPU_COMPONENT);
}

static void describe_cpu(PAPI_component_info_t *cpu)
{
	const struct pmuctr_info *info = pc_driver_info();

	snprintf(cpu->disabled_reason, sizeof(cpu->disabled_reason), "%s",
		 pc_driver_disabled_reason(&cpu->disabled));
	snprintf(cpu->kernel_version, sizeof(cpu->kernel_version), "ABI %u",
		 info ? info->abi_version : 0);
	cpu->initialized = 1;
	cpu->num_cntrs = PAPI_num_hwctrs();
	cpu->num_mpx_cntrs = PC_SET_MAX_EVENTS;
	cpu->hardware_intr_sig = SIGRTMIN + 2;
	cpu->fast_counter_read = info != NULL;
	cpu->fast_virtual_timer = info && info->tick_hz;
	pc_events_describe_component(cpu);
}

static void describe_devices(PAPI_component_info_t *devices)
{
	devices->initialized = 1;
	if (unwanted[PC_DEVICE_COMPONENT]) {
		devices->disabled = PAPI_ECMP_DISABLED;
		strcpy(devices->disabled_reason,
		       "the program turned it off, with PAPI_disable_component()");
	}
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
	PAPI_component_info_t *cpu = &components[PC_CPU_COMPONENT];

	if (component < 0 || component >= PC_COMPONENTS)
		return NULL;
	pc_library_lock();
	if (!described && pc_initialized()) {
		describe_cpu(cpu);
		describe_devices(&components[PC_DEVICE_COMPONENT]);
		cpu->available_domains = pc_available_domains();
		described = true;
	}
	/* Other threads may be reading these, so write only what has changed. */
	if (cpu->default_domain != pc_default_domain())
		cpu->default_domain = pc_default_domain();
	if (cpu->default_granularity != pc_default_granularity())
		cpu->default_granularity = pc_default_granularity();
	pc_library_unlock();
	return &components[component];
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
		if (!strcmp(name, components[i].name) ||
		    !strcmp(name, components[i].short_name))
			return i;
	return pc_fail_because(
		PAPI_ENOCMP,
		"there is no component \"%s\"; pmuctr has only the processor's (\"perf_event\") and \"sysdetect\"",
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
