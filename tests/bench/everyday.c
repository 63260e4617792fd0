// SPDX-License-Identifier: GPL-2.0
#include "everyday.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"
#include "sets.h"

#define WORK (100 * MS)
#define STAND_INS "/bench/stand-ins.csv"

enum machine {
	INTEL,
	AMD,
	ARM,
	RISCV,
	MACHINES
};
enum mode {
	PLAIN,
	KERNEL_TOO,
	ARMED,
	MULTIPLEXED
};

struct everyday {
	const char *name;
	enum mode mode;
	/* Intel's serve where there are no others.  The last counts a nop. */
	const char *events[MACHINES];
};

#define TWO "PAPI_TOT_INS,PAPI_TOT_CYC"
#define INTEL_FOUR "PAPI_BR_INS,PAPI_BR_MSP,PAPI_LD_INS,PAPI_SR_INS,"
#define AMD_FOUR "PAPI_BR_INS,PAPI_BR_MSP,PAPI_L1_ICM,PAPI_L2_DCM,"
#define ARM_FOUR "PAPI_BR_INS,PAPI_TOT_IIS,PAPI_LD_INS,PAPI_SR_INS,"

static const struct everyday kinds[] = {
	{ "derived",
	  PLAIN,
	  { "PAPI_L1_TCM,PAPI_TOT_CYC", "TWO_TERMS,PAPI_TOT_CYC",
	    "TWO_TERMS,PAPI_TOT_CYC" } },
	{ "flops",
	  PLAIN,
	  { "PAPI_DP_OPS,PAPI_TOT_CYC,PAPI_TOT_INS",
	    "FOUR_TERMS,PAPI_TOT_CYC,PAPI_TOT_INS",
	    "FOUR_TERMS,PAPI_TOT_CYC,PAPI_TOT_INS",
	    "FOUR_TERMS,PAPI_TOT_CYC,PAPI_TOT_INS" } },
	{ "six", PLAIN, { INTEL_FOUR TWO, AMD_FOUR TWO, ARM_FOUR TWO } },
	{ "clock", PLAIN, { "PAPI_TOT_INS,perf::TASK-CLOCK" } },
	{ "kernel", KERNEL_TOO, { TWO } },
	{ "armed", ARMED, { TWO } },
	{ "ten",
	  MULTIPLEXED,
	  { INTEL_FOUR "PAPI_L1_DCM,PAPI_L1_ICM,PAPI_L3_TCM,PAPI_BR_CN," TWO,
	    AMD_FOUR "PAPI_L2_ICM,PAPI_TLB_DM,PAPI_L2_DCH,PAPI_L1_DCA," TWO,
	    ARM_FOUR "PAPI_VEC_INS,r3e0,r3e1,r3e2," TWO,
	    INTEL_FOUR
	    "PAPI_L1_DCM,PAPI_L1_ICM,PAPI_TLB_DM,PAPI_BR_CN," TWO } },
	{}
};

static enum machine this_machine(void)
{
	if (!strcmp(machine_name(), "arm64"))
		return ARM;
	if (!strcmp(machine_name(), "riscv64"))
		return RISCV;
	return strncmp(machine_name(), "amd", 3) ? INTEL : AMD;
}

const struct everyday *find_everyday(const char *name)
{
	const struct everyday *kind = kinds;

	while (kind->name && strcmp(kind->name, name) != 0)
		kind++;
	MUST(kind->name);
	if (this_machine() != INTEL)
		MUST(!setenv("PAPI_USER_EVENTS_FILE", STAND_INS, 1));
	return kind;
}

const char *everyday_events(const struct everyday *kind)
{
	return kind->events[this_machine()] ?: kind->events[INTEL];
}

long everyday_batch(const struct everyday *kind)
{
	return kind->mode == MULTIPLEXED ? 10 : 100;
}

void start_and_work(int set)
{
	OK(PAPI_start(set));
	run_nops(WORK);
}

static void ignore(int set, void *address, long long vector, void *context)
{
}

int running_everyday_set(const struct everyday *kind)
{
	char *names = strdup(everyday_events(kind)), *rest = names;
	int set;

	MUST(names);
	if (kind->mode == KERNEL_TOO)
		OK(PAPI_set_domain(PAPI_DOM_USER | PAPI_DOM_KERNEL));
	set = kind->mode == MULTIPLEXED ? new_multiplexed_set() : new_set(0);
	while (rest) {
		const char *name = strsep(&rest, ",");

		check_status(PAPI_add_named_event(set, name), name);
	}
	free(names);
	if (kind->mode == ARMED)
		OK(PAPI_overflow(set, PAPI_TOT_INS, INT_MAX, 0, ignore));
	start_and_work(set);
	return set;
}

void check_everyday_counts(const struct everyday *kind, const long long *values)
{
	int last = 0;

	for (const char *c = everyday_events(kind); *c; c++)
		last += *c == ',';
	MUST(values[last] > (long long)WORK / 2);
}
