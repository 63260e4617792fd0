// SPDX-License-Identifier: BSD-3-Clause
/* Which machine the events are of, from init or pc_select_cpu() on. */
#include <papi.h>

#include "base/error.h"
#include "base/library.h"
#include "events/codes.h"
#include "events/native.h"
#include "events/pfm.h"

static void forget_definitions(void)
{
	pc_codes_forget_definitions();
	pc_files_forget();
}

static void forget_machine(void)
{
	pc_codes_forget_machine();
	pc_listing_forget();
	pc_pfm_forget();
}

static void start_on(const struct pc_machine *machine)
{
	forget_definitions();
	if (!pc_machine_equal(machine, &pc_machine))
		forget_machine();
	pc_machine = *machine;
	if (pc_machine.cpu)
		pc_files_from_environment();
}

void pc_events_init(const struct pmuctr_info *pmu, const char *why_none)
{
	struct pc_machine machine;

	pc_library_lock();
	if (pc_machine.chosen)
		machine = pc_machine;
	else
		pc_machine_identify(&machine, pmu, pc_arch_cpu_id);
	start_on(&machine);
	pc_why_no_pmu = why_none;
	pc_events_ready = true;
	pc_library_unlock();
}

void pc_events_shutdown(void)
{
	pc_library_lock();
	pc_events_ready = false;
	forget_definitions();
	pc_library_unlock();
}

void pc_machine_choose(const struct pc_machine *machine)
{
	struct pc_machine chosen = *machine;

	chosen.chosen = true;
	pc_library_lock();
	if (pc_events_ready) {
		start_on(&chosen);
	} else {
		forget_machine();
		pc_machine = chosen;
	}
	pc_library_unlock();
}

int pc_select_cpu(const char *name)
{
	char known[PAPI_HUGE_STR_LEN];
	struct pc_text names = pc_text_start(known, sizeof(known));
	struct pc_machine machine;

	if (pc_machine_imagine(&machine, name)) {
		pc_machine_choose(&machine);
		return PAPI_OK;
	}
	for (unsigned int i = 0; i < pc_model_count; i++)
		pc_text_add(&names, " %s", pc_models[i].cpu.name);
	return pc_fail_because(PAPI_EINVAL,
			       "no processor is called %s; choose from%s", name,
			       known);
}
