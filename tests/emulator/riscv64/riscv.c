// SPDX-License-Identifier: GPL-2.0
/*
 * The counters of RISC-V's privileged specification, with Sscofpmf, and the
 * event selectors of SiFive's cores.
 */
#include "qemu/osdep.h"
#include "sysemu/device_tree.h"
#include "pmu/provoke.h"
#include "pmu/report.h"
#include "pmu/riscv.h"
#include "pmu/translate.h"

#define COUNTERS 32
#define CYCLE 0
#define INSTRET 2
#define FIRST_PROGRAMMABLE 3
#define USUAL_COUNTERS 6

#define SELECTOR MAKE_64BIT_MASK(0, 56)
#define EVENT_CLASS 0xff
#define EVENT_CYCLES 0x165
#define EVENT_INSTRUCTIONS 0x265
/* Of class 0, in which each bit adds a sort of retired instruction. */
#define EVENT_LOADS BIT(9)
#define EVENT_STORES BIT(10)
#define EVENT_ARITHMETIC BIT(13)
#define EVENT_CONDITIONAL BIT(14)
#define EVENT_JAL BIT(15)
#define EVENT_JALR BIT(16)
#define EVENT_FP_ADD BIT(21)
#define EVENT_FP_MULTIPLY BIT(22)
#define EVENT_FP_FUSED BIT(23)
#define EVENT_FP_DIVIDE BIT(24)
#define EVENT_MISPREDICTIONS 0x6001

/* Unused classes, for tests that need many distinct events. */
#define FIRST_ALIAS 0x3e0
#define LAST_ALIAS 0x3ff

/* Custom registers of user mode. */
#define CSR_LEAP 0x800
#define CSR_STALL 0x801
#define CSR_REPORT_READS 0xcc0
#define CSR_REPORT_WRITES 0xcc1
#define CSR_REPORT_CALLS 0xcc2

#define SBI_EXTENSION_REGISTER 17
#define SBI_PMU 0x504d55

struct counter {
	uint64_t value;
	uint64_t event; /* mhpmevent */
	uint64_t total; /* of that event, when @value was right */
};

struct pmu {
	struct counter counter[COUNTERS];
	uint32_t present;
	uint32_t width;
	uint32_t filters; /* 0: Sscofpmf's are taken, and have no effect */
	uint64_t mode; /* the bit of mhpmevent that inhibits the present one */
	uint64_t leapt; /* added to every event */
};

static uint64_t firmware_calls;

static struct pmu *pmu_of(CPURISCVState *env)
{
	return retire_of(env_cpu(env))->pmu;
}

/* What is of no other sort passes for integer arithmetic. */
static uint64_t retired(CPUState *cs, uint64_t sorts)
{
	uint64_t conditional = retire_total(cs, RETIRE_CONDITIONAL_TAKEN) +
			       retire_total(cs, RETIRE_NOT_TAKEN);
	const struct {
		uint64_t sort, count;
	} parts[] = {
		{ EVENT_LOADS, retire_total(cs, RETIRE_LOADS) },
		{ EVENT_STORES, retire_total(cs, RETIRE_STORES) },
		{ EVENT_CONDITIONAL, conditional },
		{ EVENT_JAL, retire_total(cs, RETIRE_BRANCHES) - conditional },
		{ EVENT_FP_ADD, retire_total(cs, RETIRE_FLOPS_ADD) },
		{ EVENT_FP_MULTIPLY, retire_total(cs, RETIRE_FLOPS_MULTIPLY) },
		{ EVENT_FP_FUSED, retire_total(cs, RETIRE_FLOPS_FUSED) },
		{ EVENT_FP_DIVIDE, retire_total(cs, RETIRE_FLOPS_DIVIDE) },
	};
	uint64_t sum = 0, others = retire_total(cs, RETIRE_INSTRUCTIONS);

	for (int i = 0; i < ARRAY_SIZE(parts); i++) {
		others -= parts[i].count;
		sum += sorts & parts[i].sort ? parts[i].count : 0;
	}
	return sum + (sorts & EVENT_ARITHMETIC ? others : 0);
}

static uint64_t total_of(CPURISCVState *env, uint64_t event)
{
	static const enum retire_event aliases[] = { RETIRE_INSTRUCTIONS,
						     RETIRE_BRANCHES,
						     RETIRE_LOADS,
						     RETIRE_STORES };
	uint64_t leapt = pmu_of(env)->leapt, code = event & SELECTOR;
	CPUState *cs = env_cpu(env);

	switch (code) {
	case EVENT_CYCLES:
		return leapt + retire_total(cs, RETIRE_CYCLES);
	case EVENT_INSTRUCTIONS:
		return leapt + retire_total(cs, RETIRE_INSTRUCTIONS);
	case FIRST_ALIAS ... LAST_ALIAS:
		return leapt +
		       retire_total(cs, aliases[code % ARRAY_SIZE(aliases)]);
	default:
		return !code || code & EVENT_CLASS ? 0 :
						     leapt + retired(cs, code);
	}
}

static uint64_t largest_value(const struct pmu *pmu, unsigned int index)
{
	return MAKE_64BIT_MASK(0, index < FIRST_PROGRAMMABLE ? 64 : pmu->width);
}

static bool can_interrupt(CPURISCVState *env, unsigned int index)
{
	return env_archcpu(env)->cfg.ext_sscofpmf &&
	       index >= FIRST_PROGRAMMABLE &&
	       !(pmu_of(env)->counter[index].event & MHPMEVENT_BIT_OF);
}

static bool is_counting(CPURISCVState *env, unsigned int index)
{
	const struct pmu *pmu = pmu_of(env);

	return (pmu->present & ~env->mcountinhibit) >> index & 1 &&
	       !(pmu->filters && pmu->counter[index].event & pmu->mode);
}

/* Before any change to what counts: adds what has counted so far. */
static void catch_up(CPURISCVState *env)
{
	struct pmu *pmu = pmu_of(env);

	for (unsigned int i = 0; i < COUNTERS && pmu->present >> i; i++) {
		struct counter *counter = &pmu->counter[i];
		uint64_t largest = largest_value(pmu, i), gain;

		if (!is_counting(env, i))
			continue;
		gain = total_of(env, counter->event) - counter->total;
		if (gain > largest - counter->value && can_interrupt(env, i)) {
			counter->event |= MHPMEVENT_BIT_OF;
			retire_interrupt(env_cpu(env));
		}
		counter->value = (counter->value + gain) & largest;
	}
}

/* After it. No event happens twice in a cycle, so none can wrap sooner. */
static void go_on(CPURISCVState *env)
{
	struct pmu *pmu = pmu_of(env);

	for (unsigned int i = 0; i < COUNTERS && pmu->present >> i; i++) {
		struct counter *counter = &pmu->counter[i];
		uint64_t distance = largest_value(pmu, i) - counter->value + 1;

		if (!is_counting(env, i))
			continue;
		counter->total = total_of(env, counter->event);
		if (distance && can_interrupt(env, i))
			retire_update_within(env_cpu(env), distance);
	}
}

static void update(CPUState *cs)
{
	catch_up(cs->env_ptr);
	go_on(cs->env_ptr);
}

static void interrupt(CPUState *cs)
{
	riscv_cpu_update_mip(RISCV_CPU(cs), MIP_LCOFIP, MIP_LCOFIP);
}

static uint64_t mode_of(CPURISCVState *env)
{
	bool guest = riscv_cpu_virt_enabled(env);

	if (env->priv == PRV_M)
		return MHPMEVENT_BIT_MINH;
	if (env->priv == PRV_S)
		return guest ? MHPMEVENT_BIT_VSINH : MHPMEVENT_BIT_SINH;
	return guest ? MHPMEVENT_BIT_VUINH : MHPMEVENT_BIT_UINH;
}

void hpm_mode_changed(CPURISCVState *env)
{
	struct pmu *pmu = pmu_of(env);
	uint64_t mode = mode_of(env);

	if (pmu->mode == MHPMEVENT_BIT_SINH && mode == MHPMEVENT_BIT_MINH &&
	    env->mcause == RISCV_EXCP_S_ECALL &&
	    env->gpr[SBI_EXTENSION_REGISTER] == SBI_PMU)
		qatomic_inc(&firmware_calls);
	catch_up(env);
	pmu->mode = mode;
	go_on(env);
}

static uint64_t overflows(CPURISCVState *env)
{
	uint64_t bits = 0;

	for (unsigned int i = FIRST_PROGRAMMABLE; i < COUNTERS; i++)
		if (pmu_of(env)->counter[i].event & MHPMEVENT_BIT_OF)
			bits |= BIT(i);
	return env->priv == PRV_M ? bits : bits & env->mcounteren;
}

static uint64_t read_register(CPURISCVState *env, int number)
{
	const struct counter *counter =
		&pmu_of(env)->counter[number % COUNTERS];

	switch (number) {
	case CSR_SCOUNTEREN:
		return env->scounteren;
	case CSR_SCOUNTOVF:
		return overflows(env);
	case CSR_MCOUNTINHIBIT:
		return env->mcountinhibit;
	case CSR_MHPMEVENT3 ... CSR_MHPMEVENT31:
		return counter->event;
	default:
		return counter->value;
	}
}

static void write_register(CPURISCVState *env, int number, uint64_t value)
{
	struct pmu *pmu = pmu_of(env);
	unsigned int index = number % COUNTERS;
	bool filters = env_archcpu(env)->cfg.ext_sscofpmf;

	switch (number) {
	case CSR_SCOUNTEREN:
		env->scounteren = (uint32_t)value;
		break;
	case CSR_MCOUNTINHIBIT:
		env->mcountinhibit = value & pmu->present;
		break;
	case CSR_MHPMEVENT3 ... CSR_MHPMEVENT31:
		if (pmu->present >> index & 1)
			pmu->counter[index].event = filters ? value :
							      value & SELECTOR;
		break;
	default:
		pmu->counter[index].value = value & largest_value(pmu, index);
	}
}

static RISCVException access_register(CPURISCVState *env, int number,
				      target_ulong *old, target_ulong value,
				      target_ulong mask)
{
	uint64_t before;

	report_access(number, csr_ops[number].name,
		      mask ? ACCESS_WRITE : ACCESS_READ);
	catch_up(env);
	before = read_register(env, number);
	if (mask)
		write_register(env, number, (before & ~mask) | (value & mask));
	go_on(env);
	if (old)
		*old = before;
	return RISCV_EXCP_NONE;
}

static RISCVException act(CPURISCVState *env, int number, target_ulong *old,
			  target_ulong value, target_ulong mask)
{
	uint64_t result = 0;

	if (number == CSR_LEAP) {
		pmu_of(env)->leapt += value & mask;
		update(env_cpu(env));
	} else if (number == CSR_STALL) {
		stall(env_cpu(env));
	} else if (number == CSR_REPORT_CALLS) {
		result = qatomic_read(&firmware_calls);
	} else {
		result = report_count(REPORT_ALL, number == CSR_REPORT_READS ?
							  ACCESS_READ :
							  ACCESS_WRITE);
	}
	if (old)
		*old = result;
	return RISCV_EXCP_NONE;
}

static RISCVException always(CPURISCVState *env, int number)
{
	return RISCV_EXCP_NONE;
}

/* QEMU's own checks of the right to each register stay. */
static void take_registers(void)
{
	static const int own[] = { CSR_LEAP, CSR_STALL, CSR_REPORT_READS,
				   CSR_REPORT_WRITES, CSR_REPORT_CALLS };

	for (int i = 0; i < COUNTERS; i++) {
		if (CSR_CYCLE + i == CSR_TIME)
			continue;
		csr_ops[CSR_CYCLE + i].op = access_register;
		csr_ops[CSR_MCYCLE + i].op = access_register;
		if (i != INSTRET)
			csr_ops[CSR_MCOUNTINHIBIT + i].op = access_register;
	}
	csr_ops[CSR_SCOUNTEREN].op = access_register;
	csr_ops[CSR_SCOUNTOVF].op = access_register;
	for (int i = 0; i < ARRAY_SIZE(own); i++)
		csr_ops[own[i]] = (riscv_csr_operations){ .name = "model",
							  .predicate = always,
							  .op = act };
}

void hpm_init(RISCVCPU *cpu)
{
	static const struct retire_ops ops = { update, interrupt };
	struct pmu *pmu = g_new0(struct pmu, 1);

	pmu->width = 64;
	pmu->filters = 1;
	pmu->mode = MHPMEVENT_BIT_MINH;
	pmu->counter[CYCLE].event = EVENT_CYCLES;
	pmu->counter[INSTRET].event = EVENT_INSTRUCTIONS;
	retire_init(CPU(cpu), &ops, pmu);
	object_property_add_uint32_ptr(OBJECT(cpu), "pmu-width", &pmu->width,
				       OBJ_PROP_FLAG_READWRITE);
	object_property_add_uint32_ptr(OBJECT(cpu), "pmu-filters",
				       &pmu->filters, OBJ_PROP_FLAG_READWRITE);
	take_registers();
}

bool hpm_realize(RISCVCPU *cpu, Error **errp)
{
	unsigned int count = retire_counters_wanted(CPU(cpu), USUAL_COUNTERS);
	struct pmu *pmu = pmu_of(&cpu->env);

	if (count > COUNTERS - FIRST_PROGRAMMABLE || !pmu->width ||
	    pmu->width > 64) {
		error_setg(errp, "a hart has up to %d counters of 1 to 64 bits",
			   COUNTERS - FIRST_PROGRAMMABLE);
		return false;
	}
	cpu->cfg.pmu_num = count;
	pmu->present = BIT(CYCLE) | BIT(INSTRET) |
		       MAKE_64BIT_MASK(FIRST_PROGRAMMABLE, count);
	return true;
}

/* As on some boards, one event is confined to one counter. */
void hpm_describe(void *fdt, const char *node)
{
	const uint32_t any = ~0U << FIRST_PROGRAMMABLE;

	/* clang-format off */
	qemu_fdt_setprop_cells(fdt, node, "riscv,event-to-mhpmevent",
		0x00001, 0, EVENT_CYCLES,
		0x00002, 0, EVENT_INSTRUCTIONS,
		0x00005, 0, EVENT_CONDITIONAL | EVENT_JAL | EVENT_JALR,
		0x00006, 0, EVENT_MISPREDICTIONS,
		0x10000, 0, EVENT_LOADS,
		0x10002, 0, EVENT_STORES);
	qemu_fdt_setprop_cells(fdt, node, "riscv,event-to-mhpmcounters",
		0x00001, 0x00001, any | BIT(CYCLE),
		0x00002, 0x00002, any | BIT(INSTRET),
		0x00005, 0x00005, any,
		0x00006, 0x00006, BIT(FIRST_PROGRAMMABLE + 1),
		0x10000, 0x10000, any,
		0x10002, 0x10002, any);
	/* Any raw code of 32 bits. */
	qemu_fdt_setprop_cells(fdt, node, "riscv,raw-event-to-mhpmcounters",
		0, 0, ~0U, 0, any);
	/* clang-format on */
}

unsigned int riscv_instruction_marks(uint32_t insn)
{
	switch (insn & 0x7f) {
	case 0x63: /* beq and its kin */
	case 0x67: /* jalr */
	case 0x6f: /* jal */
		return MARK_BRANCH;
	case 0x2f: /* atomics, which are a sort of their own */
		return MARK_NO_LOAD | MARK_NO_STORE;
	}
	if ((insn & 0xe003) == 0xa001 || /* c.j */
	    (insn & 0xc003) == 0xc001 || /* c.beqz, c.bnez */
	    ((insn & 0xe07f) == 0x8002 && insn & 0xf80)) /* c.jr, c.jalr */
		return MARK_BRANCH;
	return 0;
}

unsigned int gen_retire_helper(const char *name)
{
	static const struct {
		const char *prefix;
		enum retire_event event;
	} arithmetic[] = {
		{ "fadd_", RETIRE_FLOPS_ADD },
		{ "fsub_", RETIRE_FLOPS_ADD },
		{ "fmul_", RETIRE_FLOPS_MULTIPLY },
		{ "fdiv_", RETIRE_FLOPS_DIVIDE },
		{ "fsqrt_", RETIRE_FLOPS_DIVIDE },
		{ "fmadd_", RETIRE_FLOPS_FUSED },
		{ "fmsub_", RETIRE_FLOPS_FUSED },
		{ "fnm", RETIRE_FLOPS_FUSED },
	};

	for (int i = 0; i < ARRAY_SIZE(arithmetic); i++)
		if (g_str_has_prefix(name, arithmetic[i].prefix))
			gen_retire_add(arithmetic[i].event, 1);
	return 0;
}
