/* SPDX-License-Identifier: BSD-3-Clause */
/* The registers of the code that a signal has interrupted. */
#ifndef PC_SIGFRAME_H
#define PC_SIGFRAME_H

#include <stdint.h>
#include <ucontext.h>

/* The integer registers, x1 to x31. The program counter has x0's place. */
#define PC_SIGFRAME_REGISTERS 31

static inline uint64_t pc_sigframe_register(const ucontext_t *frame, int index)
{
	return frame->uc_mcontext.__gregs[index + 1];
}

static inline uintptr_t pc_sigframe_pc(const ucontext_t *frame)
{
	return frame->uc_mcontext.__gregs[REG_PC];
}

#endif
