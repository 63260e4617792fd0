// SPDX-License-Identifier: GPL-2.0
/* The birth and death of sessions and contexts. */
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "access.h"
#include "context.h"
#include "family.h"
#include "kernel/kernel.h"
#include "lease.h"
#include "page.h"
#include "recording.h"
#include "sched.h"

#define OPEN_FLAGS (PMUCTR_OPEN_INHERIT | PMUCTR_OPEN_KEEP_TASKS)
/* A number is also an mmap offset in pages, which 32-bit callers must reach. */
#define CONTEXT_IDS XA_LIMIT(1, PMUCTR_RING_PAGE - 1)

DECLARE_RWSEM(pmuctr_lock);

/* An entry goes only under the write side of pmuctr_lock. */
static DEFINE_XARRAY_ALLOC1(contexts);
static u32 next_id;

struct pmuctr_context *pmuctr_context_find(struct pmuctr_session *session,
					   u32 id)
{
	struct pmuctr_context *context = xa_load(&contexts, id);

	return context && context->session == session ? context : NULL;
}

struct page *pmuctr_context_page(struct pmuctr_session *session,
				 unsigned long id)
{
	struct pmuctr_context *context;
	struct page *page = NULL;

	xa_lock(&contexts);
	context = xa_load(&contexts, id);
	if (context && context->session == session && context->root.page) {
		page = virt_to_page(context->root.page);
		get_page(page);
	}
	xa_unlock(&contexts);
	return page;
}

/* For a context that is in no table, and whose slots have ended or never began. */
static void free_context(struct pmuctr_context *context)
{
	pmuctr_alarm_flush(&context->alarm);
	if (context->family)
		pmuctr_family_destroy(context->family);
	if (context->hint)
		unpin_user_page(virt_to_page(context->hint));
	if (context->root.page)
		pmuctr_page_put(context->root.page);
	pmuctr_schedule_free(context->root.schedule, context->session->account);
	pmuctr_slot_put(&context->root);
	pmuctr_account_refund(context->session->account, context->charge);
	kfree_rcu(context, rcu);
}

/* Under the write side of pmuctr_lock. */
static void end_context(struct pmuctr_context *context)
{
	struct pmuctr_slot *slot;

	mutex_lock(&context->mutex);
	for_each_slot_in(slot, context)
		pmuctr_slot_change(slot, pmuctr_slot_end, NULL);
	/* From here on the alarm's work leaves the task alone. */
	pmuctr_alarm_set(&context->alarm, 0);
	mutex_unlock(&context->mutex);
	pmuctr_share_leave(context);
	xa_erase(&contexts, context->id);
	list_del(&context->session_link);
}

static int pin_hint(struct pmuctr_context *context, u64 address)
{
	unsigned int more;
	struct page *page;
	int pinned;

	if (!IS_ALIGNED(address, sizeof(struct pmuctr_hint)))
		return -EINVAL;
	/* FOLL_WRITE: a later copy on write must not leave us the old page. */
	pinned = pin_user_pages_fast(address & PAGE_MASK, 1,
				     FOLL_WRITE | FOLL_LONGTERM, &page);
	if (pinned != 1)
		return pinned == -ENOMEM ? -ENOMEM : -EFAULT;
	context->hint = page_address(page) + offset_in_page(address);

	/* The pin holds all of a huge page, even after it is unmapped. */
	more = compound_nr(compound_head(page)) - 1;
	if (!pmuctr_account_charge(context->session->account, more))
		return -EUSERS;
	context->charge += more;
	return 0;
}

static int prepare_self(struct pmuctr_context *context,
			const struct pmuctr_open *request)
{
	struct pmuctr_page *page;

	if (request->id)
		return -EINVAL;
	pmuctr_slot_init(&context->root, context, current, 0);
	page = request->page ?
		       pmuctr_page_take(context->session, request->page) :
		       pmuctr_page_create();
	if (IS_ERR(page))
		return PTR_ERR(page);
	context->root.page = page;
	/* A read that began in the page's last context must not end in this. */
	context->root.sequence = page->sequence | 1;
	page->sequence = context->root.sequence;
	page->tick_scale = pmuctr_tick_scale;
	if (request->page &&
	    memchr_inv(page->overflow, 0, sizeof(page->overflow)))
		memset(page->overflow, 0, sizeof(page->overflow));
	return request->hint ? pin_hint(context, request->hint) : 0;
}

static int prepare_task(struct pmuctr_context *context,
			const struct pmuctr_open *request)
{
	struct task_struct *task;
	struct pid *pid;

	pid = find_get_pid(request->id);
	task = get_pid_task(pid, PIDTYPE_PID);
	put_pid(pid);
	if (!task)
		return -ESRCH;
	pmuctr_slot_init(&context->root, context, task, 0);
	put_task_struct(task);

	context->keep_tasks = request->flags & PMUCTR_OPEN_KEEP_TASKS;
	if (!(request->flags & PMUCTR_OPEN_INHERIT))
		return 0;
	return pmuctr_family_create(context);
}

static int prepare_cpu(struct pmuctr_context *context,
		       const struct pmuctr_open *request)
{
	if (!pmuctr_may_count_cpu())
		return -EACCES;
	if (pmuctr_kind_of(request->id) < 0 || !cpu_online(request->id))
		return -ENODEV;
	pmuctr_slot_init(&context->root, context, NULL, request->id);
	return 0;
}

static bool exiting(const struct task_struct *task)
{
	return task && READ_ONCE(task->flags) & PF_EXITING;
}

/* Makes the context visible to the probes and to the other ioctls. */
static int attach_gated(struct pmuctr_context *context, u32 *id)
{
	struct pmuctr_session *session = context->session;
	int error;

	/* Not at open: that patches the kernel, and a program may only ask. */
	error = pmuctr_task_hooks_get(session);
	if (error)
		return error;
	error = xa_alloc_cyclic(&contexts, &context->id, NULL, CONTEXT_IDS,
				&next_id, GFP_KERNEL);
	if (error < 0)
		return error == -EBUSY ? -EUSERS : error;

	down_write(&pmuctr_lock);
	error = pmuctr_slot_insert(&context->root);
	if (error) {
		xa_erase(&contexts, context->id);
		goto unlock;
	}
	list_add(&context->session_link, &session->contexts);

	/* Either the exit probe finds the slot, or we find the task exiting. */
	smp_mb();
	if (exiting(context->root.task)) {
		end_context(context);
		error = -ESRCH;
		goto unlock;
	}
	if (context->root.page)
		context->root.page->closed = session->closed;
	/* The place is reserved, so this cannot fail. */
	xa_store(&contexts, context->id, context, GFP_KERNEL);
	*id = context->id;
unlock:
	up_write(&pmuctr_lock);
	return error;
}

static int attach(struct pmuctr_context *context, u32 *id)
{
	struct pmuctr_account *account = context->session->account;
	int error = pmuctr_gate_enter(account);

	if (error)
		return error;
	error = attach_gated(context, id);
	pmuctr_gate_leave(account);
	return error;
}

/* The lock keeps a set-uid exec from coming between the check and the slot. */
static int attach_if_allowed(struct pmuctr_context *context,
			     struct pmuctr_open *request)
{
	/* Once the context is visible, another thread may close it. */
	struct task_struct *task = get_task_struct(context->root.task);
	struct file *proof = request->proof >= 0 ? fget(request->proof) : NULL;
	int error = down_read_killable(&task->signal->exec_update_lock);

	if (!error) {
		if (pmuctr_may_attach(task, proof))
			error = attach(context, &request->context);
		else
			error = exiting(task) ? -ESRCH : -EACCES;
		up_read(&task->signal->exec_update_lock);
	}
	if (proof)
		fput(proof);
	put_task_struct(task);
	return error;
}

static int set_up(struct pmuctr_context *context, struct pmuctr_open *request)
{
	switch (request->target) {
	case PMUCTR_TARGET_SELF:
		return prepare_self(context, request) ?:
			       attach(context, &request->context);
	case PMUCTR_TARGET_TASK:
		return prepare_task(context, request) ?:
			       attach_if_allowed(context, request);
	case PMUCTR_TARGET_CPU:
		return prepare_cpu(context, request) ?:
			       attach(context, &request->context);
	default:
		return -EINVAL;
	}
}

static __always_inline struct pmuctr_context *
new_context(struct pmuctr_session *session)
{
	struct pmuctr_context *context;

	if (!pmuctr_account_charge(session->account, 1))
		return ERR_PTR(-EUSERS);
	context = kzalloc(sizeof(*context), GFP_KERNEL_ACCOUNT);
	if (!context) {
		pmuctr_account_refund(session->account, 1);
		return ERR_PTR(-ENOMEM);
	}
	context->session = session;
	context->charge = 1;
	mutex_init(&context->mutex);
	INIT_LIST_HEAD(&context->share.link);
	pmuctr_alarm_init(&context->alarm);
	return context;
}

struct pmuctr_context *pmuctr_context_of_kernel(struct pmuctr_session *session,
						struct task_struct *task,
						int cpu)
{
	struct pmuctr_context *context = new_context(session);
	int error;
	u32 id;

	if (IS_ERR(context))
		return context;
	pmuctr_slot_init(&context->root, context, task, cpu);
	error = attach(context, &id);
	if (!error)
		return context;
	free_context(context);
	return ERR_PTR(error);
}

int pmuctr_context_open(struct pmuctr_session *session,
			struct pmuctr_open *request)
{
	struct pmuctr_context *context;
	int error;

	if (request->reserved || request->flags & ~OPEN_FLAGS ||
	    (request->flags && request->target != PMUCTR_TARGET_TASK) ||
	    ((request->hint || request->page) &&
	     request->target != PMUCTR_TARGET_SELF))
		return -EINVAL;

	context = new_context(session);
	if (IS_ERR(context))
		return PTR_ERR(context);
	error = set_up(context, request);
	if (error)
		free_context(context);
	return error;
}

/* Passes no gate: it is long only once for each family that was built. */
int pmuctr_context_close(struct pmuctr_session *session, u32 id)
{
	struct pmuctr_context *context;

	down_write(&pmuctr_lock);
	context = pmuctr_context_find(session, id);
	if (context)
		end_context(context);
	up_write(&pmuctr_lock);

	if (!context)
		return -ENOENT;
	free_context(context);
	return 0;
}

struct pmuctr_session *pmuctr_session_create(void)
{
	static atomic64_t last_number;
	struct pmuctr_session *session;

	if (!current->mm)
		return ERR_PTR(-EPERM);
	session = kzalloc(sizeof(*session), GFP_KERNEL_ACCOUNT);
	if (!session)
		return ERR_PTR(-ENOMEM);
	session->account = pmuctr_account_get();
	if (!session->account) {
		kfree(session);
		return ERR_PTR(-ENOMEM);
	}

	INIT_LIST_HEAD(&session->contexts);
	session->number = atomic64_inc_return(&last_number);
	session->process = get_task_pid(current, PIDTYPE_TGID);
	session->files = current->files;
	session->mm = current->mm;
	mmgrab(session->mm);
	return session;
}

struct pmuctr_session *pmuctr_session_of_kernel(struct pmuctr_set *set)
{
	struct pmuctr_session *session = kzalloc(sizeof(*session), GFP_KERNEL);

	if (!session)
		return NULL;
	session->set = set;
	session->account = pmuctr_account_of_kernel();
	INIT_LIST_HEAD(&session->contexts);
	return session;
}

void pmuctr_session_mark_closed(struct pmuctr_session *session)
{
	struct pmuctr_context *context;

	if (READ_ONCE(session->closed))
		return;
	down_read(&pmuctr_lock);
	list_for_each_entry(context, &session->contexts, session_link)
		if (context->root.page)
			WRITE_ONCE(context->root.page->closed, 1);
	WRITE_ONCE(session->closed, true);
	up_read(&pmuctr_lock);
}

void pmuctr_session_destroy(struct pmuctr_session *session)
{
	struct pmuctr_context *context, *next;

	pmuctr_survey_release(session);
	/* Nobody else is left to change the list. */
	list_for_each_entry_safe(context, next, &session->contexts,
				 session_link) {
		pmuctr_context_close(session, context->id);
		cond_resched();
	}

	/* At once, so that a perf run right after this program finds it free. */
	pmuctr_lease_settle();
	if (session->recorder)
		pmuctr_recording_destroy(session);
	pmuctr_task_hooks_put(session);

	if (session->mm)
		mmdrop(session->mm);
	put_pid(session->process);
	pmuctr_account_put(session->account);
	kfree(session);
}
