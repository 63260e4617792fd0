/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What <linux/pmuctr_kernel.h> needs of each architecture. Not for its clients.
 *
 *   PMUCTR_KERNEL_JUMP		a jump to a label, which is always taken
 *   pmuctr_kernel_address(object)	of a static one, at the same cost for all
 *   pmuctr_kernel_fence()	waits for the instructions before it
 *   pmuctr_kernel_selector(counter)	for &struct pmuctr_kernel_origin
 *   pmuctr_kernel_counter(origin)	the count, less the origin's offset
 */
#ifndef _LINUX_PMUCTR_KERNEL_ARCH_H
#define _LINUX_PMUCTR_KERNEL_ARCH_H

#include <linux/compiler.h>
#include <linux/kconfig.h>
#include <linux/types.h>
#include <uapi/linux/pmuctr.h>

/* As &struct pmuctr_origin, and how to reach the counter. */
struct pmuctr_kernel_origin {
	u64 offset;
	u64 flip;
	unsigned long selector;
};

#if defined(CONFIG_X86_64)

/* After a plain jmp, objtool would complain of dead code. */
#define PMUCTR_KERNEL_JUMP "cmp %%eax, %%eax; je"

#define pmuctr_kernel_address(object) (object)

static __always_inline void pmuctr_kernel_fence(void)
{
	asm volatile("lfence" ::: "memory");
}

/* rdpmc finds the fixed counters from 2^30 on. */
static inline unsigned long pmuctr_kernel_selector(unsigned int counter)
{
	return counter < PMUCTR_FIXED ? counter :
					counter - PMUCTR_FIXED + (1UL << 30);
}

/* A counter without a period is set back long before its top bit. */
static __always_inline u64
pmuctr_kernel_counter(const struct pmuctr_kernel_origin *origin)
{
	u64 low, high;

	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(origin->selector));
	return high << 32 | low;
}

#elif defined(CONFIG_ARM64)

#define PMUCTR_KERNEL_JUMP "b"

/* The compiler would reach some objects by way of their neighbours. */
#define pmuctr_kernel_address(object)                            \
	({                                                       \
		void *__address;                                 \
		asm volatile("adrp %0, %1\nadd %0, %0, :lo12:%1" \
			     : "=r"(__address)                   \
			     : "S"(object));                     \
		__address;                                       \
	})

#ifdef CONFIG_ARM64_BTI_KERNEL
#define PMUCTR_KERNEL_LANDING "hint 36\n" /* bti j */
#define PMUCTR_KERNEL_STRIDE 12
#else
#define PMUCTR_KERNEL_LANDING ""
#define PMUCTR_KERNEL_STRIDE 8
#endif

static __always_inline void pmuctr_kernel_fence(void)
{
	asm volatile("isb" ::: "memory");
}

/* The place in the table below, whose last is the cycle counter. */
static inline unsigned long pmuctr_kernel_selector(unsigned int counter)
{
	return (counter < PMUCTR_FIXED ? counter : 31) * PMUCTR_KERNEL_STRIDE;
}

/* The counter is part of the instruction. PMSELR_EL0 may be in another's use. */
static __always_inline u64
pmuctr_kernel_counter(const struct pmuctr_kernel_origin *origin)
{
	u64 value;

	/* clang-format off */
	asm volatile("adr %0, 1f\n"
		     "add %0, %0, %1\n"
		     "br %0\n"
		     "1:\n"
		     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30\n"
		     PMUCTR_KERNEL_LANDING
		     "mrs %0, pmevcntr\\n\\()_el0\n"
		     "b 2f\n"
		     ".endr\n"
		     PMUCTR_KERNEL_LANDING
		     "mrs %0, pmccntr_el0\n"
		     "2:"
		     : "=&r"(value) : "r"(origin->selector));
	/* clang-format on */
	return value ^ origin->flip;
}

#elif defined(CONFIG_RISCV)

#define PMUCTR_KERNEL_JUMP "j"

/* The compiler would reach some objects by way of their neighbours. */
#define pmuctr_kernel_address(object)                                       \
	({                                                                  \
		void *__address;                                            \
		asm volatile("lla %0, %1" : "=r"(__address) : "S"(object)); \
		__address;                                                  \
	})

/* A hart reads its CSRs in program order. */
static __always_inline void pmuctr_kernel_fence(void)
{
	barrier();
}

/* The place in the table below, which begins with cycle, time and instret. */
static inline unsigned long pmuctr_kernel_selector(unsigned int counter)
{
	return (counter < PMUCTR_FIXED ? counter + 3 : counter - PMUCTR_FIXED) *
	       8;
}

/* The counter is part of the instruction. */
static __always_inline u64
pmuctr_kernel_counter(const struct pmuctr_kernel_origin *origin)
{
	u64 value;

	asm volatile(".option push\n"
		     ".option norvc\n"
		     ".option norelax\n"
		     "lla %0, 1f\n"
		     "add %0, %0, %1\n"
		     "jr %0\n"
		     "1: .set .Lpmuctr_csr, 0xc00\n"
		     ".rept 32\n"
		     "csrr %0, .Lpmuctr_csr\n"
		     "j 2f\n"
		     ".set .Lpmuctr_csr, .Lpmuctr_csr + 1\n"
		     ".endr\n"
		     "2: .option pop"
		     : "=&r"(value)
		     : "r"(origin->selector));
	return value ^ origin->flip;
}

#else
#error "pmuctr cannot count inside the kernel on this architecture"
#endif

#endif /* _LINUX_PMUCTR_KERNEL_ARCH_H */
