// SPDX-License-Identifier: BSD-3-Clause
/* What lies behind a set's values: marks, and the share that was counted. */
#include "set/mark.h"

#include "base/real.h"
#include "set/handle.h"

static int get_running(int handle, struct pc_set **set)
{
	int error = pc_set_get(handle, PC_SAMPLE | PC_IF_BOUND, set);

	if (error || pc_set_state(*set) == PC_RUNNING)
		return error;
	pc_set_put(*set, PAPI_OK);
	return pc_fail_because(
		PAPI_ECLOST,
		"event set %d has stopped, or was started before a fork; start it again",
		handle);
}

size_t pc_set_mark_size(int handle)
{
	struct pc_set *set;
	size_t size;

	if (get_running(handle, &set))
		return 0;
	size = set->component->mark_size ? set->component->mark_size(set) : 0;
	pc_set_put(set, PAPI_OK);
	return size;
}

int pc_set_mark(int handle, void *mark)
{
	struct pc_set *set;
	int error = get_running(handle, &set);

	return error ? error : pc_set_put(set, set->component->mark(set, mark));
}

int pc_set_between(int handle, const void *then, const void *now,
		   long long *values)
{
	struct pc_set *set;
	int error = get_running(handle, &set);

	if (error)
		return error;
	set->component->between(set, then, now, values);
	return pc_set_put(set, PAPI_OK);
}

int pc_set_totals(int handle, const bool *real, long long *values)
{
	struct pc_set *set;
	int error = get_running(handle, &set);

	if (error)
		return error;
	error = set->component->totals(set, values);
	for (int i = 0; !error && i < set->event_count; i++) {
		bool is_real = pc_set_nature(set, i) & PC_REAL;

		if (real[i] && !is_real)
			values[i] = pc_bits_of((double)values[i]);
		else if (!real[i] && is_real)
			values[i] = pc_whole_of(pc_real_of(values[i]));
	}
	return pc_set_put(set, error);
}

int pmuctr_counted_share(int handle, double *shares)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT, &set);

	if (error)
		return error;
	if (!shares)
		return pc_fail_because(pc_set_put(set, PAPI_EINVAL),
				       "the array for the shares is NULL");
	if (set->estimates)
		return pc_set_put(set, set->component->shares(set, shares));
	for (int i = 0; i < set->event_count; i++)
		shares[i] = 1;
	return pc_set_put(set, PAPI_OK);
}
