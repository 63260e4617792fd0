/* SPDX-License-Identifier: BSD-3-Clause */
/* The few instructions that the lessons need, on each architecture. */
#ifndef COURSE_MACHINE_H
#define COURSE_MACHINE_H

#include <stdint.h>

#ifdef __aarch64__
#define COUNT_DOWN "subs %0, %0, #1\n\tb.ne 1b"
#elif defined(__riscv)
#define COUNT_DOWN "addi %0, %0, -1\n\tbnez %0, 1b"
#else
#define COUNT_DOWN "sub $1, %0\n\tjnz 1b"
#endif

/* Each pass is 2 instructions, of which 1 is a branch. */
static inline __attribute__((always_inline)) void short_loop(uint64_t passes)
{
	__asm__ volatile("1:\t" COUNT_DOWN : "+r"(passes) : : "cc", "memory");
}

/* Each pass is 10 instructions, of which 1 is a branch. */
static inline __attribute__((always_inline)) void long_loop(uint64_t passes)
{
	__asm__ volatile("1:\t.rept 8\n\tnop\n\t.endr\n\t" COUNT_DOWN
			 : "+r"(passes)
			 :
			 : "cc", "memory");
}

/* Hardware counter 0, once earlier instructions are done. */
static inline uint64_t read_counter_0(void)
{
#ifdef __aarch64__
	uint64_t value;

	__asm__ volatile("isb\n\tmrs %0, pmevcntr0_el0"
			 : "=r"(value)
			 :
			 : "memory");
	return value;
#elif defined(__riscv)
	uint64_t value;

	__asm__ volatile("csrr %0, hpmcounter3" : "=r"(value) : : "memory");
	return value;
#else
	uint32_t low, high;

	__asm__ volatile("lfence\n\trdpmc"
			 : "=a"(low), "=d"(high)
			 : "c"(0)
			 : "memory");
	/* It has 48 bits, of which the top one is a sign. */
	return (uint64_t)(int16_t)high << 32 | low;
#endif
}

/* The processor's clock, which runs at a constant rate. */
static inline uint64_t read_ticks(void)
{
#ifdef __aarch64__
	uint64_t ticks;

	__asm__ volatile("isb\n\tmrs %0, cntvct_el0"
			 : "=r"(ticks)
			 :
			 : "memory");
	return ticks;
#elif defined(__riscv)
	uint64_t ticks;

	__asm__ volatile("rdtime %0" : "=r"(ticks) : : "memory");
	return ticks;
#else
	return __builtin_ia32_rdtsc();
#endif
}

#endif
