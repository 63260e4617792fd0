// SPDX-License-Identifier: BSD-3-Clause
/* The table of operations for energy. A value is a difference of totals. */
#include <errno.h>
#include <stdlib.h>

#include "base/error.h"
#include "rapl/events.h"
#include "rapl/rapl.h"
#include "set/ambient.h"

/* What the meters of one event add up to. */
struct sum {
	uint64_t units, gaps;
};

struct part {
	struct pc_ambient_part ambient;
	struct pc_context hold;
	/* Those that any of the set's events uses. */
	struct pmuctr_energy *meters;
	unsigned int meter_count;
	struct sum at_start[PC_SET_MAX_EVENTS], at_reset[PC_SET_MAX_EVENTS];
};

static struct part *part_of(const struct pc_set *set)
{
	return set->parts[PC_RAPL_COMPONENT];
}

static bool is_used(const struct pc_set *set, const struct pmuctr_energy *meter)
{
	for (int i = 0; i < set->event_count; i++)
		if (pc_rapl_uses(set->events[i].event, meter))
			return true;
	return false;
}

static int choose_meters(struct pc_set *set)
{
	struct part *part = part_of(set);

	part->meter_count = 0;
	for (unsigned int i = 0;; i++) {
		struct pmuctr_energy meter = { .meter = i }, *more;
		int error = pc_driver_describe_meter(&meter);

		if (error)
			return error == -ENOENT ? PAPI_OK : pc_rapl_fail(error);
		if (!is_used(set, &meter))
			continue;
		more = reallocarray(part->meters, part->meter_count + 1,
				    sizeof(meter));
		if (!more)
			return pc_fail(PAPI_ENOMEM);
		part->meters = more;
		part->meters[part->meter_count++] = meter;
	}
}

/* Reads each meter once, so that the events of one meter agree. */
static int add_up(const struct pc_set *set, struct sum *sums)
{
	const struct part *part = part_of(set);

	for (int i = 0; i < set->event_count; i++)
		sums[i] = (struct sum){ 0 };
	for (unsigned int m = 0; m < part->meter_count; m++) {
		struct pmuctr_energy meter = { .meter = part->meters[m].meter };
		int error = pc_driver_read_meter(&part->hold, &meter);

		if (error)
			return pc_rapl_fail(error);
		for (int i = 0; i < set->event_count; i++) {
			if (!pc_rapl_uses(set->events[i].event, &meter))
				continue;
			sums[i].units += meter.total;
			sums[i].gaps += meter.gaps;
		}
	}
	return PAPI_OK;
}

static int subtract(const struct pc_set *set, const struct sum *then,
		    const struct sum *now, long long *values)
{
	const struct part *part = part_of(set);
	const char *flaw = NULL;

	for (int i = 0; i < set->event_count; i++) {
		const struct pc_event *event = set->events[i].event;
		const struct pmuctr_energy *meter = part->meters;

		while (meter < part->meters + part->meter_count - 1 &&
		       !pc_rapl_uses(event, meter))
			meter++;
		if (!pc_rapl_value(event, meter, now[i].units - then[i].units,
				   &values[i]))
			flaw = "a long long holds only 9.2 GJ in nanojoules; reset the set more often, or use the event that ends in _CNT";
		if (now[i].gaps != then[i].gaps && !pc_rapl_nature(event))
			flaw = "the machine slept or stood still, or all CPUs of a package were offline; reset the set";
	}
	return flaw ? pc_fail_because(PAPI_ECLOST, "the energy is short: %s",
				      flaw) :
		      PAPI_OK;
}

static int start(struct pc_set *set)
{
	struct part *part = part_of(set);
	int error = choose_meters(set);

	if (error)
		return error;
	if (!part->meter_count)
		return pc_rapl_fail(-ENODEV);
	error = pc_driver_hold_meters(&part->hold);
	if (error)
		return pc_rapl_fail(error);
	error = add_up(set, part->at_start);
	if (error)
		pc_driver_release_meters(&part->hold);
	for (int i = 0; i < set->event_count; i++)
		part->at_reset[i] = part->at_start[i];
	return error;
}

static int read_values(struct pc_set *set, long long *values, bool reset)
{
	struct part *part = part_of(set);
	struct sum now[set->event_count];
	int error = add_up(set, now);

	if (error)
		return error;
	if (values)
		error = subtract(set, part->at_reset, now, values);
	for (int i = 0; reset && i < set->event_count; i++)
		part->at_reset[i] = now[i];
	return error;
}

static int totals(struct pc_set *set, long long *values)
{
	struct sum now[set->event_count];

	return add_up(set, now) ?:
		       subtract(set, part_of(set)->at_start, now, values);
}

static int refuse_write(struct pc_set *set, const long long *values)
{
	return pc_fail_because(
		PAPI_ECMP,
		"energy cannot be written; PAPI_reset() makes it count from 0");
}

static int stop(struct pc_set *set, long long *values)
{
	int error = read_values(set, values, false);

	pc_driver_release_meters(&part_of(set)->hold);
	return error;
}

static struct pc_set *running(void)
{
	return pc_ambient_armed(PC_RAPL_COMPONENT);
}

const struct pc_component pc_rapl_component = {
	.info = &pc_rapl_info,
	.refresh = pc_rapl_refresh,
	.find = pc_rapl_find,
	.next = pc_rapl_next,
	.nature = pc_rapl_nature,
	.event_info = pc_rapl_event_info,
	.part_size = sizeof(struct part),
	.start = start,
	.read = read_values,
	.totals = totals,
	.write = refuse_write,
	.stop = stop,
	.running = running,
	PC_AMBIENT_OPERATIONS,
};
