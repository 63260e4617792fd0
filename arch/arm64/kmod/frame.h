/* SPDX-License-Identifier: GPL-2.0 */
/* An Arm task's registers, frames and system calls; see scene.h. */
#ifndef PMUCTR_FRAME_H
#define PMUCTR_FRAME_H

#include <asm/perf_regs.h>
#include <asm/syscall.h>
#include <asm/unistd.h>

#define PMUCTR_USER_REGISTERS GENMASK_ULL(PERF_REG_ARM64_PC, PERF_REG_ARM64_X0)
/* A 32-bit frame is the APCS's, as perf_event takes it: fp, sp, lr, pc. */
#define PMUCTR_RETURN_WORD_32 2
#define AARCH32_PC 15

static inline bool pmuctr_is_32_bit(struct pt_regs *regs)
{
	return compat_user_mode(regs);
}

/* A 32-bit task's have their own numbers, and those of a 64-bit one too. */
static inline u64 pmuctr_user_register(struct pt_regs *regs,
				       unsigned int number)
{
	bool narrow = pmuctr_is_32_bit(regs);

	if (number == PERF_REG_ARM64_PC || (narrow && number == AARCH32_PC))
		return regs->pc;
	if (number == PERF_REG_ARM64_SP)
		return user_stack_pointer(regs);
	if (narrow && number == PERF_REG_ARM64_LR)
		return regs->compat_lr;
	return regs->regs[number];
}

static inline unsigned long pmuctr_frame_pointer(struct pt_regs *regs)
{
	return pmuctr_is_32_bit(regs) ? regs->compat_fp : regs->regs[29];
}

static inline unsigned long pmuctr_frame_words(unsigned long frame, bool narrow)
{
	return narrow ? frame - 3 * sizeof(u32) : frame;
}

/* Pointer authentication signs it, in the bits above the address. */
static inline unsigned long pmuctr_return_address(unsigned long word)
{
	return word & (TASK_SIZE_64 - 1);
}

static inline bool pmuctr_user_memory_is_mapped(struct pt_regs *regs)
{
	return true;
}

/* The numbers are those of arch/arm64/tools/syscall_32.tbl. */
static inline int pmuctr_system_call(struct pt_regs *regs)
{
	int number = syscall_get_nr(current, regs);

	if (!pmuctr_is_32_bit(regs))
		return number;
	switch (number) {
	case 192:
		return __NR_mmap;
	case 125:
	case 394:
		return __NR_mprotect;
	case 163:
	case 305:
		return __NR_mremap;
	default:
		return -1;
	}
}

#endif
