// SPDX-License-Identifier: BSD-3-Clause
/* Initialisation, shutdown, and what a fork leaves behind. */
#include "api/api.h"
#include "base/cancel.h"
#include "base/version.h"
#include "driver/driver.h"
#include "set/handle.h"

/* The library was initialised by a parent process, and not since. */
static atomic_bool inherited;

/* Serialises init and shutdown. Taken before any other lock. */
static struct pc_lock life_lock;

static void after_fork(void)
{
	pc_lock_after_fork(&life_lock);
	PC_EACH_COMPONENT(after_fork);
	pc_members_after_fork();
	pc_sets_after_fork();
	inherited = pc_is_initialized;
}

static void stop_library(void)
{
	pc_is_initialized = false;
	pc_sets_destroy(false);
	PC_EACH_COMPONENT(leave_thread);
	pc_members_clear();
	PC_EACH_COMPONENT(shutdown);
}

static int start_library(void)
{
	int error = pc_hook_process(after_fork, pc_members_exit);

	if (!error)
		error = pc_components_init();
	if (error)
		return error;
	pc_events_fit = pc_driver_fit;
	pc_events_init(pc_driver_info(), pc_driver_disabled_reason(NULL));
	pc_is_initialized = true;
	return PAPI_OK;
}

static int initialise(bool afresh_in_child)
{
	int error = PAPI_OK;

	pc_check_fork();
	pc_lock(&life_lock);
	if (afresh_in_child && inherited && pc_is_initialized)
		stop_library();
	inherited = false;
	if (!pc_is_initialized) {
		int cancel_state = pc_cancel_disable();

		error = start_library();
		pc_cancel_restore(cancel_state);
	}
	pc_unlock(&life_lock);
	return error;
}

int pc_library_join(void)
{
	return initialise(false);
}

int PAPI_library_init(int version)
{
	if (version != pc_version)
		return pc_fail_because(
			PAPI_EINVAL,
			"this library is PAPI %d.%d (%#x), but the program asks for %#x; pass PAPI_VER_CURRENT, and link with the library that goes with the header",
			PAPI_VERSION_MAJOR(pc_version),
			PAPI_VERSION_MINOR(pc_version), pc_version, version);
	return initialise(true) ?: version;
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
		/* A child leaves the events: a lost thread may have locks. */
		if (!inherited)
			pc_events_shutdown();
	}
	inherited = false;
	pc_unlock(&life_lock);
}
