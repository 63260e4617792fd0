// SPDX-License-Identifier: BSD-3-Clause
/* Initialisation, shutdown, and what a fork leaves behind. */
#include "base/library.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "base/cancel.h"
#include "set/component.h"
#include "base/error.h"
#include "cpu/part.h"

/*
 * The kernel zeroes this in a child. An atfork handler would not do: _Fork()
 * and a raw clone() run none.
 */
struct fork_mark {
	bool handled;
	struct pc_lock lock;
};

static const bool nothing_to_handle = true;
const volatile bool *pc_fork_handled = &nothing_to_handle;
static struct fork_mark *fork_mark;

atomic_bool pc_is_initialized;
/* By a parent process, and not since. */
static atomic_bool inherited;

/* Serialises init and shutdown. Taken before any other lock. */
static struct pc_lock life_lock;
struct pc_lock pc_library;

void pc_handle_fork(void)
{
	/* What follows makes calls that check for a fork in their turn. */
	if (pc_lock_held(&fork_mark->lock))
		return;
	pc_lock(&fork_mark->lock);
	if (!fork_mark->handled) {
		pc_lock_after_fork(&life_lock);
		pc_lock_after_fork(&pc_library);
		pc_driver_after_fork();
		pc_threads_after_fork();
		pc_members_after_fork();
		pc_sets_after_fork();
		inherited = pc_is_initialized;
		__atomic_store_n(&fork_mark->handled, true, __ATOMIC_RELEASE);
	}
	pc_unlock(&fork_mark->lock);
}

static int watch_forks(void)
{
	struct fork_mark *mark;

	if (fork_mark)
		return PAPI_OK;
	mark = pc_map_unshared(sizeof(*mark));
	if (!mark)
		return PAPI_ENOMEM;
	/* Or an idle child would keep its parent's contexts alive. */
	if (pthread_atfork(NULL, NULL, pc_driver_after_fork)) {
		munmap(mark, sizeof(*mark));
		return pc_fail(PAPI_ENOMEM);
	}
	mark->handled = true;
	fork_mark = mark;
	__atomic_store_n(&pc_fork_handled, &mark->handled, __ATOMIC_RELEASE);
	return PAPI_OK;
}

void *pc_map_unshared(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory != MAP_FAILED && !madvise(memory, size, MADV_WIPEONFORK))
		return memory;
	pc_fail_because(PAPI_ENOMEM,
			"cannot map memory with MADV_WIPEONFORK: %s",
			strerrordesc_np(errno));
	if (memory != MAP_FAILED)
		munmap(memory, size);
	return NULL;
}

static void stop_library(void)
{
	pc_is_initialized = false;
	pc_sets_destroy_all();
	pc_rotator_shutdown();
	pc_thread_release();
	pc_members_clear();
	pc_driver_shutdown();
}

static int start_library(void)
{
	int error = watch_forks();

	if (error)
		return error;
	pc_driver_init(pc_component_wanted());
	error = pc_events_init();
	if (error) {
		pc_driver_shutdown();
		return error;
	}
	pc_components_init();
	pc_is_initialized = true;
	return PAPI_OK;
}

int PAPI_library_init(int version)
{
	int error = PAPI_OK;

	if (version != pc_version)
		return pc_fail_because(
			PAPI_EINVAL,
			"this library is PAPI %d.%d (%#x), but the program asks for %#x; pass PAPI_VER_CURRENT, and link with the library that goes with the header",
			PAPI_VERSION_MAJOR(pc_version),
			PAPI_VERSION_MINOR(pc_version), pc_version, version);
	pc_check_fork();
	pc_lock(&life_lock);
	if (inherited && pc_is_initialized)
		stop_library();
	inherited = false;
	if (!pc_is_initialized) {
		int cancel_state = pc_cancel_disable();

		error = start_library();
		pc_cancel_restore(cancel_state);
	}
	pc_unlock(&life_lock);
	return error ? error : version;
}

int PAPI_is_initialized(void)
{
	if (!pc_initialized())
		return PAPI_NOT_INITED;
	return PAPI_LOW_LEVEL_INITED |
	       (pc_members_has_ids() ? PAPI_THREAD_LEVEL_INITED : 0);
}

void PAPI_shutdown(void)
{
	pc_check_fork();
	if (pc_in_call()) {
		pc_refuse_nested_change();
		return;
	}
	pc_lock(&life_lock);
	if (pc_is_initialized) {
		stop_library();
		/* A thread that the fork left behind may hold their locks. */
		if (!inherited)
			pc_events_shutdown();
	}
	inherited = false;
	pc_unlock(&life_lock);
}
