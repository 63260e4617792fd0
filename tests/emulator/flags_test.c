// SPDX-License-Identifier: GPL-2.0
/*
 * cmpxchg16b changes only ZF. Stock QEMU 7.2 may put a pointer into the flags,
 * and an interrupt that comes just then, in the kernel's allocator, ends in a
 * double fault.
 */
#include <stdint.h>

#include "support.h"

#define ZERO_FLAG 0x40

TEST(compare_and_exchange_keeps_the_other_flags)
{
#ifdef __x86_64__
	static _Alignas(16) uint64_t pair[2];
	uint64_t before, after, sum, low = 0, high = 0;

	/* The same addition twice, each time just after a popf. */
	asm volatile(
		"sub $128, %%rsp\n" /* the red zone */
		"pushf; popf; mov $1, %[sum]; add %[addend], %[sum]\n"
		"pushf; pop %[before]\n"
		"pushf; popf; mov $1, %[sum]; add %[addend], %[sum]\n"
		"cmpxchg16b (%[pair])\n"
		"pushf; pop %[after]\n"
		"add $128, %%rsp"
		: [before] "=&r"(before), [after] "=&r"(after), [sum] "=&r"(sum),
		  "+a"(low), "+d"(high)
		: [addend] "r"(0x4ab0880L), [pair] "r"(pair), "b"(0L), "c"(0L)
		: "cc", "memory");
	EXPECT_EQ(before | ZERO_FLAG, after);
#else
	SKIP(return, "needs x86");
#endif
}

TEST_HARNESS_MAIN
