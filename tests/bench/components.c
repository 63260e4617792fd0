// SPDX-License-Identifier: GPL-2.0
/* Software-defined events. libsde is loaded here, so no other case has it. */
#include <dlfcn.h>
#include <sde_lib.h>

#include "cases.h"
#include "sets.h"

#define CALLS 100
#define LOOK_UP(library, name) ((__typeof__(name) *)dlsym(library, #name))

static __typeof__(papi_sde_inc_counter) *increment;
static int set = PAPI_NULL;
static void *counter;

static void increment_loop(long times)
{
	while (times--)
		increment(counter, 1);
}

static void read_loop(long times)
{
	long long value;

	while (times--)
		PAPI_read(set, &value);
}

void bench_sde(long unused)
{
	void *libsde = dlopen("libsde.so.1", RTLD_NOW | RTLD_GLOBAL);

	MUST(libsde);
	increment = LOOK_UP(libsde, papi_sde_inc_counter);
	OK(LOOK_UP(libsde,
		   papi_sde_create_counter)(LOOK_UP(libsde, papi_sde_init)("L"),
					    "n", PAPI_SDE_DELTA, &counter));
	init_library();
	OK(PAPI_create_eventset(&set));
	OK(PAPI_add_named_event(set, "sde:::L::n"));
	OK(PAPI_start(set));
	report_cost("increment", measure(increment_loop, CALLS));
	report_cost("read", measure(read_loop, CALLS));
}
