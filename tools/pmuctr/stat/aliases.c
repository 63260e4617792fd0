// SPDX-License-Identifier: BSD-3-Clause
/* The names in 'perf list' that the library has otherwise, or not at all. */
#include <string.h>

#include "common/events.h"
#include "pmuctr/stat/spelling.h"

#define NO_SUCH_EVENT "pmuctr has no event for it on this processor"

static const struct {
	const char *names;
	enum origin origin;
	const char *meaning; /* the library's name, or why there is none */
} aliases[] = {
	{ "duration_time", FROM_ELAPSED, NULL },
	{ "user_time", FROM_USER_TIME, NULL },
	{ "system_time", FROM_SYSTEM_TIME, NULL },
	{ "mem-stores", FROM_SET, "PAPI_SR_INS" },
	{ "alignment-faults emulation-faults bpf-output dummy", FROM_NOWHERE,
	  "the kernel counts it only for perf_event" },
	{ "mem-loads mem-loads-aux", FROM_NOWHERE,
	  "it serves only for sampling; count PAPI_LD_INS" },
	{ "cycles-t cycles-ct tx-start tx-commit tx-abort tx-capacity "
	  "tx-capacity-read tx-capacity-write tx-conflict el-start el-commit "
	  "el-abort el-capacity el-capacity-read el-capacity-write el-conflict",
	  FROM_NOWHERE, "transactions are not counted apart" },
	{ "has_pmem num_cores num_cpus num_cpus_online num_dies num_packages "
	  "smt_on system_tsc_freq core_wide target_cpu",
	  FROM_NOWHERE,
	  "it is a constant for perf's metrics; papi_hardware_avail has such facts" },
};

static const char tracepoints[] =
	"block exceptions ext4 filemap irq kmem kvm net power raw_syscalls sched "
	"signal skb sock syscalls task tcp timer tlb vmscan workqueue writeback";

static bool find_in_library(const char *name, struct spelling *spelling)
{
	if (!pc_name_is_sound(name))
		return false;
	spelling->name = format_text("%s", name);
	return true;
}

static bool find_alias(const char *name, struct spelling *spelling)
{
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++) {
		if (!pc_word_in(name, strlen(name), aliases[i].names))
			continue;
		if (aliases[i].origin == FROM_NOWHERE)
			mark_lacking(spelling, aliases[i].meaning);
		else if (aliases[i].origin != FROM_SET)
			spelling->origin = aliases[i].origin;
		else if (!find_in_library(aliases[i].meaning, spelling))
			mark_lacking(spelling, NO_SUCH_EVENT);
		return true;
	}
	return false;
}

static bool find_ambient(const char *name, struct spelling *spelling)
{
	int code, error;

	if (!pc_name_after(name, "rapl:::") && !pc_name_after(name, "sde:::"))
		return false;
	error = PAPI_event_name_to_code(name, &code);
	if (error == PAPI_ENOEVNT &&
	    !strstr(pmuctr_last_error(), " is not available: "))
		return false;
	spelling->name = format_text("%s", name);
	spelling->ambient = true;
	if (error)
		mark_lacking(spelling, format_text("%s", pmuctr_last_error()));
	return true;
}

bool look_up_energy(const char *name, struct spelling *spelling)
{
	static const char *const names[][2] = {
		{ "energy-pkg", "rapl:::PACKAGE_ENERGY" },
		{ "energy-cores", "rapl:::PP0_ENERGY" },
		{ "energy-core", "rapl:::PP0_ENERGY" },
		{ "energy-gpu", "rapl:::PP1_ENERGY" },
		{ "energy-ram", "rapl:::DRAM_ENERGY" },
		{ "energy-psys", "rapl:::PSYS_ENERGY" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i][0]))
			return find_ambient(names[i][1], spelling);
	return false;
}

bool look_up_name(const char *name, struct spelling *spelling)
{
	if (find_in_library(name, spelling) || find_alias(name, spelling) ||
	    find_ambient(name, spelling) || look_up_energy(name, spelling))
		return true;
	if (pc_name_after(name, "unc_"))
		mark_lacking(spelling, "it is counted outside the core");
	else if (pc_some_core_has(name))
		mark_lacking(spelling, "it is an event of other processors");
	else
		return false;
	return true;
}

void die_of_name(const char *name)
{
	int code;

	if (strchr(name, ':') &&
	    pc_word_in(name, strcspn(name, ":"), tracepoints))
		die("%s is a tracepoint, not an event of the processor; count it with perf",
		    name);
	die("%s", find_event(name, &code));
}
