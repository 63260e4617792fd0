// SPDX-License-Identifier: BSD-3-Clause
/* Applies a rule to a sample's registers and its copy of the stack. */
#include "pmuctr/report/unwind.h"

#define MAX_DEPTH 16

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

uint64_t link_of(const struct unwinding *state)
{
	uint64_t link = 0;

	if (state->machine->link_register)
		get_register(state, state->machine->link_register, &link);
	return link & state->machine->address_mask;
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
