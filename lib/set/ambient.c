// SPDX-License-Identifier: BSD-3-Clause
#include "set/ambient.h"

#include <string.h>

#include "base/error.h"
#include "base/library.h"

/* The armed set that the thread last started. Another thread may stop it. */
static __thread struct pc_set *armed[PC_COMPONENTS]
	__attribute__((tls_model("initial-exec")));

static struct pc_ambient_part *part_of(const struct pc_set *set)
{
	return set->parts[set->component->info->CmpIdx];
}

int pc_ambient_query(int option)
{
	if (option == PAPI_DEFDOM)
		return PAPI_DOM_ALL;
	return option == PAPI_DEFGRN ? PAPI_GRN_SYS : PC_SET_MAX_EVENTS;
}

int pc_ambient_bind(struct pc_set *set)
{
	return PAPI_OK;
}

void pc_ambient_nothing(struct pc_set *set)
{
}

int pc_ambient_zero(const struct pc_set *set)
{
	return 0;
}

int pc_ambient_admit(struct pc_set *set, const struct pc_event *event)
{
	return PAPI_OK;
}

/* Tools give all their sets these options, which change no value here. */
int pc_ambient_set_option(struct pc_set *set, int option,
			  const PAPI_option_t *value)
{
	if (option != PAPI_ATTACH && option != PAPI_DETACH &&
	    option != PAPI_CPU_ATTACH)
		return PAPI_OK;
	return pc_fail_because(
		PAPI_ECMP,
		"the values of the component %s belong to no task or CPU; start its set without attaching it",
		set->component->info->name);
}

int pc_ambient_get_option(const struct pc_set *set, int option,
			  PAPI_option_t *value)
{
	if (option == PAPI_DOMAIN)
		value->domain.domain = pc_ambient_query(PAPI_DEFDOM);
	else if (option == PAPI_GRANUL)
		value->granularity.granularity = pc_ambient_query(PAPI_DEFGRN);
	else if (option == PAPI_INHERIT)
		value->inherit.inherit = PAPI_INHERIT_NONE;
	return option == PAPI_DETACH;
}

struct pc_set *pc_ambient_armed(int component)
{
	struct pc_set *set = armed[component];
	const struct pc_ambient_part *part = set ? set->parts[component] : NULL;

	return part && part->runner == pc_local.token ? set : NULL;
}

int pc_ambient_claim(struct pc_set *set)
{
	int component = set->component->info->CmpIdx;

	if (set->watcher && pc_ambient_armed(component))
		return pc_fail_because(
			PAPI_EISRUN,
			"this thread already runs an armed set of the component %s; put all its armed events in one set",
			set->component->info->name);
	if (set->watcher)
		armed[component] = set;
	else if (armed[component] == set)
		armed[component] = NULL;
	part_of(set)->runner = pc_token();
	return PAPI_OK;
}

void pc_ambient_release(struct pc_set *set)
{
	part_of(set)->runner = 0;
}

bool pc_ambient_runs_elsewhere(const struct pc_set *set)
{
	uint32_t runner = part_of(set)->runner;

	return runner && runner != pc_token();
}

/* Writes only a change, since other threads may be reading the fields. */
void pc_ambient_publish(PAPI_component_info_t *info, int events, int disabled,
			const char *reason)
{
	pc_library_lock();
	if (!info->available_domains) {
		info->available_domains = pc_ambient_query(PAPI_DEFDOM);
		info->available_granularities = pc_ambient_query(PAPI_DEFGRN);
	}
	if (info->num_native_events != events)
		info->num_native_events = events;
	if (info->disabled != disabled)
		info->disabled = disabled;
	if (strcmp(info->disabled_reason, reason) != 0)
		snprintf(info->disabled_reason, sizeof(info->disabled_reason),
			 "%s", reason);
	pc_library_unlock();
}
