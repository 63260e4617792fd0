// SPDX-License-Identifier: BSD-3-Clause
/*
 * Whom a set counts. Another task or a CPU has a context of the set's own. That
 * is opened when the option is set, so that a mistake shows at once and so that
 * children are followed from then on.
 */
#include "cpu/follow.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "cpu/part.h"
#include "base/library.h"

static int open_context(struct pc_context *context, enum pc_target target,
			int id, uint32_t flags)
{
	if (target == PC_TARGET_CPU)
		return pc_driver_open_cpu(context, id);
	if (target == PC_TARGET_TASK)
		return pc_driver_open_task(context, id ? id : gettid(), flags);
	return PAPI_OK;
}

/* Changes nothing if it fails. */
static int retarget(struct pc_set *set, enum pc_target target, int id,
		    uint32_t flags)
{
	struct pc_context context = { 0 };
	int error = PAPI_OK;

	if (target != PC_TARGET_SELF && set->watcher)
		return pc_fail_because(
			PAPI_ECOMBO,
			"a set that overflows or profiles can only count the thread that starts it; use a set for each thread");
	/* The rotator's thread must be older than the context, or be counted. */
	if ((flags & PMUCTR_OPEN_INHERIT) && (set->state & PAPI_MULTIPLEXING))
		error = pc_rotator_prepare();
	if (!error)
		error = open_context(&context, target, id, flags);
	if (error)
		return error;
	pc_set_invalidate(set);
	if (set->target != PC_TARGET_SELF)
		pc_driver_close(&set->context);
	set->context = context;
	set->target = target;
	set->target_id = id;
	set->open_flags = flags;
	set->inherit = flags & PMUCTR_OPEN_INHERIT;
	return PAPI_OK;
}

static int retarget_task(struct pc_set *set, int tid, uint32_t flags)
{
	return retarget(set, tid || flags ? PC_TARGET_TASK : PC_TARGET_SELF,
			tid, flags);
}

int pc_set_open_target(struct pc_set *set)
{
	bool was_open = set->context.opening;
	int error;

	if (pc_driver_reaches(&set->context))
		return PAPI_OK;
	error = retarget(set, set->target, set->target_id, set->open_flags);
	/* The children so far went with the descriptor: say so, once. */
	if (!error && was_open && set->inherit)
		return pc_driver_fail(-EBADF);
	return error;
}

static int refuse_for_cpu(const struct pc_set *set)
{
	return pc_fail_because(
		PAPI_ECMP,
		"event set %d counts a whole CPU, so it cannot follow a task; use another set",
		set->handle);
}

int pc_set_attach(struct pc_set *set, unsigned long tid)
{
	int error;

	if (set->state & PAPI_ATTACHED)
		return pc_fail_because(
			PAPI_EINVAL,
			"event set %d is attached already; detach it first",
			set->handle);
	if (set->target == PC_TARGET_CPU)
		return refuse_for_cpu(set);
	if (tid > INT_MAX)
		return pc_fail_because(
			PAPI_EINVAL,
			"%#lx is no thread id; give one from gettid() or fork(), not from pthread_self()",
			tid);
	error = retarget_task(set, tid ? (int)tid : gettid(), set->open_flags);
	if (!error)
		set->state |= PAPI_ATTACHED;
	return error;
}

int pc_set_detach(struct pc_set *set)
{
	int error;

	if (!(set->state & PAPI_ATTACHED))
		return pc_fail_because(PAPI_EINVAL,
				       "event set %d is not attached",
				       set->handle);
	error = retarget_task(set, 0, set->open_flags);
	if (!error)
		set->state &= ~PAPI_ATTACHED;
	return error;
}

int pc_set_inherit(struct pc_set *set, int inherit)
{
	if (inherit != PAPI_INHERIT_ALL && inherit != PAPI_INHERIT_NONE)
		return pc_fail_because(
			PAPI_EINVAL,
			"%d is neither PAPI_INHERIT_ALL nor PAPI_INHERIT_NONE",
			inherit);
	if (set->target == PC_TARGET_CPU)
		return refuse_for_cpu(set);
	if (set->inherit == inherit)
		return PAPI_OK;
	return retarget_task(set, set->target_id,
			     set->open_flags ^ PMUCTR_OPEN_INHERIT);
}

static int retarget_cpu(struct pc_set *set, int cpu)
{
	int error;

	if (set->target == PC_TARGET_TASK)
		return pc_fail_because(
			PAPI_ECMP,
			"event set %d is attached or inherits, so it cannot count a whole CPU; use another set",
			set->handle);
	error = retarget(set, PC_TARGET_CPU, cpu, 0);
	if (!error)
		set->granularity = PAPI_GRN_SYS;
	return error;
}

int pc_set_attach_cpu(struct pc_set *set, unsigned int cpu)
{
	int error = retarget_cpu(set, cpu > INT_MAX ? INT_MAX : (int)cpu);

	if (!error)
		set->state |= PAPI_CPU_ATTACHED;
	return error;
}

int pc_set_granularity(struct pc_set *set, int granularity)
{
	int error;

	if (granularity == set->granularity)
		return PAPI_OK;
	if (granularity == PAPI_GRN_SYS)
		return retarget_cpu(set, sched_getcpu());
	if (set->state & PAPI_CPU_ATTACHED)
		return refuse_for_cpu(set);
	error = retarget_task(set, 0, 0);
	if (!error)
		set->granularity = granularity;
	return error;
}

int pc_set_multiplex(struct pc_set *set, int ns, int flags)
{
	int error = PAPI_OK;

	if (set->state & PAPI_MULTIPLEXING)
		return pc_fail_because(PAPI_EINVAL,
				       "event set %d is multiplexed already",
				       set->handle);
	if (ns < 0 || (flags & ~PAPI_MULTIPLEX_FORCE_SW))
		return pc_fail_because(
			PAPI_EINVAL,
			"multiplexing takes a time of 0 or more, and no flag but PAPI_MULTIPLEX_FORCE_SW");
	pc_set_invalidate(set);
	set->state |= PAPI_MULTIPLEXING;
	set->multiplex_ns = ns ? ns : pc_default_multiplex_ns();
	set->multiplex_flags = flags;
	if (set->inherit)
		error = retarget_task(set, set->target_id, set->open_flags);
	if (error)
		set->state &= ~PAPI_MULTIPLEXING;
	return error;
}

int pc_set_follow(int handle, int tid, unsigned int how)
{
	uint32_t flags =
		(how & PC_FOLLOW_CHILDREN ? PMUCTR_OPEN_INHERIT : 0) |
		(how & PC_FOLLOW_EACH_TASK ? PMUCTR_OPEN_KEEP_TASKS : 0);
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_CHANGE_STOPPED, &set);

	if (error)
		return error;
	error = retarget(set, PC_TARGET_TASK, tid, flags);
	if (!error) {
		set->state |= PAPI_ATTACHED;
		set->config_flags =
			how & PC_FOLLOW_FROM_EXEC ? PMUCTR_CONFIG_ON_EXEC : 0;
	}
	pc_set_put(set);
	return error;
}

static int read_task(struct pc_set *set, unsigned int task,
		     struct pmuctr_counts *counts, long long *values)
{
	int error;

	if (set->target == PC_TARGET_SELF || !set->engine)
		return pc_fail(PAPI_ENOTRUN);
	if (values && set->engine != &pc_direct_engine)
		return pc_fail_because(
			PAPI_ECOMBO,
			"multiplexed events cannot be counted task by task; count fewer events");
	error = pc_driver_read(&set->context, task, counts);
	if (error)
		return error == -ESRCH ? PAPI_ENOEVNT : pc_driver_fail(error);
	if (values)
		pc_direct_values(set, counts, values);
	return pc_set_check_counts(set, counts, NULL);
}

int pc_set_read_task(int handle, unsigned int task,
		     struct pmuctr_counts *counts, long long *values)
{
	struct pc_set *set;
	int error = pc_set_get_bound(handle, PC_SAMPLE, &set);

	if (error)
		return error;
	error = read_task(set, task, counts, values);
	pc_set_put(set);
	return error;
}
