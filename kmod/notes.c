// SPDX-License-Identifier: GPL-2.0
/* Telling recorders of tasks that begin, exec, change their names and end. */
#include <linux/ktime.h>

#include "compat/sched.h"
#include "context.h"
#include "hook.h"
#include "mappings.h"
#include "notes.h"
#include "ring.h"

static DEFINE_MUTEX(hooks_lock);
/* Changes under that lock. */
unsigned int pmuctr_recordings __read_mostly;

static DEFINE_SPINLOCK(machine_wide_lock);
/* Readers use RCU. */
static LIST_HEAD(machine_wide);

void pmuctr_notes_widen(struct pmuctr_recorder *recorder)
{
	spin_lock(&machine_wide_lock);
	if (!recorder->machine_wide)
		list_add_rcu(&recorder->link, &machine_wide);
	WRITE_ONCE(recorder->machine_wide, true);
	spin_unlock(&machine_wide_lock);
}

/* The slot may be changing: a task is then told of, or not, a moment early. */
static struct pmuctr_recorder *own_recorder(const struct pmuctr_slot *slot)
{
	struct pmuctr_recorder *recorder = READ_ONCE(slot->context->recorder);

	if (!recorder || !READ_ONCE(slot->manner.records) ||
	    READ_ONCE(slot->state) != PMUCTR_SLOT_COUNTING)
		return NULL;
	return READ_ONCE(recorder->machine_wide) ? NULL : recorder;
}

void pmuctr_tell_recorders(struct task_struct *task, pmuctr_recorder_fn *fn,
			   void *argument)
{
	struct pmuctr_recorder *recorder;
	struct pmuctr_slot *slot;

	rcu_read_lock();
	preempt_disable();
	for_each_slot_of(slot, task) {
		recorder = own_recorder(slot);
		if (recorder)
			fn(recorder, argument);
	}
	list_for_each_entry_rcu(recorder, &machine_wide, link)
		fn(recorder, argument);
	preempt_enable();
	rcu_read_unlock();
}

static void note_task(struct pmuctr_recorder *recorder, u32 type,
		      struct task_struct *task, struct task_struct *parent)
{
	struct pmuctr_ids own = pmuctr_ids_of(recorder, task);
	struct pmuctr_ids parents = pmuctr_ids_of(recorder, parent);
	struct {
		u32 pid, ppid, tid, ptid;
		u64 time;
	} body = { own.pid, parents.pid, own.tid, parents.tid,
		   ktime_get_mono_fast_ns() };
	struct pmuctr_note note = { .type = type,
				    .size = sizeof(body),
				    .body = &body,
				    .ids = pmuctr_ids_of(recorder, current),
				    .time = body.time };

	pmuctr_note_here(recorder, &note);
}

void pmuctr_note_fork(struct pmuctr_recorder *recorder, void *child)
{
	note_task(recorder, PERF_RECORD_FORK, child, current);
}

void pmuctr_note_exit(struct pmuctr_recorder *recorder, void *unused)
{
	note_task(recorder, PERF_RECORD_EXIT, current,
		  rcu_dereference(current->real_parent));
}

struct naming {
	struct task_struct *task;
	const char *name;
	u16 misc;
};

static void note_name(struct pmuctr_recorder *recorder, void *argument)
{
	const struct naming *naming = argument;
	struct pmuctr_ids ids = pmuctr_ids_of(recorder, naming->task);
	char name[TASK_COMM_LEN] = {};
	struct pmuctr_note note = { .type = PERF_RECORD_COMM,
				    .misc = naming->misc,
				    .size = sizeof(ids),
				    .body = &ids,
				    .text = name,
				    .ids = ids,
				    .time = ktime_get_mono_fast_ns() };

	memcpy(name, naming->name, strnlen(naming->name, sizeof(name) - 1));
	pmuctr_note_here(recorder, &note);
}

void pmuctr_note_exec(struct pmuctr_recorder *recorder, void *unused)
{
	struct naming naming = { current, current->comm,
				 PERF_RECORD_MISC_COMM_EXEC };
	struct pmuctr_range everything = { 0, ULONG_MAX };

	note_name(recorder, &naming);
	pmuctr_note_mappings(recorder, &everything);
}

/* An exec's name comes before we know whether its program may be seen. */
static void on_rename(void *unused, struct task_struct *task, const char *name)
{
	struct naming naming = { task, name };

	if (!task->in_execve)
		pmuctr_tell_recorders(task, note_name, &naming);
}

static struct pmuctr_hook hooks[] = {
	{ "task_rename", on_rename },
	{ "sys_exit", pmuctr_on_system_call },
};

int pmuctr_notes_get(void)
{
	int error = 0;

	mutex_lock(&hooks_lock);
	if (!pmuctr_recordings)
		error = pmuctr_hooks_on(hooks, ARRAY_SIZE(hooks));
	if (!error)
		WRITE_ONCE(pmuctr_recordings, pmuctr_recordings + 1);
	mutex_unlock(&hooks_lock);
	return error;
}

void pmuctr_notes_put(struct pmuctr_recorder *recorder)
{
	spin_lock(&machine_wide_lock);
	if (recorder->machine_wide)
		list_del_rcu(&recorder->link);
	spin_unlock(&machine_wide_lock);

	mutex_lock(&hooks_lock);
	WRITE_ONCE(pmuctr_recordings, pmuctr_recordings - 1);
	if (!pmuctr_recordings)
		pmuctr_hooks_off(hooks, ARRAY_SIZE(hooks));
	mutex_unlock(&hooks_lock);
}

int pmuctr_notes_init(void)
{
	check_trace_callback_type_task_rename(on_rename);
	return pmuctr_hooks_require(hooks, ARRAY_SIZE(hooks));
}
