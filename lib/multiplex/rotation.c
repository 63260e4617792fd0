// SPDX-License-Identifier: BSD-3-Clause
#include "multiplex/rotation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "multiplex/schedule.h"

#define READER_PAUSE_NS 10000

static int configure(const struct pc_rotation *rotation,
		     const struct pc_group *group, struct pmuctr_config *config)
{
	config->event_count = group->term_count;
	config->events = (uintptr_t)group->assignment;
	config->spare = rotation->grouping.counters;
	return pc_driver_configure(rotation->job.context, config);
}

/* Turns wait for the exec: a configuration before it would start counting. */
static int check_for_exec(struct pc_rotation *rotation)
{
	struct pmuctr_counts counts;
	int error = pc_driver_read(rotation->job.context, 0, &counts);

	if (error)
		return error;
	rotation->awaits_exec = !pc_running_time(&counts);
	return counts.status & PMUCTR_STATUS_ENDED ? -ESRCH : 0;
}

static int change_group(struct pc_rotation *rotation, uint64_t mean)
{
	const struct pc_grouping *grouping = &rotation->grouping;
	struct pc_turn ended = { .group = rotation->group };
	struct pmuctr_config config = { .previous = (uintptr_t)&ended.counts };
	int current = (int)(ended.group - grouping->groups);
	const struct pc_group *next = &grouping->groups[pc_turn_group(
		rotation->group_ran, grouping->group_count, current, mean,
		&rotation->random)];
	int error;

	__atomic_add_fetch(&rotation->sequence, 1, __ATOMIC_SEQ_CST);
	error = configure(rotation, next, &config);
	if (!error) {
		pc_ledger_enter(rotation->ledger, rotation->job.set, &ended);
		__atomic_store_n(&rotation->group, next, __ATOMIC_RELEASE);
		rotation->group_ran[current] += pc_running_time(&ended.counts);
	}
	__atomic_add_fetch(&rotation->sequence, 1, __ATOMIC_RELEASE);
	return error;
}

static uint64_t take_turn(struct pc_rotor *rotor)
{
	struct pc_rotation *rotation = (struct pc_rotation *)rotor;
	uint64_t mean = pc_turn_mean(rotation->job.turn_ns, rotation->age);
	uint64_t length = pc_turn_length(mean, &rotation->random);
	int error;

	if (rotation->awaits_exec) {
		error = check_for_exec(rotation);
	} else {
		error = change_group(rotation, mean);
		rotation->age += length;
	}
	/* After a passing failure the present group runs for longer. */
	if (!error || error == -EAGAIN || error == -ENOMEM)
		return length;
	if (error != -ESRCH)
		__atomic_store_n(&rotation->failure, error, __ATOMIC_RELAXED);
	return PC_ROTOR_FINISHED;
}

void pc_rotation_destroy(struct pc_rotation *rotation)
{
	pc_rotator_release(&rotation->rotor);
	free(rotation->grouping.groups);
	free(rotation->ledger);
}

/* Starts the first group, with a grouping that leaves out what others hold. */
static int claim_counters(struct pc_rotation *rotation)
{
	const struct pc_multiplex_job *job = &rotation->job;
	struct pc_grouping *grouping = &rotation->grouping;

	for (uint64_t taken = 0;;) {
		struct pmuctr_config config = { .flags = job->config_flags };
		int error = PAPI_OK;

		if (!grouping->groups || grouping->avoided != taken) {
			free(grouping->groups);
			grouping->groups = NULL;
			error = pc_make_groups(job->set, job->modes, taken,
					       grouping);
		}
		if (error)
			return error;
		error = configure(rotation, grouping->groups, &config);
		if (error != -ENOSPC || !(config.taken & ~taken))
			return error ? pc_driver_fail(error) : PAPI_OK;
		taken |= config.taken;
	}
}

int pc_rotation_start(struct pc_rotation *rotation,
		      const struct pc_multiplex_job *job)
{
	int error = pc_rotator_hold(&rotation->rotor);

	rotation->job = *job;
	rotation->rotor.turn = take_turn;
	/* The clock seeds the turns, so runs and threads do not err alike. */
	rotation->random ^= pc_monotonic_ns();
	if (error)
		return error;
	rotation->awaits_exec = job->config_flags & PMUCTR_CONFIG_ON_EXEC;
	rotation->age = 0;
	rotation->failure = 0;
	memset(rotation->group_ran, 0, sizeof(rotation->group_ran));
	pc_ledger_clear(rotation->ledger, job->set);

	error = claim_counters(rotation);
	if (error)
		return error;
	rotation->group = rotation->grouping.groups;
	if (rotation->grouping.group_count > 1)
		pc_rotator_add(&rotation->rotor,
			       pc_turn_mean(rotation->job.turn_ns, 0));
	return PAPI_OK;
}

int pc_rotation_stop(struct pc_rotation *rotation)
{
	sigset_t all, old;
	struct pc_turn last;
	int error;

	pc_rotator_remove(&rotation->rotor);
	last.group = rotation->group;
	error = pc_driver_stop(rotation->job.context, &last.counts);

	/* Signals are blocked, or a handler could see the last turn twice. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	if (!error)
		pc_ledger_enter(rotation->ledger, rotation->job.set, &last);
	rotation->group = NULL;
	rotation->sequence += 2;
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return error ? pc_driver_fail(error) : PAPI_OK;
}

int pc_snapshot_take(struct pc_snapshot *snapshot,
		     const struct pc_rotation *rotation)
{
	struct pc_turn *turn = &snapshot->turn;

	snapshot->rotation = rotation;
	/* A reader sleeps and does not spin, as it may outrank the rotator. */
	while ((snapshot->sequence = __atomic_load_n(&rotation->sequence,
						     __ATOMIC_ACQUIRE)) &
	       1)
		pc_pause(READER_PAUSE_NS);

	turn->group = __atomic_load_n(&rotation->group, __ATOMIC_ACQUIRE);
	if (turn->group) {
		int error =
			pc_driver_read(rotation->job.context, 0, &turn->counts);

		if (error)
			return pc_driver_fail(error);
	} else {
		memset(&turn->counts, 0, sizeof(turn->counts));
	}
	pc_ledger_summary(rotation->ledger, turn, &snapshot->summary);
	pc_software_counts(&snapshot->summary, snapshot->mark.software);
	return PAPI_OK;
}

const struct pc_mark *pc_snapshot_mark(struct pc_snapshot *snapshot, int index)
{
	const struct pc_rotation *rotation = snapshot->rotation;

	pc_ledger_account(rotation->ledger, rotation->job.set, &snapshot->turn,
			  index, &snapshot->mark.account);
	return &snapshot->mark;
}

bool pc_snapshot_is_stale(const struct pc_snapshot *snapshot)
{
	return __atomic_load_n(&snapshot->rotation->sequence,
			       __ATOMIC_ACQUIRE) != snapshot->sequence;
}
