/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Loops whose counts are known, and alike on all architectures.  Each runs
 * @passes times (at least once) and then returns, which is one instruction,
 * one branch and, on x86, one load.  They touch no memory but the stack.
 */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPIN_INSTRUCTIONS 2
#define SPIN_BRANCHES 1
void workload_spin(uint64_t passes);
/* The same loop at another address, for profiles. */
void workload_spin_twin(uint64_t passes);

/* No two counts are equal.  Both branches are conditional, and one is taken. */
#define MIXED_INSTRUCTIONS 10
#define MIXED_LOADS 4
#define MIXED_STORES 3
#define MIXED_BRANCHES 2
#define MIXED_TAKEN_BRANCHES 1
void workload_mixed(uint64_t passes);

/* Three additions of two doubles each, in 128-bit registers; see riscv.S. */
#define FLOPS_INSTRUCTIONS 5
#define FLOPS_VECTOR_INSTRUCTIONS 3
#define FLOPS_OPERATIONS 6
#define FLOPS_BRANCHES 1
#define FLOPS_PROLOGUE 3 /* instructions before the first pass */
void workload_flops(uint64_t passes);

/* One getppid() a pass.  The count is of user mode, the call included. */
#define SYSCALL_INSTRUCTIONS 4
#define SYSCALL_PROLOGUE 1
void workload_syscall(uint64_t passes);

/*
 * workload_spin() under @depth functions that keep frame pointers.  @returns gets
 * their return addresses, from the innermost outward.
 */
void workload_nested(unsigned int depth, uint64_t passes, void **returns);

/* Each follows the last instruction of its loop's function. */
extern const char workload_spin_end[], workload_spin_twin_end[];
extern const char workload_mixed_end[], workload_flops_end[];
extern const char workload_syscall_end[];

/* Exactly @count instructions, in line; @count is a literal. */
#define workload_straight(count) \
	__asm__ volatile(".rept " #count "\n\tnop\n\t.endr" ::: "memory")

#ifdef __cplusplus
}
#endif

#endif
