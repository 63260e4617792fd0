// SPDX-License-Identifier: BSD-3-Clause
/* The calls that make an event set, fill it and ask about it. */
#include "api/api.h"
#include "set/handle.h"

int PAPI_create_eventset(int *handle)
{
	int error;

	if (!pc_initialized())
		return pc_fail(PAPI_ENOINIT);
	if (!handle || *handle != PAPI_NULL)
		return pc_fail_because(
			PAPI_EINVAL,
			"the handle must hold PAPI_NULL when its event set is created");
	error = pc_members_join();
	return error ? error : pc_set_create(handle);
}

int PAPI_destroy_eventset(int *handle)
{
	struct pc_set *set;
	int error;

	if (!handle)
		return pc_fail(PAPI_EINVAL);
	error = pc_set_get(*handle, PC_CHANGE | PC_IF_STOPPED, &set);
	if (error)
		return error;
	if (set->event_count) {
		error = pc_fail_because(
			PAPI_EINVAL,
			"event set %d still holds events; call PAPI_cleanup_eventset() first",
			*handle);
	} else {
		pc_set_destroy(set);
		*handle = PAPI_NULL;
	}
	return pc_set_put(set, error);
}

int PAPI_state(int handle, int *state)
{
	struct pc_set *set;
	int error;

	if (!state)
		return pc_fail(PAPI_EINVAL);
	error = pc_set_get(handle, PC_INSPECT, &set);
	if (error)
		return error;
	*state = pc_set_state(set) >= PC_RUNNING ? PAPI_RUNNING : PAPI_STOPPED;
	if (pc_set_state(set) >= PC_STOPPED)
		*state |= set->component->state_bits(set);
	if (set->watcher)
		*state |= set->watcher->state_bits;
	return pc_set_put(set, PAPI_OK);
}

int PAPI_cleanup_eventset(int handle)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE | PC_IF_STOPPED, &set);

	if (error)
		return error;
	if (pc_set_state(set) != PC_UNBOUND)
		pc_set_clean(set);
	return pc_set_put(set, PAPI_OK);
}

int PAPI_assign_eventset_component(int handle, int component)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE, &set);

	if (error)
		return error;
	error = pc_component_check(component);
	if (!error && pc_set_state(set) != PC_UNBOUND)
		error = pc_fail_because(
			PAPI_EINVAL, "event set %d has its component already",
			handle);
	if (!error && !pc_components[component]->bind)
		error = pc_fail_because(
			PAPI_ECMP,
			"component %d has no events; the processor's is 0",
			component);
	if (!error && pc_unlikely(component) && !pc_component_use(component))
		error = pc_fail_because(PAPI_ECMP_DISABLED, "component %d: %s",
					component, PC_TURNED_OFF);
	if (!error)
		error = pc_set_bind(set, pc_components[component]);
	return pc_set_put(set, error);
}

int PAPI_get_eventset_component(int handle)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT | PC_IF_BOUND, &set);

	return error ? error : pc_set_put(set, set->component->info->CmpIdx);
}

int PAPI_add_event(int handle, int code)
{
	const struct pc_component *component;
	const struct pc_event *event;
	struct pc_set *set;
	int error = pc_set_get(handle, PC_CHANGE | PC_IF_STOPPED, &set);

	if (pc_unlikely(error))
		return error;
	error = pc_event_resolve(code, &event);
	component = pc_components[error ? PC_CPU_COMPONENT : event->component];
	/* As in PAPI, the code of any event binds the set, even if it fails. */
	if (pc_set_state(set) == PC_UNBOUND && (code & PAPI_UE_MASK))
		error = pc_set_bind(set, component) ?: error;
	if (pc_unlikely(!error && set->component != component))
		error = pc_fail_because(
			PAPI_EINVAL,
			"event set %d belongs to another component; use a set for each",
			handle);
	return pc_set_put(set, error ? error : pc_set_add(set, event));
}

int PAPI_remove_event(int handle, int code)
{
	struct pc_set *set;
	int index, error = pc_set_get(handle, PC_CHANGE | PC_IF_STOPPED, &set);

	if (error)
		return error;
	index = pc_set_find_event(set, code);
	if (index >= 0)
		pc_set_remove(set, index);
	else
		error = pc_fail_because(PAPI_EINVAL,
					"event %#x is not in event set %d",
					code, handle);
	return pc_set_put(set, error);
}

typedef int (*event_call)(int handle, int code);

static int by_name(event_call call, int handle, const char *name)
{
	int code, error = PAPI_event_name_to_code(name, &code);

	return error ? error : call(handle, code);
}

int PAPI_add_named_event(int handle, const char *name)
{
	return by_name(PAPI_add_event, handle, name);
}

int PAPI_remove_named_event(int handle, const char *name)
{
	return by_name(PAPI_remove_event, handle, name);
}

/* After a partial success, PAPI returns how many were done. */
static int for_each(event_call call, int handle, const int *codes, int number)
{
	if (!codes || number <= 0)
		return pc_fail(PAPI_EINVAL);
	for (int i = 0; i < number; i++) {
		int error = call(handle, codes[i]);

		if (error)
			return i ? i : error;
	}
	return PAPI_OK;
}

int PAPI_add_events(int handle, int *codes, int number)
{
	return for_each(PAPI_add_event, handle, codes, number);
}

int PAPI_remove_events(int handle, int *codes, int number)
{
	return for_each(PAPI_remove_event, handle, codes, number);
}

int PAPI_num_events(int handle)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT, &set);

	return error ? error : pc_set_put(set, set->event_count);
}

int PAPI_list_events(int handle, int *codes, int *number)
{
	struct pc_set *set;
	int error;

	if (!number || *number < 0 || (*number && !codes))
		return pc_fail(PAPI_EINVAL);
	error = pc_set_get(handle, PC_INSPECT, &set);
	if (error)
		return error;
	for (int i = 0; i < *number && i < set->event_count; i++)
		codes[i] = set->events[i].event->code;
	if (!*number || *number > set->event_count)
		*number = set->event_count;
	return pc_set_put(set, PAPI_OK);
}

int PAPI_read_ts(int handle, long long *values, long long *cycles)
{
	int error;

	if (!cycles)
		return pc_fail(PAPI_EINVAL);
	error = PAPI_read(handle, values);
	if (!error || error == PAPI_ECLOST)
		*cycles = PAPI_get_real_cyc();
	return error;
}
