/* SPDX-License-Identifier: GPL-2.0 */
/* An x86 task's registers, frames and system calls; see scene.h. */
#ifndef PMUCTR_FRAME_H
#define PMUCTR_FRAME_H

#include <linux/uaccess.h>
#include <asm/perf_regs.h>
#include <asm/syscall.h>
#include <asm/unistd.h>

/* All but the data segments, which entering the kernel does not save. */
#define PMUCTR_USER_REGISTERS                            \
	(GENMASK_ULL(PERF_REG_X86_SS, PERF_REG_X86_AX) | \
	 GENMASK_ULL(PERF_REG_X86_R15, PERF_REG_X86_R8))
#define PMUCTR_RETURN_WORD_32 1

static inline bool pmuctr_is_32_bit(struct pt_regs *regs)
{
	return !user_64bit_mode(regs);
}

static inline u64 pmuctr_user_register(struct pt_regs *regs,
				       unsigned int number)
{
#define AT(name) offsetof(struct pt_regs, name)
	static const u8 offsets[] = {
		[PERF_REG_X86_AX] = AT(ax),	  [PERF_REG_X86_BX] = AT(bx),
		[PERF_REG_X86_CX] = AT(cx),	  [PERF_REG_X86_DX] = AT(dx),
		[PERF_REG_X86_SI] = AT(si),	  [PERF_REG_X86_DI] = AT(di),
		[PERF_REG_X86_BP] = AT(bp),	  [PERF_REG_X86_SP] = AT(sp),
		[PERF_REG_X86_IP] = AT(ip),	  [PERF_REG_X86_CS] = AT(cs),
		[PERF_REG_X86_FLAGS] = AT(flags), [PERF_REG_X86_SS] = AT(ss),
		[PERF_REG_X86_R8] = AT(r8),	  [PERF_REG_X86_R9] = AT(r9),
		[PERF_REG_X86_R10] = AT(r10),	  [PERF_REG_X86_R11] = AT(r11),
		[PERF_REG_X86_R12] = AT(r12),	  [PERF_REG_X86_R13] = AT(r13),
		[PERF_REG_X86_R14] = AT(r14),	  [PERF_REG_X86_R15] = AT(r15),
	};
#undef AT

	return regs_get_register(regs, offsets[number]);
}

static inline unsigned long pmuctr_frame_pointer(struct pt_regs *regs)
{
	return regs->bp;
}

static inline unsigned long pmuctr_frame_words(unsigned long frame, bool narrow)
{
	return frame;
}

static inline unsigned long pmuctr_return_address(unsigned long word)
{
	return word;
}

/* The kernel borrows other page tables, and only this copy knows when. */
static inline bool pmuctr_user_memory_is_mapped(struct pt_regs *regs)
{
	char byte;

	return !copy_from_user_nmi(&byte, (void __user *)regs->sp, 1);
}

/* The numbers are those of arch/x86/entry/syscalls/syscall_32.tbl. */
static inline int pmuctr_system_call(struct pt_regs *regs)
{
	int number = syscall_get_nr(current, regs);

	if (!in_ia32_syscall())
		return number & ~__X32_SYSCALL_BIT;
	switch (number) {
	case 192:
		return __NR_mmap;
	case 125:
	case 380:
		return __NR_mprotect;
	case 90: /* the old mmap, of which likewise only the result tells */
	case 163:
	case 397:
		return __NR_mremap;
	default:
		return -1;
	}
}

#endif
