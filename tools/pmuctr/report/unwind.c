// SPDX-License-Identifier: BSD-3-Clause
/*
 * libdw reads the call frame information, and each rule is kept for all the
 * samples that pass its address. libdwfl's own unwinder would need a session for
 * each state of each process, and would work the rules out for each sample.
 */
#include "pmuctr/report/unwind.h"

#include <dwarf.h>

#define MAX_DEPTH 16
#define FRAME_ADDRESS (-1)
/* In the kernel's rt_sigframe: past a siginfo, and the start of a ucontext. */
#define SIGNAL_CONTEXT (128 + 176)

/* A DWARF expression for a register of the caller. */
struct recovery {
	int target;
	Dwarf_Op *steps;
	size_t count;
};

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
	{ "x86_64", 17, 7, 6, 16, false, UINT64_MAX, x86_of_perf, NULL, 0 },
	{ "aarch64", 32, 31, 29, 32, true, (1ULL << 48) - 1, NULL,
	  "__kernel_rt_sigreturn", SIGNAL_CONTEXT + 8 },
	{ "riscv64", 32, 2, 8, 32, false, UINT64_MAX, riscv_of_perf,
	  "__vdso_rt_sigreturn", SIGNAL_CONTEXT },
	{},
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

/* The register that @step adds a constant to, or -1. */
static int64_t base_of(const Dwarf_Op *step)
{
	if (step->atom >= DW_OP_breg0 && step->atom <= DW_OP_breg31)
		return step->atom - DW_OP_breg0;
	return step->atom == DW_OP_bregx ? (int64_t)step->number : -1;
}

/* The register that has this bit in perf's masks, or -1. */
static int register_of_bit(const struct machine *machine, int bit)
{
	return machine->of_perf ? machine->of_perf[bit] : bit;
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
	return read_rule(machine, binary, address);
}

static bool get_register(const struct unwinding *state, uint64_t number,
			 uint64_t *value)
{
	if (number >= MAX_REGISTERS || !(state->known >> number & 1))
		return false;
	*value = state->registers[number];
	return true;
}

static void set_register(struct unwinding *state, int number, bool known,
			 uint64_t value)
{
	state->registers[number] = value;
	state->known &= ~(1ULL << number);
	if (known)
		state->known |= 1ULL << number;
}

void begin_unwinding(const struct machine *machine, const struct sample *sample,
		     struct unwinding *state)
{
	uint64_t mask = sample->event->attr.sample_regs_user;
	struct cursor values = sample->registers;

	state->machine = machine;
	state->known = state->address = state->stack_address = 0;
	state->stack = sample->stack;
	for (int bit = 0; machine->count && values.left && bit < MAX_REGISTERS;
	     bit++) {
		int number = register_of_bit(machine, bit);
		uint64_t value = mask >> bit & 1 ? take_u64(&values) : 0;

		if (number >= 0)
			set_register(state, number, mask >> bit & 1, value);
	}
	get_register(state, machine->program_counter, &state->address);
	if (!get_register(state, machine->stack_pointer, &state->stack_address))
		state->stack.left = 0;
}

/* Replaces an address by what the copy of the stack has there. */
static bool load(const struct unwinding *state, uint64_t *value)
{
	struct cursor stack = state->stack;

	if (!stack.left)
		return false;
	take_part(&stack, *value - state->stack_address, 1);
	*value = take_u64(&stack);
	return !stack.overrun;
}

/* The operators that compilers, linkers and C libraries put in these rules. */
static bool combine(int atom, uint64_t *left, uint64_t right)
{
	if (atom == DW_OP_plus)
		*left += right;
	else if (atom == DW_OP_minus)
		*left -= right;
	else if (atom == DW_OP_mul)
		*left *= right;
	else if (atom == DW_OP_and)
		*left &= right;
	else if (atom == DW_OP_shl && right < 64)
		*left <<= right;
	else if (atom == DW_OP_ge)
		*left = (int64_t)*left >= (int64_t)right;
	else
		return false;
	return true;
}

/* Whether @step pushes a value that we have. @frame is NULL if that is unknown. */
static bool operand(const struct unwinding *state, const Dwarf_Op *step,
		    const uint64_t *frame, uint64_t *value)
{
	int atom = step->atom;

	if (atom == DW_OP_call_frame_cfa && frame)
		*value = *frame;
	else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		*value = atom - DW_OP_lit0;
	else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		*value = step->number;
	else if (get_register(state, base_of(step), value))
		*value += atom == DW_OP_bregx ? step->number2 : step->number;
	else
		return false;
	return true;
}

/* Gives in @value an address to load from, unless it sets @is_value. */
static bool evaluate(const struct unwinding *state,
		     const struct recovery *recovery, const uint64_t *frame,
		     uint64_t *value, bool *is_value)
{
	uint64_t stack[MAX_DEPTH + 1] = {}, *top = stack;

	for (size_t i = 0; i < recovery->count; i++) {
		const Dwarf_Op *step = &recovery->steps[i];

		if (step->atom == DW_OP_regx) {
			*is_value = true;
			return get_register(state, step->number, value);
		}
		if (top < stack + MAX_DEPTH &&
		    operand(state, step, frame, top + 1))
			top++;
		else if (step->atom == DW_OP_plus_uconst)
			*top += step->number;
		else if (step->atom == DW_OP_stack_value)
			*is_value = true;
		else if (top > stack + 1 && combine(step->atom, top - 1, *top))
			top--;
		else if (step->atom != DW_OP_deref || !load(state, top))
			return false;
	}
	*value = *top;
	return top > stack;
}

bool unwind(struct unwinding *state, const struct rule *rule)
{
	const struct machine *machine = state->machine;
	struct unwinding callee = *state;
	uint64_t frame = 0, before = 0;
	bool is_value;
	bool has_frame =
		evaluate(&callee, rule->recoveries, NULL, &frame, &is_value);

	get_register(&callee, machine->stack_pointer, &before);
	set_register(state, machine->stack_pointer, has_frame, frame);
	for (size_t i = 1; i < rule->count; i++) {
		const struct recovery *recovery = &rule->recoveries[i];
		uint64_t value = 0;
		bool known;

		is_value = false;
		known = evaluate(&callee, recovery, has_frame ? &frame : NULL,
				 &value, &is_value);
		/* An epilogue has restored what the rule puts below the stack. */
		if (known && !is_value && value < before)
			continue;
		known = known && (is_value || load(&callee, &value));
		set_register(state, recovery->target, known, value);
	}
	if (!get_register(state, rule->return_register, &state->address))
		return false;
	state->address &= machine->address_mask;
	/* A link register serves once; x86's column is its program counter. */
	if (rule->return_register != machine->program_counter &&
	    !rule->is_signal)
		set_register(state, rule->return_register, false, 0);
	return true;
}
