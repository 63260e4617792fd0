// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's core performance counters (APM volume 2, "Performance Monitoring
 * Counters"), with Zen's events and its merged pairs; and as much of the L3's
 * and the Data Fabric's as rdpmc can see.
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "pmu/x86-model.h"

#define GLOBAL_STATUS 0xc0000300
#define GLOBAL_CTL 0xc0000301
#define GLOBAL_STATUS_CLEAR 0xc0000302
#define GLOBAL_STATUS_SET 0xc0000303
#define LEGACY_CTL0 0xc0010000
#define LEGACY_CTR0 0xc0010004
#define CTL0 0xc0010200 /* controls and counters alternate */
#define CTR0 0xc0010201
#define L3_CTL0 0xc0010230 /* likewise */
#define FABRIC_CTL0 0xc0010240

#define FABRIC_COUNTERS 4
#define L3_COUNTERS 6
#define CPUID_FABRIC_COUNTERS BIT(24)
#define CPUID_L3_COUNTERS BIT(28)
#define PERFMON_FABRIC_SHIFT 10

#define LEGACY_COUNTERS 4
#define EXTENDED_COUNTERS 6
#define PERFMON_LEAF 0x80000022

#define SELECT_GUEST_ONLY BIT_ULL(40)
#define SELECT_HOST_ONLY BIT_ULL(41)
#define SELECT_VALID                                               \
	((MAKE_64BIT_MASK(0, 36) & ~(BIT_ULL(19) | BIT_ULL(21))) | \
	 SELECT_GUEST_ONLY | SELECT_HOST_ONLY)

#define EVENT_FLOPS 0x003
#define EVENT_MERGE 0xfff

/* All CPUs share these. The fabric's come first, as for rdpmc. */
static struct {
	uint64_t select, value;
} uncore[FABRIC_COUNTERS + L3_COUNTERS];

static bool has_v2(const struct pmu *pmu)
{
	return pmu->version == 2;
}

static bool amd_realize(struct pmu *pmu, Error **errp)
{
	pmu->general = retire_counters_wanted(CPU(pmu->cpu), EXTENDED_COUNTERS);

	if (pmu->version > 2)
		error_setg(errp, "pmu-version must be 1 or 2 on AMD");
	else if (pmu->hybrid)
		error_setg(errp, "pmu-hybrid needs an Intel CPU");
	else if (has_v2(pmu) && pmu->cpu->env.cpuid_xlevel < PERFMON_LEAF)
		error_setg(errp, "PerfMonV2 needs xlevel=%#x", PERFMON_LEAF);
	else if (pmu->general > EXTENDED_COUNTERS)
		error_setg(errp, "an AMD CPU has at most %d counters",
			   EXTENDED_COUNTERS);
	else if (!has_v2(pmu) && pmu->general != LEGACY_COUNTERS &&
		 pmu->general != EXTENDED_COUNTERS)
		error_setg(errp, "without PerfMonV2 there are 4 or 6 counters");
	else
		return true;
	return false;
}

static bool has_extended(const struct pmu *pmu)
{
	return has_v2(pmu) || pmu->general == EXTENDED_COUNTERS;
}

static void amd_cpuid(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf,
		      struct cpuid *result)
{
	if (leaf == 0x80000001 && has_extended(pmu))
		result->ecx |= CPUID_EXT3_PERFCORE;
	else if (leaf == PERFMON_LEAF && has_v2(pmu))
		*result = (struct cpuid){ .eax = 1, .ebx = pmu->general };

	if (!pmu->uncore)
		return;
	if (leaf == 0x80000001)
		result->ecx |= CPUID_FABRIC_COUNTERS | CPUID_L3_COUNTERS;
	else if (leaf == PERFMON_LEAF && has_v2(pmu))
		result->ebx |= FABRIC_COUNTERS << PERFMON_FABRIC_SHIFT;
}

static unsigned int event_number(uint64_t select)
{
	return SELECT_EVENT(select) | extract64(select, 32, 4) << 8;
}

static uint32_t events_of(const struct pmu *pmu, uint64_t select)
{
	unsigned int umask = SELECT_UMASK(select);

	switch (event_number(select)) {
	case EVENT_FLOPS: /* a unit mask bit for each RETIRE_FLOPS_ tally */
		return (umask & 0xf) << RETIRE_FLOPS_ADD;
	case 0x029: /* LsDispatch */
		return (umask & 1 ? EVENT(ONLY_LOADS) : 0) |
		       (umask & 2 ? EVENT(ONLY_STORES) : 0) |
		       (umask & 4 ? EVENT(LOAD_STORES) : 0);
	case 0x076: /* LsNotHaltedCyc */
		return EVENT(CYCLES);
	case 0x0c0: /* ExRetInstr */
		return EVENT(INSTRUCTIONS);
	case 0x0c2: /* ExRetBrn */
		return EVENT(BRANCHES);
	case 0x0c4: /* ExRetBrnTkn */
		return EVENT(TAKEN);
	case 0x0d1: /* ExRetCond */
		return EVENT(CONDITIONAL_TAKEN) | EVENT(NOT_TAKEN);
	case 0x120: /* LsNotHaltedP0Cyc, from Zen 4 */
		return has_v2(pmu) && umask & 1 ? EVENT(CYCLES) : 0;
	default:
		return 0;
	}
}

static bool has_merge_partner(const struct pmu *pmu, unsigned int counter)
{
	return counter % 2 == 0 &&
	       event_number(pmu->reg.select[counter + 1]) == EVENT_MERGE &&
	       pmu->reg.select[counter + 1] & SELECT_EN;
}

static bool passes_guest_filter(const struct pmu *pmu, uint64_t select)
{
	const CPUX86State *env = &pmu->cpu->env;
	bool in_guest = env->hflags & HF_GUEST_MASK;

	switch (select & (SELECT_GUEST_ONLY | SELECT_HOST_ONLY)) {
	case SELECT_GUEST_ONLY:
		return in_guest;
	case SELECT_HOST_ONLY:
		return !in_guest && env->efer & MSR_EFER_SVME;
	default:
		return true;
	}
}

static struct program amd_program(const struct pmu *pmu, unsigned int counter)
{
	struct measure measure = {};
	struct program program;
	uint64_t select;

	if (counter >= pmu->general)
		return (struct program){};

	select = pmu->reg.select[counter];
	if (caches_are_on() && amd_measure(has_v2(pmu), event_number(select),
					   SELECT_UMASK(select), &measure))
		program = program_of_measure(select, measure, counter);
	else
		program = program_of_select(select, events_of(pmu, select),
					    counter);
	program.merged = has_merge_partner(pmu, counter);
	/* Unmerged, silicon gives a plausible but wrong count. Zero shows. */
	if ((event_number(select) == EVENT_FLOPS && !program.merged &&
	     !counts_every_cycle(select)) ||
	    test_bit(event_number(select), pmu->denied) ||
	    !(pmu->reg.global_control & BIT_ULL(counter)) ||
	    !passes_guest_filter(pmu, select))
		program.events = 0;
	return program;
}

/* Gives the first four counters' legacy MSRs their extended numbers. */
static bool find_counter(const struct pmu *pmu, uint32_t msr,
			 unsigned int *counter, bool *is_control)
{
	if (msr - LEGACY_CTL0 < 2 * LEGACY_COUNTERS) {
		*counter = (msr - LEGACY_CTL0) % LEGACY_COUNTERS;
		*is_control = msr < LEGACY_CTR0;
	} else if (has_extended(pmu)) {
		*counter = (msr - CTL0) / 2;
		*is_control = (msr - CTL0) % 2 == 0;
	} else {
		return false;
	}
	return *counter < pmu->general;
}

/* Whatever its event, an enabled counter counts the cycles of all CPUs. */
static void amd_settle_uncore(struct pmu *pmu)
{
	int64_t cycles =
		retire_total(CPU(pmu->cpu), RETIRE_CYCLES) - pmu->uncore_seen;

	if (cycles <= 0)
		return;
	pmu->uncore_seen += cycles;
	for (int i = 0; i < ARRAY_SIZE(uncore); i++)
		if (qatomic_read(&uncore[i].select) & SELECT_EN)
			qatomic_add(&uncore[i].value, cycles);
}

static uint32_t uncore_select_msr(unsigned int counter)
{
	if (counter < FABRIC_COUNTERS)
		return FABRIC_CTL0 + 2 * counter;
	return L3_CTL0 + 2 * (counter - FABRIC_COUNTERS);
}

static uint64_t *uncore_register(uint32_t msr)
{
	for (int i = 0; i < ARRAY_SIZE(uncore); i++)
		if (uncore_select_msr(i) == (msr & ~1))
			return msr & 1 ? &uncore[i].value : &uncore[i].select;
	return NULL;
}

static bool amd_read(struct pmu *pmu, uint32_t msr, uint64_t *value)
{
	const uint64_t *shared = uncore_register(msr);
	unsigned int counter;
	bool is_control;

	if (shared) {
		*value = qatomic_read(shared) &
			 (msr & 1 ? COUNTER_MASK : UINT64_MAX);
		return true;
	}
	if (find_counter(pmu, msr, &counter, &is_control)) {
		*value = is_control ? pmu->reg.select[counter] :
				      counter_value(&pmu->reg.counter[counter]);
		return true;
	}

	switch (msr) {
	case GLOBAL_STATUS:
		*value = pmu->reg.status;
		return has_v2(pmu);
	case GLOBAL_CTL:
		*value = pmu->reg.global_control;
		return has_v2(pmu);
	case GLOBAL_STATUS_CLEAR:
	case GLOBAL_STATUS_SET:
		*value = 0;
		return has_v2(pmu);
	default:
		return false;
	}
}

static bool amd_write(struct pmu *pmu, uint32_t msr, uint64_t value)
{
	uint64_t counters = MAKE_64BIT_MASK(0, pmu->general);
	uint64_t *shared = uncore_register(msr);
	unsigned int counter;
	bool is_control;

	if (shared) {
		qatomic_set(shared, value);
		return true;
	}
	if (find_counter(pmu, msr, &counter, &is_control)) {
		if (is_control && !pmu->guest_filter)
			value &= ~(SELECT_GUEST_ONLY | SELECT_HOST_ONLY);
		if (is_control)
			return write_valid(&pmu->reg.select[counter], value,
					   SELECT_VALID);
		return write_valid(&pmu->reg.counter[counter].value, value,
				   COUNTER_MASK);
	}
	if (!has_v2(pmu))
		return false;

	switch (msr) {
	case GLOBAL_CTL:
		return write_valid(&pmu->reg.global_control, value, counters);
	case GLOBAL_STATUS_CLEAR:
		/* Linux writes all ones here, so silicon must allow it. */
		pmu->reg.status &= ~value;
		return true;
	case GLOBAL_STATUS_SET:
		return write_valid(&pmu->reg.status, pmu->reg.status | value,
				   counters);
	default:
		return false;
	}
}

static uint32_t amd_rdpmc_msr(const struct pmu *pmu, uint32_t index)
{
	if (pmu->uncore && index - EXTENDED_COUNTERS < ARRAY_SIZE(uncore))
		return uncore_select_msr(index - EXTENDED_COUNTERS) + 1;
	if (index >= pmu->general)
		return 0;
	return has_extended(pmu) ? CTR0 + 2 * index : LEGACY_CTR0 + index;
}

static unsigned int amd_width(const struct pmu *pmu)
{
	return 6;
}

const struct vendor amd_vendor = {
	.realize = amd_realize,
	.cpuid = amd_cpuid,
	.read = amd_read,
	.write = amd_write,
	.rdpmc_msr = amd_rdpmc_msr,
	.program = amd_program,
	.settle_uncore = amd_settle_uncore,
	.width = amd_width,
};
