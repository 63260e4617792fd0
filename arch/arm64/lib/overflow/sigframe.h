/* SPDX-License-Identifier: BSD-3-Clause */
/* The registers of the code that a signal has interrupted. */
#ifndef PC_SIGFRAME_H
#define PC_SIGFRAME_H

#include <stdint.h>
#include <ucontext.h>

/* The integer registers, x0 to x30. */
#define PC_SIGFRAME_REGISTERS 31

static inline uint64_t pc_sigframe_register(const ucontext_t *frame, int index)
{
	return frame->uc_mcontext.regs[index];
}

static inline uintptr_t pc_sigframe_pc(const ucontext_t *frame)
{
	return frame->uc_mcontext.pc;
}

#endif
