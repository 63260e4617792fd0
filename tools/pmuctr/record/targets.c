// SPDX-License-Identifier: BSD-3-Clause
/* A context for each CPU or thread that is recorded. */
#include <errno.h>

#include "common/events.h"
#include "pmuctr/record/rings.h"

static int configure(struct targets *targets, const struct pc_context *context)
{
	struct pmuctr_config config = {
		.flags = PMUCTR_CONFIG_RECORD | PMUCTR_CONFIG_GIVE_WAY |
			 PMUCTR_CONFIG_KERNEL_ADDRESSES,
		.event_count = targets->choice->term_count,
		.events = (uintptr_t)targets->choice->terms,
	};
	int error;

	if (records_command(targets->request))
		config.flags |= PMUCTR_CONFIG_ON_EXEC;
	error = pc_driver_configure(context, &config);
	if (error)
		pc_driver_fail_config(error, &config);
	return error;
}

/* Nobody asked for cycles by name, and the clock tells nearly the same. */
static bool falls_to_clock(struct targets *targets, int error)
{
	if (targets->request->event_list_count || targets->count ||
	    is_clock(targets->choice->terms) ||
	    (error != -EOPNOTSUPP && error != -ENODATA && error != -EIO &&
	     error != -EADDRINUSE && error != -ENOSPC))
		return false;
	warn_user("sampling on " CLOCK_NAME
		  ", as no counter of cycles can interrupt here");
	choose_sampled_events(targets->request, true, targets->choice);
	return true;
}

static void start_target(struct targets *targets, int id)
{
	const struct record_request *request = targets->request;
	struct pc_context *context = &targets->contexts[targets->count];
	struct pmuctr_open target = { .target = PMUCTR_TARGET_CPU, .id = id };
	int error;

	if (!request->cpus.count) {
		target.target = PMUCTR_TARGET_TASK;
		target.flags = request->no_inherit ? 0 : PMUCTR_OPEN_INHERIT;
	}
	error = pc_driver_open(context, target);
	if (!error) {
		error = configure(targets, context);
		if (error && falls_to_clock(targets, error))
			error = configure(targets, context);
	}
	if (!error)
		targets->count++;
	else if (request->pids.count && task_has_ended(id))
		pc_driver_close(context);
	else
		die("%s", pmuctr_last_error());
}

static bool start_each(void *data, const struct numbers *ids)
{
	struct targets *targets = data;

	stop_targets(targets);
	targets->contexts = allocate(ids->count, sizeof(*targets->contexts));
	for (int i = 0; i < ids->count; i++)
		start_target(targets, ids->items[i]);
	return !targets->request->no_inherit;
}

void start_targets(struct targets *targets, int child)
{
	const struct record_request *request = targets->request;

	if (request->cpus.count)
		start_each(targets, &request->cpus);
	else if (request->pids.count)
		attach_to_threads(&request->pids, start_each, targets);
	else if (request->tids.count)
		start_each(targets, &request->tids);
	else
		start_each(targets, &(struct numbers){ &child, 1 });
	if (!targets->count)
		die("the process has ended");
}

uint32_t stop_targets(struct targets *targets)
{
	uint32_t status = 0;

	while (targets->count) {
		struct pc_context *context =
			&targets->contexts[--targets->count];
		struct pmuctr_counts counts;

		if (!pc_driver_read_all(context, true, &counts, NULL, 0))
			status |= counts.status;
		pc_driver_close(context);
	}
	free(targets->contexts);
	targets->contexts = NULL;
	return status;
}
