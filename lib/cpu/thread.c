// SPDX-License-Identifier: BSD-3-Clause
/* Each thread's counting state, from its first start to its end. */
#include "cpu/thread.h"

#include <pthread.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"
#include "cpu/part.h"
#include "base/library.h"

#define SAME_PLACE(ours, theirs, field) \
	(offsetof(struct ours, field) == offsetof(struct theirs, field))

_Static_assert(SAME_PLACE(pmuctr_view, pmuctr_hint, reading) &&
		       SAME_PLACE(pmuctr_view, pmuctr_hint, epoch),
	       "the view begins with the module's hint");
_Static_assert(SAME_PLACE(pmuctr_view_page, pmuctr_page, sequence) &&
		       SAME_PLACE(pmuctr_view_page, pmuctr_page, offset),
	       "<pmuctr.h> repeats the start of the module's page");

#define SLAB_SIZE 65536

/*
 * Shared by all threads that have no state. Its keys match no set, so the fast
 * calls need no test for it. They do write its view.reading, which therefore
 * means nothing.
 */
static struct pc_thread idle_thread;

__thread struct pc_local pc_local = { .thread = &idle_thread };

/* Programs see only the first member, which points at the view. */
extern __thread volatile struct pmuctr_view *pmuctr_view_1
	__attribute__((alias("pc_local")));

/* Under the library lock. */
static struct pc_thread *free_threads;
static struct pc_thread *slab;
static size_t slab_left;

static pthread_key_t exit_key;
static bool have_exit_key;

static struct pc_thread *allocate(void)
{
	struct pc_thread *thread = free_threads;

	if (thread) {
		free_threads = thread->next_free;
		return thread;
	}
	if (!slab_left) {
		slab = pc_map_unshared(SLAB_SIZE);
		if (!slab)
			return NULL;
		slab_left = SLAB_SIZE / sizeof(*slab);
	}
	slab_left--;
	return slab++;
}

static void at_thread_exit(void *round)
{
	/* Let the program's own destructors, which may stop sets, go first. */
	if (round == &exit_key &&
	    !pthread_setspecific(exit_key, &have_exit_key))
		return;
	pc_check_fork();
	/* pthread_exit() may have come from a handler that interrupted a call. */
	pc_local.calls = 0;
	pc_local.thread->view.reading = 0;
	pc_thread_release();
	pc_members_exit();
}

int pc_thread_watch_exit(void)
{
	bool watched;

	pc_library_lock();
	if (!have_exit_key)
		have_exit_key = !pthread_key_create(&exit_key, at_thread_exit);
	watched = have_exit_key && !pthread_setspecific(exit_key, &exit_key);
	pc_library_unlock();
	return watched ? PAPI_OK : pc_fail(PAPI_ENOMEM);
}

int pc_thread_create(void)
{
	struct pc_thread *thread;
	int error = pc_thread_watch_exit();

	if (error)
		return error;
	pc_library_lock();
	thread = allocate();
	pc_library_unlock();
	if (!thread)
		return PAPI_ENOMEM;
	thread->view.reading = 0;
	/* Its last thread may have ended in the middle of a start or a stop. */
	thread->view.epoch = 0;
	thread->virtual_ns = 0;
	thread->owned = true;
	pc_local.thread = thread;
	return PAPI_OK;
}

static void close_context(struct pc_thread *thread)
{
	pc_fast_forget(thread);
	thread->loaded.count = 0;
	thread->clock.deadline = 0;
	pc_driver_close(&thread->context);
}

int pc_thread_open_context(struct pc_thread *thread)
{
	int error;

	if (pc_likely(pc_driver_reaches(&thread->context)))
		return PAPI_OK;
	close_context(thread);
	error = pc_driver_open_self(&thread->context,
				    (struct pmuctr_hint *)&thread->view);
	thread->view.page =
		(const volatile struct pmuctr_view_page *)thread->context.page;
	return error;
}

void pc_thread_release(void)
{
	struct pc_thread *thread = pc_local.thread;

	if (!thread->owned)
		return;
	pc_set_leave_thread(thread);
	close_context(thread);
	pc_local.thread = &idle_thread;
	thread->owned = false;
	pc_library_lock();
	thread->next_free = free_threads;
	free_threads = thread;
	pc_library_unlock();
}

/*
 * The thread that forked still points at its wiped state, and need not be the
 * caller. So nothing that was handed out before is handed out again.
 */
void pc_threads_after_fork(void)
{
	free_threads = NULL;
}
