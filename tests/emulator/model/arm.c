// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/timer.h"
#include "hw/irq.h"
#include "pmu/arm.h"
#include "pmu/arm-caches.h"
#include "pmu/pmccntr.h"
#include "pmu/provoke.h"
#include "pmu/report.h"
#include "pmu/translate.h"
#include "internals.h"

#define MAX_COUNTERS 31
#define NOT_COUNTED RETIRE_EVENTS
#define EVENT_NUMBERS 0x10000
#define CPU_CYCLES 0x11
#define FIRST_EXTENDED 0x4000
#define TRUTH_CRM 12

/* Implementation-defined numbers, for tests that need many distinct events. */
#define FIRST_ALIAS 0x3e0
#define LAST_ALIAS 0x3ff

struct pmu {
	bool raised; /* the interrupt line */
	uint32_t first_spi; /* for the board; 0 leaves it the usual PPI */
	uint64_t leapt; /* added to every event */
};

/* For all CPUs, as KVM's filter is. */
static DECLARE_BITMAP(denied, EVENT_NUMBERS);

static enum retire_event source_of(uint16_t event)
{
	static const enum retire_event aliases[] = { RETIRE_INSTRUCTIONS,
						     RETIRE_BRANCHES,
						     RETIRE_LOADS,
						     RETIRE_STORES };

	switch (event) {
	case 0x06: /* LD_RETIRED */
	case 0x70: /* LD_SPEC */
		return RETIRE_LOADS;
	case 0x07: /* ST_RETIRED */
	case 0x71: /* ST_SPEC */
		return RETIRE_STORES;
	case 0x08: /* INST_RETIRED */
	case 0x1b: /* INST_SPEC */
		return RETIRE_INSTRUCTIONS;
	case 0x0c: /* PC_WRITE_RETIRED */
		return RETIRE_TAKEN;
	case CPU_CYCLES:
		return RETIRE_CYCLES;
	case 0x12: /* BR_PRED */
	case 0x21: /* BR_RETIRED */
	case 0x76: /* PC_WRITE_SPEC */
		return RETIRE_BRANCHES;
	case FIRST_ALIAS ... LAST_ALIAS:
		return aliases[event % ARRAY_SIZE(aliases)];
	default:
		return NOT_COUNTED;
	}
}

bool arm_pmu_counts(uint16_t event)
{
	return (source_of(event) != NOT_COUNTED || arm_measure(event)) &&
	       !test_bit(event, denied);
}

uint64_t arm_pmu_total(CPUARMState *env, uint16_t event)
{
	const struct pmu *pmu = retire_of(env_cpu(env))->pmu;
	const struct measure *measure = arm_measure(event);

	if (!arm_pmu_counts(event))
		return 0;
	if (measure)
		return measure_total(env_cpu(env), measure) + pmu->leapt;
	return retire_total(env_cpu(env), source_of(event)) + pmu->leapt;
}

/* A core's clock runs on while one of its threads waits. It has 1 GHz. */
uint64_t arm_pmu_core_cycles(CPUARMState *env)
{
	const struct pmu *pmu = retire_of(env_cpu(env))->pmu;

	if (env_cpu(env)->nr_threads > 1 && arm_pmu_counts(CPU_CYCLES))
		return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + pmu->leapt;
	return arm_pmu_total(env, CPU_CYCLES);
}

/* What is no measure happens once a cycle at most, so cannot wrap sooner. */
void arm_pmu_watch(CPUARMState *env, uint16_t event, uint64_t counter,
		   bool is_64_bit)
{
	uint64_t distance = is_64_bit ? -counter : (uint32_t)-counter;
	const struct measure *measure = arm_measure(event);

	if (distance && measure)
		measure_watch(env_cpu(env), measure, distance - 1);
	else if (distance)
		retire_update_within(env_cpu(env), distance);
}

/* The line rises after the skid, and falls at once. */
void arm_pmu_set_irq(CPUARMState *env, bool level)
{
	CPUState *cs = env_cpu(env);
	struct pmu *pmu = retire_of(cs)->pmu;

	if (!level) {
		retire_cancel_interrupt(cs);
		pmu->raised = false;
		qemu_irq_lower(env_archcpu(env)->pmu_interrupt);
	} else if (!pmu->raised) {
		retire_interrupt(cs);
	}
}

static void interrupt(CPUState *cs)
{
	struct pmu *pmu = retire_of(cs)->pmu;
	CPUARMState *env = cs->env_ptr;

	/* A reset of the CPU may have come in between. */
	pmu->raised = env->cp15.c9_pminten & env->cp15.c9_pmovsr;
	qemu_set_irq(ARM_CPU(cs)->pmu_interrupt, pmu->raised);
}

static void update(CPUState *cs)
{
	pmu_op_start(cs->env_ptr);
	pmu_op_finish(cs->env_ptr);
}

void arm_pmu_note_access(const ARMCPRegInfo *ri, bool is_read)
{
	uint32_t encoding = ri->opc1 << 11 | ri->crn << 7 | ri->crm << 3 |
			    ri->opc2;

	if (ri->name[0] == 'P' && ri->name[1] == 'M')
		report_access(encoding, ri->name,
			      is_read ? ACCESS_READ : ACCESS_WRITE);
}

static uint64_t read_report(CPUARMState *env, const ARMCPRegInfo *ri)
{
	return report_count(REPORT_ALL, ri->opc2 ? ACCESS_WRITE : ACCESS_READ);
}

#define REPORT_REGISTER(register_name, op2)                                    \
	{                                                                      \
		.name = register_name, .state = ARM_CP_STATE_AA64, .opc0 = 3,  \
		.opc1 = 3, .crn = 15, .crm = 15, .opc2 = op2, .access = PL0_R, \
		.type = ARM_CP_NO_RAW, .readfn = read_report                   \
	}

static void write_leap(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
	struct pmu *pmu = retire_of(env_cpu(env))->pmu;

	update(env_cpu(env));
	pmu->leapt += value;
	update(env_cpu(env));
}

static void write_stall(CPUARMState *env, const ARMCPRegInfo *ri,
			uint64_t value)
{
	stall(env_cpu(env));
}

#define ACTION_REGISTER(register_name, op2, function)                          \
	{                                                                      \
		.name = register_name, .state = ARM_CP_STATE_AA64, .opc0 = 3,  \
		.opc1 = 3, .crn = 15, .crm = 15, .opc2 = op2, .access = PL0_W, \
		.type = ARM_CP_NO_RAW | ARM_CP_IO, .writefn = function         \
	}

static uint64_t read_truth(CPUARMState *env, const ARMCPRegInfo *ri)
{
	return caches_truth(env_cpu(env), (ri->crm - TRUTH_CRM) * 8 + ri->opc2);
}

#define TRUTH_REGISTERS(register_name, row)                                   \
	{                                                                     \
		.name = register_name, .state = ARM_CP_STATE_AA64, .opc0 = 3, \
		.opc1 = 3, .crn = 15, .crm = TRUTH_CRM + (row),               \
		.opc2 = CP_ANY, .access = PL0_R,                              \
		.type = ARM_CP_NO_RAW | ARM_CP_IO, .readfn = read_truth       \
	}

static bool in_user_mode(CPUState *cs)
{
	return arm_current_el(cs->env_ptr) == 0;
}

static void deny(Object *cpu, const char *text, Error **errp)
{
	add_to_set(denied, EVENT_NUMBERS, text, errp);
}

void arm_pmu_init(ARMCPU *cpu)
{
	static const struct retire_ops ops = { update, interrupt };
	struct pmu *pmu = g_new0(struct pmu, 1);

	retire_init(CPU(cpu), &ops, pmu);
	caches_init(CPU(cpu), in_user_mode);
	object_property_add_uint32_ptr(OBJECT(cpu), "pmu-first-spi",
				       &pmu->first_spi,
				       OBJ_PROP_FLAG_READWRITE);
	object_property_add_str(OBJECT(cpu), "pmu-deny", NULL, deny);
}

bool arm_pmu_realize(ARMCPU *cpu, Error **errp)
{
	static const ARMCPRegInfo own_registers[] = {
		REPORT_REGISTER("REPORT_READS", 0),
		REPORT_REGISTER("REPORT_WRITES", 1),
		ACTION_REGISTER("LEAP", 2, write_leap),
		ACTION_REGISTER("STALL", 3, write_stall),
		TRUTH_REGISTERS("TRUTH_LOW", 0),
		TRUTH_REGISTERS("TRUTH_HIGH", 1),
	};
	unsigned int counters =
		retire_counters_wanted(CPU(cpu), pmu_num_counters(&cpu->env));

	if (counters > MAX_COUNTERS) {
		error_setg(errp, "an Arm CPU has at most %d counters",
			   MAX_COUNTERS);
		return false;
	}
	if (!arm_caches_realize(cpu, errp))
		return false;
	cpu->isar.reset_pmcr_el0 &= ~PMCRN_MASK;
	cpu->isar.reset_pmcr_el0 |= counters << PMCRN_SHIFT;

	for (int bit = 0; bit < 32; bit++) {
		cpu->pmceid0 |= (uint64_t)arm_pmu_counts(bit) << bit;
		cpu->pmceid0 |= (uint64_t)arm_pmu_counts(FIRST_EXTENDED + bit)
				<< (32 + bit);
		cpu->pmceid1 |= (uint64_t)arm_pmu_counts(32 + bit) << bit;
		cpu->pmceid0 &= ~((uint64_t)test_bit(bit, denied) << bit);
		cpu->pmceid1 &= ~((uint64_t)test_bit(32 + bit, denied) << bit);
	}
	define_arm_cp_regs(cpu, own_registers);
	return true;
}

unsigned int a64_instruction_marks(uint32_t insn)
{
	/* br, blr, ret; eret and drps */
	static const unsigned int by_register[8] = { 0, MARK_CALL, MARK_RETURN,
						     0, MARK_FAR,  MARK_FAR };

	if ((insn & 0x7c000000) == 0x14000000) /* b, bl */
		return MARK_BRANCH | MARK_DIRECT | (insn >> 31 ? MARK_CALL : 0);
	if ((insn & 0x7c000000) == 0x34000000 || /* cbz, tbz and their kin */
	    (insn & 0xfe000000) == 0x54000000) /* b.cond */
		return MARK_BRANCH | MARK_DIRECT;
	if ((insn & 0xfe000000) == 0xd6000000)
		return MARK_BRANCH | by_register[extract32(insn, 21, 3)];
	/* QEMU makes stxr and stxp of a compare-and-swap. */
	if ((insn & 0x3fe00000) == 0x08000000 ||
	    (insn & 0xbfe00000) == 0x88200000)
		return MARK_STORE | MARK_NO_LOAD;
	return 0;
}

unsigned int gen_retire_helper(const char *name)
{
	if (g_str_has_prefix(name, "casp_"))
		return MARK_LOAD | MARK_STORE;
	if (g_str_has_prefix(name, "sve_ld"))
		return MARK_LOAD;
	if (g_str_has_prefix(name, "sve_st") || !strcmp(name, "dc_zva"))
		return MARK_STORE;
	return 0;
}
