// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's architectural performance monitoring, versions 2 to 6 (SDM volume
 * 3B, "Performance Monitoring"), with Skylake's events or Alder Lake's.
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "pmu/intel.h"

#define PMC0 0xc1
#define PERFEVTSEL0 0x186
#define FIXED_CTR0 0x309
#define PERF_METRICS 0x329
#define PERF_CAPABILITIES 0x345
#define FIXED_CTR_CTRL 0x38d
#define GLOBAL_STATUS 0x38e
#define GLOBAL_CTRL 0x38f
#define GLOBAL_STATUS_RESET 0x390
#define GLOBAL_STATUS_SET 0x391
#define GLOBAL_INUSE 0x392
#define A_PMC0 0x4c1
#define V6_GP0_CTR 0x1900
#define V6_GP0_CFG_A 0x1901
#define V6_FX0_CTR 0x1980
#define V6_STRIDE 4

#define SELECT_ANY_THREAD BIT_ULL(21)
#define SELECT_EQUAL BIT_ULL(36)
#define SELECT_UMASK2 MAKE_64BIT_MASK(40, 8)
#define CAPABILITY_FULL_WIDTH BIT_ULL(13)

/* One counter's four bits of FIXED_CTR_CTRL. */
#define FIXED_OS 1
#define FIXED_USR 2
#define FIXED_ANY_THREAD 4
#define FIXED_PMI 8

#define GLOBAL_FIXED_SHIFT 32
#define GLOBAL_PERF_METRICS BIT_ULL(48)
#define GLOBAL_FROZEN (BIT_ULL(58) | BIT_ULL(59))
#define GLOBAL_UNCORE BIT_ULL(61)
#define GLOBAL_BUFFER BIT_ULL(62)
#define GLOBAL_CHANGED BIT_ULL(63)
#define INUSE_PMI BIT_ULL(63)

#define RDPMC_METRICS BIT(29)
#define RDPMC_FIXED BIT(30)

#define CPUID_HYBRID BIT(15)
#define CPUID_NO_ANY_THREAD BIT(15)
#define CORE_TYPE_LEAF 0x1a
#define CPUID_HAS_EXTENSION BIT(8)
#define EXTENSION_LEAF 0x23

/* Alder Lake lists in leaf 0xa only the counters that all its cores have. */
#define USUAL_FIXED 3
#define HYBRID_COMMON_GENERAL 6
#define SLOTS_COUNTER 3

#define CONDITIONAL (EVENT(CONDITIONAL_TAKEN) | EVENT(NOT_TAKEN))

/* The pseudo-codes of the fixed counters (0x0100 to 0x0400) are not events. */
static const struct {
	uint16_t code; /* unit mask and event select */
	uint8_t cores;
	uint8_t counters;
	uint32_t events;
} known_events[] = {
	{ 0x003c, ANY_CORE, 0xff, EVENT(CYCLES) },
	{ 0x013c, ANY_CORE, 0xff, EVENT(CYCLES) },
	{ 0x023c, SKYLAKE, 0xff, EVENT(CYCLES) }, /* with no sibling active */
	{ 0x00c0, ANY_CORE, 0xff, EVENT(INSTRUCTIONS) },
	{ 0x01c0, SKYLAKE, 0x02, EVENT(INSTRUCTIONS) },
	{ 0x00c4, ANY_CORE, 0xff, EVENT(BRANCHES) },
	{ 0x04c4, SKYLAKE, 0x0f, EVENT(BRANCHES) },
	{ 0x01c4, SKYLAKE, 0xff, CONDITIONAL },
	{ 0x01c4, P_CORE, 0xff, EVENT(CONDITIONAL_TAKEN) },
	{ 0x11c4, SKYLAKE | P_CORE, 0xff, CONDITIONAL },
	{ 0x10c4, SKYLAKE | P_CORE, 0xff, EVENT(NOT_TAKEN) },
	{ 0x20c4, SKYLAKE | P_CORE, 0xff, EVENT(TAKEN) },
	{ 0x7ec4, E_CORE, 0xff, CONDITIONAL },
	{ 0xfec4, E_CORE, 0xff, EVENT(CONDITIONAL_TAKEN) },
	{ 0xc0c4, E_CORE, 0xff, EVENT(TAKEN) },
	{ 0x81d0, SKYLAKE | P_CORE, 0x0f, EVENT(LOADS) },
	{ 0x82d0, SKYLAKE | P_CORE, 0x0f, EVENT(STORES) },
	{ 0x83d0, SKYLAKE | P_CORE, 0x0f, EVENT(LOADS) | EVENT(ONLY_STORES) },
	{ 0x81d0, E_CORE, 0xff, EVENT(LOADS) },
	{ 0x82d0, E_CORE, 0xff, EVENT(STORES) },
};

/* The valid bits are those of Linux's intel_*_extra_regs. */
static const struct {
	uint32_t msr;
	uint64_t valid[E_CORE + 1];
} seconds[SECONDS] = {
#define BY_CORE(skylake, p, e)                                  \
	{                                                       \
		[SKYLAKE] = skylake, [P_CORE] = p, [E_CORE] = e \
	}
	{ 0x1a6, BY_CORE(0x3fffff8fff, 0x3fffffffff, 0x3fffffffff) },
	{ 0x1a7, BY_CORE(0x3fffff8fff, 0x3fffffffff, 0x3fffffffff) },
	{ 0x3f6, BY_CORE(0xffff, 0xffff, 0xffff) },
	{ 0x3f7, BY_CORE(0x7fff17, 0x7fff1f, 0) },
};

/* Its unit mask has a bit for each RETIRE_FP_ tally, in the same order. */
#define FP_ARITH_INST_RETIRED 0xc7

static enum core core_of(const struct pmu *pmu)
{
	if (!pmu->hybrid)
		return SKYLAKE;
	return CPU(pmu->cpu)->cpu_index % 2 ? E_CORE : P_CORE;
}

static unsigned int intel_width(const struct pmu *pmu)
{
	static const unsigned int widths[] = {
		[SKYLAKE] = 4, [P_CORE] = 6, [E_CORE] = 5
	};

	return widths[core_of(pmu)];
}

static bool has_metrics(const struct pmu *pmu)
{
	return core_of(pmu) == P_CORE;
}

static bool intel_realize(struct pmu *pmu, Error **errp)
{
	static const unsigned int usual_general[] = {
		[SKYLAKE] = 4, [P_CORE] = 8, [E_CORE] = HYBRID_COMMON_GENERAL
	};

	pmu->version = pmu->version ?: pmu->hybrid ? 5 : 4;
	pmu->general = retire_counters_wanted(CPU(pmu->cpu),
					      usual_general[core_of(pmu)]);
	pmu->fixed = USUAL_FIXED + has_metrics(pmu);

	if (pmu->version < 2 || pmu->version > 6)
		error_setg(errp, "pmu-version must be 2 to 6 on Intel");
	else if (pmu->general > MAX_GENERAL)
		error_setg(errp, "an Intel CPU has at most %d counters",
			   MAX_GENERAL);
	else if (pmu->hybrid && pmu->cpu->env.cpuid_level < CORE_TYPE_LEAF)
		error_setg(errp, "pmu-hybrid needs level=%#x", CORE_TYPE_LEAF);
	else if (pmu->version >= 6 &&
		 pmu->cpu->env.cpuid_level < EXTENSION_LEAF)
		error_setg(errp, "pmu-version=6 needs level=%#x",
			   EXTENSION_LEAF);
	else
		return true;
	return false;
}

static struct cpuid perfmon_leaf(const struct pmu *pmu)
{
	unsigned int general = pmu->general;
	struct cpuid leaf = { .edx = USUAL_FIXED | 48 << 5 };

	if (pmu->hybrid)
		general = MIN(general, HYBRID_COMMON_GENERAL);
	/* All seven architectural events are listed, as on the real parts. */
	leaf.eax = pmu->version | general << 8 | 48 << 16 | 7 << 24;
	if (pmu->version >= 5) {
		leaf.ecx = MAKE_64BIT_MASK(0, USUAL_FIXED);
		leaf.edx |= CPUID_NO_ANY_THREAD;
	}
	return leaf;
}

static struct cpuid extension_leaf(const struct pmu *pmu, uint32_t subleaf)
{
	/* Subleaves 0 and 1; the second unit mask and the "equal" bit. */
	if (subleaf == 0)
		return (struct cpuid){ .eax = 0x3, .ebx = 0x3 };
	if (subleaf == 1)
		return (struct cpuid){ .eax = MAKE_64BIT_MASK(0, pmu->general),
				       .ebx = MAKE_64BIT_MASK(0, pmu->fixed) };
	return (struct cpuid){ 0 };
}

static void intel_cpuid(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf,
			struct cpuid *result)
{
	if (leaf == 1)
		result->ecx |= CPUID_EXT_PDCM;
	else if (leaf == 0xa)
		*result = perfmon_leaf(pmu);
	else if (pmu->version >= 6 && leaf == 7 && subleaf == 1)
		result->eax |= CPUID_HAS_EXTENSION;
	else if (pmu->version >= 6 && leaf == EXTENSION_LEAF)
		*result = extension_leaf(pmu, subleaf);
	else if (pmu->hybrid && leaf == 7 && subleaf == 0)
		result->edx |= CPUID_HYBRID;
	else if (pmu->hybrid && leaf == CORE_TYPE_LEAF)
		result->eax = core_of(pmu) == P_CORE ? 0x40000001 : 0x20000001;
}

/* The offcore response register that @select goes by, or NULL. */
static const uint64_t *offcore_of(const struct pmu *pmu, uint64_t select)
{
	static const uint16_t codes[][2] = { [SKYLAKE] = { 0x01b7, 0x01bb },
					     [P_CORE] = { 0x012a, 0x012b },
					     [E_CORE] = { 0x01b7, 0x02b7 } };

	for (int i = 0; i < 2; i++)
		if (codes[core_of(pmu)][i] == (uint16_t)select)
			return &pmu->reg.second[SECOND_OFFCORE_0 + i];
	return NULL;
}

static uint32_t events_of(const struct pmu *pmu, unsigned int counter)
{
	uint64_t select = pmu->reg.select[counter];
	const uint64_t *offcore = offcore_of(pmu, select);

	if (select & (SELECT_EQUAL | SELECT_UMASK2))
		return 0;
	/* With no cache, every access leaves the core. */
	if (offcore && *offcore & OFFCORE_ANY_RESPONSE)
		return (*offcore & OFFCORE_LOAD ? EVENT(LOADS) : 0) |
		       (*offcore & OFFCORE_STORE ? EVENT(STORES) : 0);
	if (SELECT_EVENT(select) == FP_ARITH_INST_RETIRED &&
	    core_of(pmu) != E_CORE)
		return (SELECT_UMASK(select) & 0x3f) << RETIRE_FP_SCALAR_DOUBLE;
	for (int i = 0; i < ARRAY_SIZE(known_events); i++)
		if (known_events[i].code == (uint16_t)select &&
		    known_events[i].cores & core_of(pmu) &&
		    known_events[i].counters & BIT(counter))
			return known_events[i].events;
	return 0;
}

static struct program general_program(const struct pmu *pmu,
				      unsigned int counter)
{
	uint64_t select = pmu->reg.select[counter];
	const uint64_t *offcore = offcore_of(pmu, select);
	enum core core = core_of(pmu);
	struct measure measure = {};

	if (caches_are_on() && !(select & (SELECT_EQUAL | SELECT_UMASK2))) {
		if (offcore)
			measure = intel_offcore_measure(core, *offcore);
		if (offcore || intel_measure(core, &select, &measure))
			return intel_counter_suits(core, select, counter) ?
				       program_of_measure(select, measure,
							  counter) :
				       program_of_select(select, 0, counter);
	}
	return program_of_select(select, events_of(pmu, counter), counter);
}

static struct program fixed_program(const struct pmu *pmu, unsigned int fixed)
{
	unsigned int control = extract64(pmu->reg.fixed_control, 4 * fixed, 4);

	return (struct program){
		.events = fixed ? EVENT(CYCLES) : EVENT(INSTRUCTIONS),
		.scale = fixed == SLOTS_COUNTER ? intel_width(pmu) : 1,
		.user = control & FIXED_USR,
		.kernel = control & FIXED_OS,
		.interrupts = control & FIXED_PMI,
		.status_bit = GLOBAL_FIXED_SHIFT + fixed,
	};
}

/* Whether an option keeps the counter still, though it is set to count. */
static bool is_dead(const struct pmu *pmu, unsigned int counter)
{
	uint64_t select;

	if (counter >= MAX_GENERAL)
		return test_bit(counter - MAX_GENERAL, pmu->denied_fixed);
	select = pmu->reg.select[counter];
	return test_bit(SELECT_EVENT(select), pmu->denied) ||
	       (counter >= pmu->user_counters && !(select & SELECT_OS));
}

static struct program intel_program(const struct pmu *pmu, unsigned int counter)
{
	struct program program;

	if (counter < MAX_GENERAL)
		program = general_program(pmu, counter);
	else
		program = fixed_program(pmu, counter - MAX_GENERAL);
	if (!(pmu->reg.global_control & BIT_ULL(program.status_bit)) ||
	    !(program.user || program.kernel) || is_dead(pmu, counter))
		program.events = 0;
	return program;
}

static uint64_t global_counters(const struct pmu *pmu)
{
	return MAKE_64BIT_MASK(0, pmu->general) |
	       MAKE_64BIT_MASK(GLOBAL_FIXED_SHIFT, pmu->fixed) |
	       (has_metrics(pmu) ? GLOBAL_PERF_METRICS : 0);
}

static uint64_t status_bits(const struct pmu *pmu)
{
	return global_counters(pmu) | GLOBAL_BUFFER | GLOBAL_CHANGED |
	       (pmu->version >= 3 ? GLOBAL_UNCORE : 0) |
	       (pmu->version >= 4 ? GLOBAL_FROZEN : 0);
}

static bool has_any_thread(const struct pmu *pmu)
{
	return pmu->version == 3 || pmu->version == 4;
}

static uint64_t select_bits(const struct pmu *pmu)
{
	return (UINT32_MAX & ~(has_any_thread(pmu) ? 0 : SELECT_ANY_THREAD)) |
	       (pmu->version >= 6 ? SELECT_EQUAL | SELECT_UMASK2 : 0);
}

static uint64_t fixed_control_bits(const struct pmu *pmu)
{
	uint64_t each = has_any_thread(pmu) ? 0xf : 0xf & ~FIXED_ANY_THREAD;

	return each * 0x1111 & MAKE_64BIT_MASK(0, 4 * pmu->fixed);
}

static uint64_t in_use(const struct pmu *pmu)
{
	uint64_t used = 0;

	for (unsigned int i = 0; i < pmu->general; i++) {
		if (SELECT_EVENT(pmu->reg.select[i]))
			used |= BIT_ULL(i);
		if (pmu->reg.select[i] & SELECT_INT)
			used |= INUSE_PMI;
	}
	for (unsigned int i = 0; i < pmu->fixed; i++) {
		struct program program = fixed_program(pmu, i);

		if (program.user || program.kernel)
			used |= BIT_ULL(program.status_bit);
		if (program.interrupts)
			used |= INUSE_PMI;
	}
	return used;
}

/* Version 6 gives each counter's registers a second number. */
static uint32_t first_number(const struct pmu *pmu, uint32_t msr)
{
	if (pmu->version < 6)
		return msr;
	for (unsigned int i = 0; i < pmu->general; i++) {
		if (msr == V6_GP0_CTR + i * V6_STRIDE)
			return A_PMC0 + i;
		if (msr == V6_GP0_CFG_A + i * V6_STRIDE)
			return PERFEVTSEL0 + i;
	}
	for (unsigned int i = 0; i < pmu->fixed; i++)
		if (msr == V6_FX0_CTR + i * V6_STRIDE)
			return FIXED_CTR0 + i;
	return msr;
}

/* The counter behind an MSR that takes all 48 bits, or NULL. */
static struct counter *full_width_counter(struct pmu *pmu, uint32_t msr)
{
	if (msr - A_PMC0 < pmu->general && pmu->full_width)
		return &pmu->reg.counter[msr - A_PMC0];
	if (msr - FIXED_CTR0 < pmu->fixed)
		return &pmu->reg.counter[MAX_GENERAL + msr - FIXED_CTR0];
	return NULL;
}

/* Which second register @msr is, or SECONDS if this core has no such. */
static enum second second_of(const struct pmu *pmu, uint32_t msr)
{
	for (enum second second = 0; second < SECONDS; second++)
		if (seconds[second].msr == msr &&
		    seconds[second].valid[core_of(pmu)] &&
		    (second != SECOND_FRONT_END || pmu->version >= 4))
			return second;
	return SECONDS;
}

static bool intel_read(struct pmu *pmu, uint32_t number, uint64_t *value)
{
	uint32_t msr = first_number(pmu, number);
	const struct counter *counter = full_width_counter(pmu, msr);
	enum second second = second_of(pmu, msr);

	if (counter)
		*value = counter->value;
	else if (second != SECONDS)
		*value = pmu->reg.second[second];
	else if (msr - PMC0 < pmu->general)
		*value = pmu->reg.counter[msr - PMC0].value;
	else if (msr - PERFEVTSEL0 < pmu->general)
		*value = pmu->reg.select[msr - PERFEVTSEL0];
	else if (msr == PERF_CAPABILITIES)
		*value = pmu->full_width ? CAPABILITY_FULL_WIDTH : 0;
	else if (msr == FIXED_CTR_CTRL)
		*value = pmu->reg.fixed_control;
	else if (msr == GLOBAL_STATUS)
		*value = pmu->reg.status;
	else if (msr == GLOBAL_CTRL)
		*value = pmu->reg.global_control;
	else if (msr == GLOBAL_INUSE && pmu->version >= 4)
		*value = in_use(pmu);
	else if (msr == GLOBAL_STATUS_RESET ||
		 (msr == GLOBAL_STATUS_SET && pmu->version >= 4) ||
		 (msr == PERF_METRICS && has_metrics(pmu)))
		*value = 0;
	else
		return false;
	return true;
}

static bool intel_write(struct pmu *pmu, uint32_t number, uint64_t value)
{
	uint32_t msr = first_number(pmu, number);
	struct counter *counter = full_width_counter(pmu, msr);
	enum second second = second_of(pmu, msr);

	if (second != SECONDS)
		return write_valid(&pmu->reg.second[second], value,
				   seconds[second].valid[core_of(pmu)]);
	if (msr - PMC0 < pmu->general) {
		counter = &pmu->reg.counter[msr - PMC0];
		value = (int32_t)value & COUNTER_MASK;
	}
	if (counter) {
		counter->wrapped = false;
		pmu->reg.signalled &= ~BIT(counter - pmu->reg.counter);
		return write_valid(&counter->value, value, COUNTER_MASK);
	}
	if (msr - PERFEVTSEL0 < pmu->general)
		return write_valid(&pmu->reg.select[msr - PERFEVTSEL0], value,
				   select_bits(pmu));

	switch (msr) {
	case FIXED_CTR_CTRL:
		return write_valid(&pmu->reg.fixed_control, value,
				   fixed_control_bits(pmu));
	case GLOBAL_CTRL:
		return write_valid(&pmu->reg.global_control, value,
				   global_counters(pmu));
	case GLOBAL_STATUS_RESET:
		if (value & ~status_bits(pmu))
			return false;
		pmu->reg.status &= ~value;
		return true;
	case GLOBAL_STATUS_SET:
		if (pmu->version < 4 ||
		    value & (~status_bits(pmu) | GLOBAL_CHANGED))
			return false;
		pmu->reg.status |= value;
		return true;
	case PERF_METRICS:
		return has_metrics(pmu);
	default:
		return false;
	}
}

static uint32_t intel_rdpmc_msr(const struct pmu *pmu, uint32_t index)
{
	if (index < pmu->general)
		return PMC0 + index;
	if (index - RDPMC_FIXED < pmu->fixed)
		return FIXED_CTR0 + index - RDPMC_FIXED;
	return index == RDPMC_METRICS && has_metrics(pmu) ? PERF_METRICS : 0;
}

const struct vendor intel_vendor = {
	.realize = intel_realize,
	.cpuid = intel_cpuid,
	.read = intel_read,
	.write = intel_write,
	.rdpmc_msr = intel_rdpmc_msr,
	.program = intel_program,
	.width = intel_width,
	.masks_lvt = true,
};
