// SPDX-License-Identifier: BSD-3-Clause
/*
 * libdw reads the call frame information, and each rule is kept for all the
 * samples that pass its address. libdwfl's own unwinder would need a session for
 * each state of each process, and would work the rules out for each sample.
 */
#include "pmuctr/report/unwind.h"

#define FRAME_ADDRESS (-1)
/* In the kernel's rt_sigframe: past a siginfo, and the start of a ucontext. */
#define SIGNAL_CONTEXT (128 + 176)

/* The orders are those of <asm/perf_regs.h> and of each psABI. */
static const signed char x86_of_perf[MAX_REGISTERS] = {
	0, 3,  2,  1,  4,  5,  6,  7,  16, -1, -1, -1, -1, -1, -1, -1, 8,
	9, 10, 11, 12, 13, 14, 15, -1, -1, -1, -1, -1, -1, -1, -1, -1
};
static const signed char riscv_of_perf[MAX_REGISTERS] = {
	32, 1,	2,  3,	4,  5,	6,  7,	8,  9,	10, 11, 12, 13, 14, 15, 16,
	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, -1
};

static const struct machine machines[] = {
	{ .name = "x86_64",
	  .count = 17,
	  .stack_pointer = 7,
	  .frame_pointer = 6,
	  .program_counter = 16,
	  .address_mask = UINT64_MAX,
	  .of_perf = x86_of_perf },
	{ .name = "aarch64",
	  .count = 32,
	  .stack_pointer = 31,
	  .frame_pointer = 29,
	  .program_counter = 32,
	  .link_register = 30,
	  .saving_makes_frame = true,
	  .address_mask = (1ULL << 48) - 1,
	  .signal_return = "__kernel_rt_sigreturn",
	  .signal_registers = SIGNAL_CONTEXT + 8 },
	{ .name = "riscv64",
	  .count = 32,
	  .stack_pointer = 2,
	  .frame_pointer = 8,
	  .program_counter = 32,
	  .link_register = 1,
	  .address_mask = UINT64_MAX,
	  .of_perf = riscv_of_perf,
	  .signal_return = "__vdso_rt_sigreturn",
	  .signal_registers = SIGNAL_CONTEXT },
	{ .address_mask = UINT64_MAX },
};

const struct machine *find_machine(const char *arch)
{
	const struct machine *machine = machines;

	while (machine->name && strcmp(machine->name, arch) != 0)
		machine++;
	return machine;
}

static Dwarf_Frame *find_frame(Dwfl_Module *module, uint64_t address)
{
	Dwarf_Frame *frame;
	Dwarf_Addr bias;
	Dwarf_CFI *cfi = dwfl_module_eh_cfi(module, &bias);

	if (cfi && !dwarf_cfi_addrframe(cfi, address - bias, &frame))
		return frame;
	cfi = dwfl_module_dwarf_cfi(module, &bias);
	if (cfi && !dwarf_cfi_addrframe(cfi, address - bias, &frame))
		return frame;
	return NULL;
}

static void add_recovery(struct rule *rule, int target, const Dwarf_Op *steps,
			 size_t count)
{
	Dwarf_Op *copy = allocate(count, sizeof(*copy));

	memcpy(copy, steps, count * sizeof(*copy));
	*APPEND(rule->recoveries, rule->count) =
		(struct recovery){ target, copy, count };
}

/* The kernel has saved the registers on the stack, in perf's order. */
static const struct rule *make_signal_rule(const struct machine *machine)
{
	struct rule *rule = allocate(1, sizeof(*rule));
	Dwarf_Op step = { .atom = DW_OP_bregx,
			  .number = machine->stack_pointer };

	rule->is_signal = true;
	rule->return_register = machine->program_counter;
	add_recovery(rule, FRAME_ADDRESS, &step, 1);
	for (int bit = 0; bit < MAX_REGISTERS; bit++) {
		step.number2 =
			machine->signal_registers + bit * sizeof(uint64_t);
		if (register_of_bit(machine, bit) >= 0)
			add_recovery(rule, register_of_bit(machine, bit), &step,
				     1);
	}
	return rule;
}

/* A stub leaves the stack and the link register as they are. */
static const struct rule *make_stub_rule(const struct machine *machine)
{
	struct rule *rule = allocate(1, sizeof(*rule));
	Dwarf_Op step = { .atom = DW_OP_bregx,
			  .number = machine->stack_pointer };

	rule->return_register = machine->link_register;
	add_recovery(rule, FRAME_ADDRESS, &step, 1);
	return rule;
}

static const struct rule *read_rule(const struct machine *machine,
				    const struct binary *binary,
				    uint64_t address)
{
	Dwarf_Frame *frame = binary->module && machine->count ?
				     find_frame(binary->module, address) :
				     NULL;
	Dwarf_Op room[3], *steps;
	struct rule *rule;
	size_t count;

	if (!frame || dwarf_frame_cfa(frame, &steps, &count) || !count) {
		free(frame);
		return NULL;
	}
	rule = allocate(1, sizeof(*rule));
	rule->return_register =
		dwarf_frame_info(frame, NULL, NULL, &rule->is_signal);
	rule->has_frame = base_of(steps) == machine->frame_pointer;
	add_recovery(rule, FRAME_ADDRESS, steps, count);
	for (int i = 0; i < machine->count; i++) {
		if (dwarf_frame_register(frame, i, room, &steps, &count))
			continue;
		/* With no steps it is unchanged if @steps is NULL, or else lost. */
		if (!count) {
			rule->is_outermost |= steps &&
					      i == rule->return_register;
			continue;
		}
		add_recovery(rule, i, steps, count);
		rule->has_frame |= i == machine->frame_pointer &&
				   machine->saving_makes_frame;
	}
	free(frame);
	return rule;
}

const struct rule *make_rule(const struct machine *machine,
			     const struct binary *binary, uint64_t address)
{
	/* A return address is looked up one byte early. */
	const struct symbol *symbol = find_symbol(binary, address + 1);

	if (symbol && machine->signal_return && symbol->start == address + 1 &&
	    !strcmp(symbol->name, machine->signal_return))
		return make_signal_rule(machine);
	symbol = find_symbol(binary, address);
	if (symbol && machine->link_register && strstr(symbol->name, "@plt"))
		return make_stub_rule(machine);
	return read_rule(machine, binary, address);
}
