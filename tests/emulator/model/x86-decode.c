// SPDX-License-Identifier: GPL-2.0
/* Which x86 instructions are branches, touch memory or do arithmetic. */
#include "qemu/osdep.h"
#include "pmu/translate.h"
#include "pmu/x86.h"

unsigned int x86_opcode_marks(int opcode)
{
	switch (opcode) {
	case 0x70 ... 0x7f: /* jcc */
	case 0x180 ... 0x18f:
	case 0xe0 ... 0xe3: /* loop, jcxz */
	case 0xe8 ... 0xe9: /* call, jmp */
	case 0xeb:
		return MARK_BRANCH | MARK_DIRECT;
	case 0xc2 ... 0xc3: /* ret */
		return MARK_BRANCH | MARK_RETURN;
	case 0x9a: /* far call, far jmp */
	case 0xea:
	case 0xca ... 0xcd: /* far ret, int */
	case 0xcf: /* iret */
	case 0x105: /* syscall */
	case 0x107: /* sysret */
	case 0x134 ... 0x135: /* sysenter, sysexit */
		return MARK_BRANCH | MARK_FAR;
	default:
		return 0;
	}
}

/* Helpers that reach the instruction's memory operand by themselves. */
static const struct {
	const char *prefix;
	unsigned int marks;
} memory_helpers[] = {
	{ "bound", MARK_LOAD },		 { "cmpxchg", MARK_LOAD | MARK_STORE },
	{ "fbld_", MARK_LOAD },		 { "fbst_", MARK_STORE },
	{ "fldenv", MARK_LOAD },	 { "fldt_", MARK_LOAD },
	{ "frstor", MARK_LOAD },	 { "fsave", MARK_STORE },
	{ "fstenv", MARK_STORE },	 { "fstt_", MARK_STORE },
	{ "fxrstor", MARK_LOAD },	 { "fxsave", MARK_STORE },
	{ "iret_", MARK_LOAD },		 { "lcall_", MARK_STORE },
	{ "lret_", MARK_LOAD },		 { "maskmov", MARK_STORE },
	{ "vpgather", MARK_LOAD },	 { "vpmaskmovd_st", MARK_STORE },
	{ "vpmaskmovq_st", MARK_STORE }, { "xrstor", MARK_LOAD },
	{ "xsave", MARK_STORE },
};

/* An SSE or AVX helper is named by its operation and then its shape. */
static const struct operation {
	const char *name;
	enum retire_event flops;
	unsigned int weight;
} operations[] = {
	{ "add", RETIRE_FLOPS_ADD, 1 },	   { "sub", RETIRE_FLOPS_ADD, 1 },
	{ "addsub", RETIRE_FLOPS_ADD, 1 }, { "hadd", RETIRE_FLOPS_ADD, 1 },
	{ "hsub", RETIRE_FLOPS_ADD, 1 },   { "min", RETIRE_FLOPS_ADD, 1 },
	{ "max", RETIRE_FLOPS_ADD, 1 },	   { "mul", RETIRE_FLOPS_MULTIPLY, 1 },
	{ "div", RETIRE_FLOPS_DIVIDE, 1 }, { "sqrt", RETIRE_FLOPS_DIVIDE, 1 },
	{ "fma4", RETIRE_FLOPS_FUSED, 2 },
};

static const struct shape {
	const char *name;
	enum retire_event instructions;
	unsigned int elements;
} shapes[] = {
	{ "sd", RETIRE_FP_SCALAR_DOUBLE, 1 },
	{ "ss", RETIRE_FP_SCALAR_SINGLE, 1 },
	{ "pd_xmm", RETIRE_FP_128_DOUBLE, 2 },
	{ "ps_xmm", RETIRE_FP_128_SINGLE, 4 },
	{ "pd_ymm", RETIRE_FP_256_DOUBLE, 4 },
	{ "ps_ymm", RETIRE_FP_256_SINGLE, 8 },
};

static void gen_arithmetic(const struct operation *operation, const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(shapes); i++) {
		if (strcmp(name, shapes[i].name))
			continue;
		gen_retire_add(shapes[i].instructions, operation->weight);
		gen_retire_add(operation->flops,
			       operation->weight * shapes[i].elements);
	}
}

unsigned int gen_retire_helper(const char *name)
{
	if (!strcmp(name, "raise_exception"))
		return MARK_FAULT;
	for (int i = 0; i < ARRAY_SIZE(memory_helpers); i++)
		if (g_str_has_prefix(name, memory_helpers[i].prefix))
			return memory_helpers[i].marks;
	for (int i = 0; i < ARRAY_SIZE(operations); i++)
		if (g_str_has_prefix(name, operations[i].name))
			gen_arithmetic(&operations[i],
				       name + strlen(operations[i].name));
	return 0;
}
