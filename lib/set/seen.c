// SPDX-License-Identifier: BSD-3-Clause
#include "set/seen.h"

#include "base/clock.h"
#include "set/handle.h"

static int see_all(struct pc_set *set, struct pc_seen *seen)
{
	bool running = pc_set_state(set) >= PC_RUNNING;
	long long values[PC_SET_MAX_EVENTS];
	int error = running ? set->component->totals(set, values) : PAPI_OK;
	uint64_t ns = pc_monotonic_ns();

	if (error && error != PAPI_ECLOST)
		return error;
	for (int i = 0; i < set->event_count; i++)
		seen[i] = (struct pc_seen){ running ? values[i] : set->saved[i],
					    ns, ns,
					    set->events[i].event->linear,
					    false };
	return error;
}

int pc_set_seen(int handle, struct pc_seen *seen)
{
	struct pc_set *set;
	int error = pc_set_get(handle, PC_SAMPLE, &set);

	if (error)
		return error;
	return pc_set_put(set, set->estimates ?
				       set->component->seen(set, false, seen) :
				       see_all(set, seen));
}

static double share(const struct pc_seen *seen)
{
	if (seen->counted_ns >= seen->enabled_ns)
		return 1;
	return (double)seen->counted_ns / (double)seen->enabled_ns;
}

int pmuctr_counted_share(int handle, double *shares)
{
	struct pc_seen seen[PC_SET_MAX_EVENTS];
	struct pc_set *set;
	int error = pc_set_get(handle, PC_INSPECT, &set);

	if (error)
		return error;
	if (!shares)
		return pc_fail_because(pc_set_put(set, PAPI_EINVAL),
				       "the array for the shares is NULL");
	if (set->estimates)
		error = set->component->seen(set, true, seen);
	for (int i = 0; !error && i < set->event_count; i++)
		shares[i] = set->estimates ? share(&seen[i]) : 1;
	return pc_set_put(set, error);
}
