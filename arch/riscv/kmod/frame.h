/* SPDX-License-Identifier: GPL-2.0 */
/* A RISC-V task's registers, frames and system calls; see scene.h. */
#ifndef PMUCTR_FRAME_H
#define PMUCTR_FRAME_H

#include <linux/compat.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <asm/perf_regs.h>
#include <asm/stacktrace.h>
#include <asm/syscall.h>

#define PMUCTR_USER_REGISTERS GENMASK_ULL(PERF_REG_RISCV_T6, PERF_REG_RISCV_PC)
#define PMUCTR_RETURN_WORD_32 1

#define STACK_ALIGNMENT 16
#define LARGE_FRAME SZ_256K

static inline bool pmuctr_is_32_bit(struct pt_regs *regs)
{
	return is_compat_task();
}

/* perf numbers them as they are saved. */
static inline u64 pmuctr_user_register(struct pt_regs *regs,
				       unsigned int number)
{
	return regs_get_register(regs, number * sizeof(long));
}

static inline unsigned long pmuctr_frame_pointer(struct pt_regs *regs)
{
	return regs->s0;
}

/*
 * GCC's leaf functions save no return address, and put the caller's frame
 * pointer in its place. That lies a little above their own, as no code does.
 */
#define pmuctr_leave_leaf pmuctr_leave_leaf
static inline unsigned long pmuctr_leave_leaf(struct pt_regs *regs,
					      unsigned long *frame)
{
	unsigned long word;

	if (is_compat_task() || *frame < PAGE_SIZE ||
	    !IS_ALIGNED(*frame, STACK_ALIGNMENT) ||
	    copy_from_user_nofault(&word, (unsigned long __user *)*frame - 1,
				   sizeof(word)) ||
	    !IS_ALIGNED(word, STACK_ALIGNMENT) || word - *frame >= LARGE_FRAME)
		return 0;
	*frame = word;
	return regs->ra;
}

/* The frame pointer is the caller's stack pointer, so the two words are below. */
static inline unsigned long pmuctr_frame_words(unsigned long frame, bool narrow)
{
	return frame - 2 * (narrow ? sizeof(u32) : sizeof(u64));
}

static inline unsigned long pmuctr_return_address(unsigned long word)
{
	return word;
}

static inline bool pmuctr_user_memory_is_mapped(struct pt_regs *regs)
{
	return true;
}

static inline bool is_kernel_frame(unsigned long frame, unsigned long below)
{
	return IS_ALIGNED(frame, STACK_ALIGNMENT) && frame > below &&
	       object_is_on_stack((void *)frame - sizeof(struct stackframe));
}

/* The kernel's unwinder does not get from the interrupt's stack to the task's. */
#define pmuctr_walk_kernel pmuctr_walk_kernel
static inline u64 *pmuctr_walk_kernel(struct pt_regs *regs, u64 *to,
				      const u64 *end)
{
	unsigned long frame = regs->s0, below = regs->sp;

	*to++ = regs->epc;
	while (IS_ENABLED(CONFIG_FRAME_POINTER) && to < end &&
	       is_kernel_frame(frame, below)) {
		const struct stackframe *words = (struct stackframe *)frame - 1;
		unsigned long address = READ_ONCE_NOCHECK(words->ra);
		bool leaf = frame == regs->s0 &&
			    is_kernel_frame(address, frame);

		below = frame;
		frame = leaf ? address : READ_ONCE_NOCHECK(words->fp);
		address = leaf ? regs->ra : address;
		/* A function may not have stored its frame yet. */
		if (address < KERNEL_LINK_ADDR - SZ_2G)
			break;
		*to++ = address;
	}
	return to;
}

/* A 32-bit task's calls have the same numbers. */
static inline int pmuctr_system_call(struct pt_regs *regs)
{
	return syscall_get_nr(current, regs);
}

#endif
