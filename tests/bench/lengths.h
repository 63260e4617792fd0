/* SPDX-License-Identifier: GPL-2.0 */
/* Regions of exact length, for the error of measuring them. */
#ifndef BENCH_LENGTHS_H
#define BENCH_LENGTHS_H

#include <limits.h>

#include "measure.h"

/* clang-format off */
#define EACH_LENGTH(DO) \
	DO(10) DO(30) DO(100) DO(300) DO(1000) DO(3000) DO(10000) DO(30000) \
	DO(100000) DO(300000) DO(1000000)
/* clang-format on */

/* Two instructions, and a loop of two more. */
#ifdef __x86_64__
#define REGION(length)                               \
	__asm__ volatile("mov %0, %%r11d; nop\n"     \
			 "1: sub $1, %%r11d; jnz 1b" \
			 :                           \
			 : "i"((length) / 2 - 1)     \
			 : "r11", "cc", "memory")
#elif defined(__riscv)
#define REGION(length)                                       \
	__asm__ volatile(".option push; .option norelax\n"   \
			 "lui t6, %%hi(%0)\n"                \
			 "addi t6, t6, %%lo(%0)\n"           \
			 "1: addi t6, t6, -1; bnez t6, 1b\n" \
			 ".option pop"                       \
			 :                                   \
			 : "i"((length) / 2 - 1)             \
			 : "t6", "memory")
#else
#define REGION(length)                                  \
	__asm__ volatile("movz x15, %0 & 0xffff\n"      \
			 "movk x15, %0 >> 16, lsl 16\n" \
			 "1: subs x15, x15, 1; b.ne 1b" \
			 :                              \
			 : "i"((length) / 2 - 1)        \
			 : "x15", "cc", "memory")
#endif

/* Reports the least @count, of five, that @begin and @end give for a region. */
#define REPORT_REGION(name, length, begin, end, count)         \
	{                                                      \
		long long least = LLONG_MAX;                   \
                                                               \
		for (int round = 0; round < 5; round++) {      \
			begin;                                 \
			REGION(length);                        \
			end;                                   \
			if ((count) < least)                   \
				least = (count);               \
		}                                              \
		report_value(name "-" #length, (double)least); \
	}

#endif
