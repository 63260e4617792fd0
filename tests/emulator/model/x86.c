// SPDX-License-Identifier: GPL-2.0
/* The counting, overflow and instructions common to Intel and AMD. */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "sysemu/reset.h"
#include "pmu/energy.h"
#include "pmu/lvt.h"
#include "pmu/provoke.h"
#include "pmu/report.h"
#include "pmu/x86-model.h"

#define REPORT_LEAF 0x40000080
#define REPORT_SIGNATURE 0x45554d50 /* "PMUE" */
#define LEAP_LEAF 0x40000081
#define STALL_LEAF 0x40000082
#define NMI_LEAF 0x40000083
#define DROP_LEAF 0x40000084
#define ENERGY_LEAF 0x40000085
#define TRUTH_LEAF 0x40000086
#define POWER_LEAF 0x80000007

#define UNCORE_FIRST_MSR 0xc0010230
#define UNCORE_LAST_MSR 0xc001024f

#define FP_INSTRUCTIONS MAKE_64BIT_MASK(RETIRE_FP_SCALAR_DOUBLE, 6)
#define FLOPS MAKE_64BIT_MASK(RETIRE_FLOPS_ADD, 4)

#define for_each_counter(counter, pmu)                               \
	for (struct counter *counter = (pmu)->reg.counter;           \
	     counter < (pmu)->reg.counter + MAX_GENERAL + MAX_FIXED; \
	     counter++)

/* Stock QEMU ignores an unknown MSR. Within these it faults instead. */
static const struct {
	uint32_t first, last;
} pmu_msrs[] = {
	{ 0xc1, 0xcc }, /* IA32_PMCx */
	{ 0x186, 0x197 }, /* IA32_PERFEVTSELx */
	{ 0x309, 0x329 }, /* IA32_FIXED_CTRx, PERF_METRICS */
	{ 0x345, 0x345 }, /* IA32_PERF_CAPABILITIES */
	{ 0x38d, 0x393 }, /* fixed and global control */
	{ 0x4c1, 0x4cf }, /* IA32_A_PMCx */
	{ 0x1900, 0x19ff }, /* the counters of version 6 */
	{ 0xc0000300, 0xc000030f }, /* PerfMonV2 */
	{ 0xc0010000, 0xc001000f }, /* legacy PERF_CTL, PERF_CTR */
	{ 0xc0010200, 0xc001022f }, /* extended PERF_CTL, PERF_CTR */
};

/* For all CPUs together. */
static uint32_t drop_every, interrupts_due;

static struct pmu *pmu_of(CPUX86State *env)
{
	return retire_of(env_cpu(env))->pmu;
}

static bool is_pmu_msr(const struct pmu *pmu, uint32_t msr)
{
	if (msr >= UNCORE_FIRST_MSR && msr <= UNCORE_LAST_MSR)
		return pmu->uncore;
	/* MSR_OFFCORE_RSP_x; MSR_PEBS_LD_LAT and MSR_PEBS_FRONTEND */
	if (msr - 0x1a6 < 2 || msr - 0x3f6 < 2)
		return pmu->has_seconds;
	for (int i = 0; i < ARRAY_SIZE(pmu_msrs); i++)
		if (msr >= pmu_msrs[i].first && msr <= pmu_msrs[i].last)
			return true;
	return energy_has_msr(pmu->cpu, msr);
}

static int current_cpl(const struct pmu *pmu)
{
	return pmu->cpu->env.hflags & HF_CPL_MASK;
}

struct program program_of_select(uint64_t select, uint32_t events,
				 unsigned int counter)
{
	unsigned int threshold = SELECT_CMASK(select);
	struct program program = {
		.events = events,
		.scale = 1,
		.user = select & SELECT_USR,
		.kernel = select & SELECT_OS,
		.interrupts = select & SELECT_INT,
		.status_bit = counter,
	};

	/* No cycle has two events, but for arithmetic, which is not compared. */
	if (counts_every_cycle(select))
		program.events = EVENT(CYCLES);
	else if (threshold > 1 ||
		 (threshold && events & (FP_INSTRUCTIONS | FLOPS)))
		program.events = 0;
	else if (threshold)
		program.inverted = select & SELECT_INV;
	if (!(select & SELECT_EN) || select & SELECT_EDGE)
		program.events = 0;
	return program;
}

struct program program_of_measure(uint64_t select, struct measure measure,
				  unsigned int counter)
{
	struct program program;

	/* A cycle has several slots, which the pipeline compares itself. */
	if (measure.slots && SELECT_CMASK(select)) {
		measure.threshold = SELECT_CMASK(select);
		measure.fewer = select & SELECT_INV;
		measure.packed = false;
		select = deposit64(select, 24, 8, 0);
	}
	program = program_of_select(select, MEASURED, counter);
	program.measure = measure;
	return program;
}

static uint64_t program_total(struct pmu *pmu, const struct program *program)
{
	CPUState *cs = CPU(pmu->cpu);
	uint64_t total = 0;

	if (program->events == MEASURED)
		total = measure_total(cs, &program->measure);
	else if (program->events == EVENT(CYCLES))
		total = caches_cycles(cs);
	else
		for (uint32_t rest = program->events; rest; rest &= rest - 1)
			total += retire_total(cs, ctz32(rest));
	if (program->inverted)
		total = caches_cycles(cs) - total;
	return total * program->scale;
}

static unsigned int most_per_cycle(const struct program *program)
{
	if (program->events & FLOPS)
		return 16;
	return program->events & FP_INSTRUCTIONS ? 2 : program->scale;
}

static bool counts_at(const struct program *program, int cpl)
{
	return program->events && (cpl ? program->user : program->kernel);
}

uint64_t counter_value(const struct counter *counter)
{
	if (counter->program.merged)
		return deposit64(counter->value, 48, 16, counter[1].value);
	return counter->value;
}

/* How many more events the counter can take without wrapping. */
static uint64_t headroom(const struct counter *counter)
{
	uint64_t room = ~counter_value(counter);

	return counter->program.merged ? room : room & COUNTER_MASK;
}

static void advance(struct pmu *pmu, struct counter *counter, uint64_t amount)
{
	uint64_t value = counter_value(counter) + amount;

	if (amount > headroom(counter)) {
		pmu->reg.status |= BIT_ULL(counter->program.status_bit);
		counter->wrapped = true;
		if (counter->program.interrupts)
			retire_interrupt(CPU(pmu->cpu));
	}
	counter->value = value & COUNTER_MASK;
	if (counter->program.merged)
		counter[1].value = value >> 48;
}

/* Credits what has retired since the last call to the current level. */
static void settle(struct pmu *pmu)
{
	if (pmu->uncore)
		pmu->vendor->settle_uncore(pmu);
	for_each_counter(counter, pmu) {
		int64_t amount;

		if (!counter->program.events)
			continue;
		amount = program_total(pmu, &counter->program) - counter->seen;
		/* Negative after a fault in a far transfer that has settled. */
		if (amount <= 0)
			continue;
		counter->seen += amount;
		if (counts_at(&counter->program, current_cpl(pmu)))
			advance(pmu, counter, amount);
	}
}

/* Asks to be woken at the first cycle in which a counter could wrap. */
static void watch_for_overflow(struct pmu *pmu, int cpl)
{
	for_each_counter(counter, pmu) {
		uint64_t safe_cycles;

		if (!counts_at(&counter->program, cpl))
			continue;
		if (counter->program.events == MEASURED &&
		    !counter->program.inverted) {
			measure_watch(CPU(pmu->cpu), &counter->program.measure,
				      headroom(counter));
			continue;
		}
		safe_cycles = MIN(headroom(counter), UINT32_MAX) /
			      most_per_cycle(&counter->program);
		retire_update_within(CPU(pmu->cpu), safe_cycles + 1);
	}
}

static void reprogram(struct pmu *pmu)
{
	for_each_counter(counter, pmu) {
		counter->program =
			pmu->vendor->program(pmu, counter - pmu->reg.counter);
		counter->seen = program_total(pmu, &counter->program);
	}
	watch_for_overflow(pmu, current_cpl(pmu));
}

/* The instruction that changes the level is charged to the old one. */
void x86_pmu_set_cpl(CPUX86State *env, int cpl)
{
	struct pmu *pmu = pmu_of(env);

	if (cpl != current_cpl(pmu)) {
		settle(pmu);
		watch_for_overflow(pmu, cpl);
	}
}

void x86_pmu_switch_world(CPUX86State *env)
{
	struct pmu *pmu = pmu_of(env);

	if (pmu->vendor) {
		settle(pmu);
		reprogram(pmu);
	}
}

static void update(CPUState *cs)
{
	struct pmu *pmu = retire_of(cs)->pmu;

	settle(pmu);
	watch_for_overflow(pmu, current_cpl(pmu));
	energy_settle(pmu->cpu);
	if (pmu->nmi_wanted) {
		pmu->nmi_wanted = false;
		cpu_interrupt(cs, CPU_INTERRUPT_NMI);
	}
}

/* The counters that have wrapped, interrupt and have not been written since. */
static uint32_t awaiting_reload(struct pmu *pmu)
{
	uint32_t counters = 0;

	for_each_counter(counter, pmu)
		if (counter->wrapped && counter->program.events &&
		    counter->program.interrupts)
			counters |= BIT(counter - pmu->reg.counter);
	return counters;
}

static void interrupt(CPUState *cs)
{
	struct pmu *pmu = retire_of(cs)->pmu;
	uint32_t every = qatomic_read(&drop_every);

	if (every && qatomic_inc_fetch(&interrupts_due) % every == 0)
		return;
	pmu->reg.signalled = awaiting_reload(pmu);
	apic_deliver_pmi(pmu->cpu->apic_state, pmu->vendor->masks_lvt);
}

void x86_pmu_lvt_unmasked(X86CPU *cpu)
{
	struct pmu *pmu = pmu_of(&cpu->env);

	if (pmu->spurious_nmi && pmu->reg.signalled & awaiting_reload(pmu))
		retire_interrupt(CPU(cpu));
}

static bool read_into_registers(struct pmu *pmu, uint32_t msr)
{
	CPUX86State *env = &pmu->cpu->env;
	uint64_t value;

	if (energy_has_msr(pmu->cpu, msr)) {
		value = energy_read(pmu->cpu, msr);
	} else {
		/* An instruction that faults does not retire, so ask first. */
		if (!pmu->vendor->read(pmu, msr, &value))
			return false;
		settle(pmu);
		pmu->vendor->read(pmu, msr, &value);
	}
	env->regs[R_EAX] = (uint32_t)value;
	env->regs[R_EDX] = value >> 32;
	return true;
}

enum msr_result x86_pmu_rdmsr(CPUX86State *env)
{
	struct pmu *pmu = pmu_of(env);
	uint32_t msr = env->regs[R_ECX];

	if (!pmu->vendor || !is_pmu_msr(pmu, msr))
		return MSR_NOT_PMU;
	report_access(msr, NULL, ACCESS_READ);
	return read_into_registers(pmu, msr) ? MSR_DONE : MSR_FAULT;
}

enum msr_result x86_pmu_wrmsr(CPUX86State *env)
{
	uint64_t value = deposit64(env->regs[R_EAX], 32, 32, env->regs[R_EDX]);
	struct pmu *pmu = pmu_of(env);
	uint32_t msr = env->regs[R_ECX];
	struct pmu trial;

	if (!pmu->vendor || !is_pmu_msr(pmu, msr))
		return MSR_NOT_PMU;
	report_access(msr, NULL, ACCESS_WRITE);
	trial = *pmu;
	if (!pmu->vendor->write(&trial, msr, value))
		return MSR_FAULT;
	settle(pmu);
	pmu->vendor->write(pmu, msr, value);
	reprogram(pmu);
	return MSR_DONE;
}

bool x86_pmu_rdpmc(CPUX86State *env)
{
	struct pmu *pmu = pmu_of(env);
	uint32_t msr;

	msr = pmu->vendor ? pmu->vendor->rdpmc_msr(pmu, env->regs[R_ECX]) : 0;
	if (!msr)
		return false;
	report_access(msr, NULL, ACCESS_RDPMC);
	return read_into_registers(pmu, msr);
}

static void leap(struct pmu *pmu, uint64_t events)
{
	settle(pmu);
	for_each_counter(counter, pmu)
		if (counts_at(&counter->program, current_cpl(pmu)))
			advance(pmu, counter, events);
	watch_for_overflow(pmu, current_cpl(pmu));
}

/* The leaves by which a test acts on the model. Others do nothing here. */
static void provoke(struct pmu *pmu, uint32_t leaf, uint64_t argument)
{
	switch (leaf) {
	case LEAP_LEAF:
		leap(pmu, argument);
		break;
	case STALL_LEAF:
		stall(CPU(pmu->cpu));
		break;
	case NMI_LEAF:
		/* Under -icount a helper may not raise interrupts. */
		pmu->nmi_wanted = true;
		retire_update_within(CPU(pmu->cpu), 0);
		break;
	case DROP_LEAF:
		qatomic_set(&interrupts_due, 0);
		qatomic_set(&drop_every, argument);
		break;
	case ENERGY_LEAF:
		energy_leap(pmu->cpu, argument);
		break;
	}
}

static struct cpuid truth_leaf(const struct pmu *pmu, uint32_t index)
{
	uint64_t truth = caches_truth(CPU(pmu->cpu), index);

	return (struct cpuid){ .eax = truth, .edx = truth >> 32 };
}

void x86_pmu_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx,
		   uint32_t *ecx, uint32_t *edx)
{
	uint32_t leaf = env->regs[R_EAX], subleaf = env->regs[R_ECX];
	struct cpuid result = { *eax, *ebx, *ecx, *edx };
	struct pmu *pmu = pmu_of(env);

	if (!pmu->vendor)
		return;
	provoke(pmu, leaf, deposit64(subleaf, 32, 32, env->regs[R_EDX]));
	if (leaf == REPORT_LEAF)
		result = (struct cpuid){ report_count(subleaf, ACCESS_READ),
					 report_count(subleaf, ACCESS_WRITE),
					 report_count(subleaf, ACCESS_RDPMC),
					 REPORT_SIGNATURE };
	else if (leaf == TRUTH_LEAF)
		result = truth_leaf(pmu, subleaf);
	else if (leaf == POWER_LEAF)
		result.edx |= energy_power_features(pmu->cpu);
	else
		pmu->vendor->cpuid(pmu, leaf, subleaf, &result);
	*eax = result.eax;
	*ebx = result.ebx;
	*ecx = result.ecx;
	*edx = result.edx;
}

/* Power-up and the return from S3. INIT leaves the PMU as it is. */
static void reset(void *opaque)
{
	struct pmu *pmu = opaque;

	memset(&pmu->reg, 0, sizeof(pmu->reg));
	pmu->reg.global_control = MAKE_64BIT_MASK(0, pmu->general);
	retire_cancel_interrupt(CPU(pmu->cpu));
}

static void set_hybrid(Object *cpu, bool value, Error **errp)
{
	pmu_of(&X86_CPU(cpu)->env)->hybrid = value;
}

static void set_full_width(Object *cpu, bool value, Error **errp)
{
	pmu_of(&X86_CPU(cpu)->env)->full_width = value;
}

static void set_guest_filter(Object *cpu, bool value, Error **errp)
{
	pmu_of(&X86_CPU(cpu)->env)->guest_filter = value;
}

static void set_uncore(Object *cpu, bool value, Error **errp)
{
	pmu_of(&X86_CPU(cpu)->env)->uncore = value;
}

static void set_seconds(Object *cpu, bool value, Error **errp)
{
	pmu_of(&X86_CPU(cpu)->env)->has_seconds = value;
}

static void set_spurious_nmi(Object *cpu, bool value, Error **errp)
{
	pmu_of(&X86_CPU(cpu)->env)->spurious_nmi = value;
}

static void deny(Object *cpu, const char *text, Error **errp)
{
	add_to_set(pmu_of(&X86_CPU(cpu)->env)->denied, EVENT_NUMBERS, text,
		   errp);
}

static void deny_fixed(Object *cpu, const char *text, Error **errp)
{
	add_to_set(pmu_of(&X86_CPU(cpu)->env)->denied_fixed, MAX_FIXED, text,
		   errp);
}

static void add_fault_properties(Object *cpu, struct pmu *pmu)
{
	pmu->user_counters = MAX_GENERAL;
	object_property_add_uint32_ptr(cpu, "pmu-user-counters",
				       &pmu->user_counters,
				       OBJ_PROP_FLAG_READWRITE);
	object_property_add_uint32_ptr(cpu, "pmu-drop", &drop_every,
				       OBJ_PROP_FLAG_READWRITE);
	object_property_add_bool(cpu, "pmu-spurious-nmi", NULL,
				 set_spurious_nmi);
	object_property_add_str(cpu, "pmu-deny", NULL, deny);
	object_property_add_str(cpu, "pmu-deny-fixed", NULL, deny_fixed);
}

static bool in_user_mode(CPUState *cs)
{
	return current_cpl(retire_of(cs)->pmu);
}

void x86_pmu_init(X86CPU *cpu)
{
	static const struct retire_ops ops = { update, interrupt };
	struct pmu *pmu = g_new0(struct pmu, 1);

	pmu->cpu = cpu;
	pmu->full_width = true;
	pmu->guest_filter = true;
	pmu->has_seconds = true;
	retire_init(CPU(cpu), &ops, pmu);
	caches_init(CPU(cpu), in_user_mode);
	object_property_add_uint32_ptr(OBJECT(cpu), "pmu-version",
				       &pmu->version, OBJ_PROP_FLAG_READWRITE);
	object_property_add_bool(OBJECT(cpu), "pmu-hybrid", NULL, set_hybrid);
	object_property_add_bool(OBJECT(cpu), "pmu-full-width", NULL,
				 set_full_width);
	object_property_add_bool(OBJECT(cpu), "pmu-guest-filter", NULL,
				 set_guest_filter);
	object_property_add_bool(OBJECT(cpu), "pmu-uncore", NULL, set_uncore);
	object_property_add_bool(OBJECT(cpu), "pmu-second", NULL, set_seconds);
	add_fault_properties(OBJECT(cpu), pmu);
	energy_add_properties(OBJECT(cpu));
}

bool x86_pmu_realize(X86CPU *cpu, Error **errp)
{
	struct pmu *pmu = pmu_of(&cpu->env);

	if (pmu->uncore && !(cpu->enable_pmu && IS_AMD_CPU(&cpu->env))) {
		error_setg(errp, "pmu-uncore needs an AMD CPU with pmu=on");
		return false;
	}
	if (caches_are_on() && !cpu->enable_pmu) {
		error_setg(errp, "pmu-caches needs pmu=on");
		return false;
	}
	if (!cpu->enable_pmu)
		return true;
	pmu->vendor = IS_AMD_CPU(&cpu->env) ? &amd_vendor : &intel_vendor;
	if (!pmu->vendor->realize(pmu, errp) ||
	    !caches_realize(CPU(cpu), pmu->vendor->width(pmu), errp))
		return false;
	qemu_register_reset(reset, pmu);
	energy_realize(cpu);
	return true;
}
