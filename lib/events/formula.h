/* SPDX-License-Identifier: BSD-3-Clause */
/* A formula is a list of steps in postfix order, ended by PC_STEP_END. */
#pragma once

#include "base/text.h"
#include "events/event.h"

#define PC_MAX_STEPS 256
/* Of parentheses, and of values that wait for an operator. */
#define PC_MAX_DEPTH 32

enum pc_operation {
	PC_STEP_END = 0,
	PC_STEP_TERM,
	PC_STEP_SOFTWARE,
	PC_STEP_CONSTANT,
	PC_STEP_ADD = '+',
	PC_STEP_SUBTRACT = '-',
	PC_STEP_MULTIPLY = '*',
	PC_STEP_DIVIDE = '/',
};

struct pc_step {
	uint8_t operation;
	uint8_t index; /* of the term or the software source */
	double constant;
};

static inline bool pc_step_is_operand(const struct pc_step *step)
{
	return step->operation <= PC_STEP_CONSTANT;
}

struct pc_formula {
	unsigned int count;
	struct pc_step steps[PC_MAX_STEPS + 1];
};

/*
 * These read the formulas of PAPI's event files, where N0 to N(@operands - 1)
 * become terms and # is @hertz. On failure they say why.
 */
bool pc_parse_infix(const char *text, unsigned int operands, double hertz,
		    struct pc_formula *formula, struct pc_text *why);
bool pc_parse_postfix(const char *text, unsigned int operands, double hertz,
		      struct pc_formula *formula, struct pc_text *why);

/* Sets the flags that follow from the formula; false if it is too deep. */
bool pc_formula_classify(struct pc_event *event);

/* The name of a software source as a native event. */
const char *pc_software_name(unsigned int source);
