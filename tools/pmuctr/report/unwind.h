/* SPDX-License-Identifier: BSD-3-Clause */
/* From a function's registers to its caller's, by the binary's own rules. */
#ifndef TOOLS_REPORT_UNWIND_H
#define TOOLS_REPORT_UNWIND_H

#include <dwarf.h>

#include "pmuctr/report/binary.h"
#include "pmuctr/report/sample.h"

#define MAX_REGISTERS 33

/* Registers have their numbers in DWARF. */
struct machine {
	const char *name;
	int count;
	int stack_pointer, frame_pointer, program_counter;
	int link_register; /* 0 if a call pushes its return address */
	bool saving_makes_frame; /* no function saves that pointer for other uses */
	uint64_t address_mask; /* a return address may be signed above it */
	const signed char *of_perf; /* for each bit of sample_regs_user; or -1 */
	/* Where a handler returns to, if that has no rules; or NULL. */
	const char *signal_return;
	int signal_registers; /* their distance from the stack pointer there */
};

/* One with no registers, if @arch is not known. */
const struct machine *find_machine(const char *arch);

/* The register that has this bit in perf's masks, or -1. */
static inline int register_of_bit(const struct machine *machine, int bit)
{
	return machine->of_perf ? machine->of_perf[bit] : bit;
}

/* A DWARF expression for a register of the caller. */
struct recovery {
	int target;
	Dwarf_Op *steps;
	size_t count;
};

/* The register that @step adds a constant to, or -1. */
static inline int64_t base_of(const Dwarf_Op *step)
{
	if (step->atom >= DW_OP_breg0 && step->atom <= DW_OP_breg31)
		return step->atom - DW_OP_breg0;
	return step->atom == DW_OP_bregx ? (int64_t)step->number : -1;
}

/* How to leave a function from one address. */
struct rule {
	bool has_frame; /* the frame pointer leads to its return address */
	bool is_outermost;
	bool is_signal; /* its caller was interrupted, and made no call */
	int return_register;
	struct recovery *recoveries; /* the first is of the frame's address */
	size_t count;
};

/* From rules.c: NULL if the binary has none. libdw takes long to make one, so keep it. */
const struct rule *make_rule(const struct machine *machine,
			     const struct binary *binary, uint64_t address);

struct unwinding {
	const struct machine *machine;
	uint64_t registers[MAX_REGISTERS];
	uint64_t known; /* one bit each */
	uint64_t address; /* of the present function, or 0 if that is not known */
	struct cursor stack;
	uint64_t stack_address;
};

void begin_unwinding(const struct machine *machine, const struct sample *sample,
		     struct unwinding *state);

/* What the link register holds, or 0. */
uint64_t link_of(const struct unwinding *state);

/* Moves to the caller. False if the sample lacks what that takes. */
bool unwind(struct unwinding *state, const struct rule *rule);

#endif
