/* SPDX-License-Identifier: BSD-3-Clause */
/* The processor whose events are meant, and what its PMU can count. */
#pragma once

#include "events/table.h"

/* Fields of an x86 event select register. */
#define PC_X86_EDGE (1ULL << 18)
#define PC_X86_ANY_THREAD (1ULL << 21)
#define PC_X86_INVERT (1ULL << 23)
#define PC_X86_CMASK_SHIFT 24
#define PC_X86_CMASK (0xffULL << PC_X86_CMASK_SHIFT)
/* The modes, the interrupt and the enable bit: the module's to set. */
#define PC_X86_CONTROL 0x530000ULL

/* With no PMU, all of it is zero. */
struct pc_machine {
	struct pmuctr_info pmu;
	const struct pc_cpu *cpu;
	const struct pc_core *cores[PMUCTR_MAX_KINDS];
	uint8_t kinds; /* all of them */
	bool mixed; /* not all kinds have the same core */
	bool chosen; /* by name, so it need not be this machine */
};

/* Changes only at init and in pc_select_cpu(). */
extern struct pc_machine pc_machine;

/*
 * From the architecture's identity.c. On x86 the id is family << 12 |
 * model << 4 | stepping, on Arm implementer << 12 | part number, and on
 * RISC-V the module's.
 */
uint32_t pc_arch_cpu_id(const struct pmuctr_kind *kind);

/* @id_of is pc_arch_cpu_id(), or a test's. @pmu is NULL if there is none. */
void pc_machine_identify(struct pc_machine *machine,
			 const struct pmuctr_info *pmu,
			 uint32_t (*id_of)(const struct pmuctr_kind *kind));

/* Describes the processor of this name; false if there is none. */
bool pc_machine_imagine(struct pc_machine *machine, const char *name);

/* Whether the same names mean the same events on both. */
bool pc_machine_equal(const struct pc_machine *a, const struct pc_machine *b);

/* From init.c: answers for @machine from now on, whatever this one is. */
void pc_machine_choose(const struct pc_machine *machine);

/*
 * Makes the term that counts @code on one kind, or returns why none can. @second
 * is the value of its second register, or 0.
 */
const char *pc_term_make(unsigned int kind, uint64_t code, uint64_t second,
			 struct pc_term *term);

/* From second.c. NULL if the event takes no second register. */
const struct pc_second *pc_second_of(unsigned int kind, uint64_t code);
/* The last step of pc_term_make(), with what that gave. */
const char *pc_term_add_second(unsigned int kind, const struct pc_second *use,
			       uint64_t value, struct pc_term *term);
/* The last step of pc_assign(). */
bool pc_assign_seconds(const struct pc_term *terms, unsigned int count,
		       uint64_t taken, struct pmuctr_event *events);

static inline bool pc_machine_is(enum pc_arch arch)
{
	return pc_arch_of(pc_machine.pmu.vendor) == arch;
}
