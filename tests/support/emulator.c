// SPDX-License-Identifier: GPL-2.0
#include "emulator.h"

#include <stdlib.h>
#include <string.h>

#include "machine.h"

/* What one stall takes, which is a CPU's turn if there are several. */
#define TURN_NS 10000
#define LONE_TURN_NS 65535

bool emulator_has(const char *option)
{
	const char *rest = getenv("PMUCTR_CPU") ?: "";

	while (*rest) {
		size_t length = strcspn(rest, ",");

		if (length == strlen(option) && !strncmp(rest, option, length))
			return true;
		rest += length + (rest[length] == ',');
	}
	return false;
}

#ifdef __x86_64__
#define REPORT_LEAF 0x40000080
#define LEAP_LEAF 0x40000081
#define STALL_LEAF 0x40000082
#define NMI_LEAF 0x40000083
#define DROP_LEAF 0x40000084
#define ENERGY_LEAF 0x40000085
#define TRUTH_LEAF 0x40000086
#define STALL_INSTRUCTIONS 4

static void ask(uint32_t leaf, uint64_t argument)
{
	uint32_t low = argument, high = argument >> 32;

	__asm__ volatile("cpuid"
			 : "+a"(leaf), "+c"(low), "+d"(high)
			 :
			 : "rbx", "memory");
}

void emulator_leap(uint64_t events)
{
	ask(LEAP_LEAF, events);
}

static void stall(uint64_t turns)
{
	__asm__ volatile("1: mov %1, %%eax; cpuid; dec %0; jnz 1b"
			 : "+r"(turns)
			 : "i"(STALL_LEAF)
			 : "rax", "rbx", "rcx", "rdx", "cc", "memory");
}

uint32_t emulator_register_accesses(void)
{
	uint32_t reads = REPORT_LEAF, writes, rdpmcs = 0;

	__asm__ volatile("cpuid"
			 : "+a"(reads), "=b"(writes), "+c"(rdpmcs)
			 :
			 : "rdx", "memory");
	return reads + writes + rdpmcs;
}

uint64_t emulator_truth(enum truth truth)
{
	uint32_t low = TRUTH_LEAF, high, index = truth;

	__asm__ volatile("cpuid"
			 : "+a"(low), "+c"(index), "=d"(high)
			 :
			 : "rbx", "memory");
	return (uint64_t)high << 32 | low;
}

void emulator_raise_nmi(void)
{
	ask(NMI_LEAF, 0);
}

void emulator_drop_interrupts(unsigned int nth)
{
	ask(DROP_LEAF, nth);
}

void emulator_use_energy(uint64_t microjoules)
{
	ask(ENERGY_LEAF, microjoules);
}
#elif defined(__riscv)
#define STALL_INSTRUCTIONS 3

void emulator_leap(uint64_t events)
{
	__asm__ volatile("csrw 0x800, %0" : : "r"(events) : "memory");
}

static void stall(uint64_t turns)
{
	__asm__ volatile("1: csrw 0x801, zero; addi %0, %0, -1; bnez %0, 1b"
			 : "+r"(turns)
			 :
			 : "memory");
}

uint32_t emulator_register_accesses(void)
{
	uint64_t reads, writes;

	__asm__ volatile("csrr %0, 0xcc0; csrr %1, 0xcc1"
			 : "=r"(reads), "=r"(writes));
	return reads + writes;
}

/* This machine has no caches. */
uint64_t emulator_truth(enum truth truth)
{
	abort();
}
#else
#define STALL_INSTRUCTIONS 3

void emulator_leap(uint64_t events)
{
	__asm__ volatile("msr s3_3_c15_c15_2, %0" : : "r"(events) : "memory");
}

static void stall(uint64_t turns)
{
	__asm__ volatile("1: msr s3_3_c15_c15_3, xzr; subs %0, %0, 1; b.ne 1b"
			 : "+r"(turns)
			 :
			 : "cc", "memory");
}

uint32_t emulator_register_accesses(void)
{
	uint64_t reads, writes;

	__asm__ volatile("mrs %0, s3_3_c15_c15_0; mrs %1, s3_3_c15_c15_1"
			 : "=r"(reads), "=r"(writes));
	return reads + writes;
}

uint64_t emulator_truth(enum truth truth)
{
	uint64_t value;

	/* A register's name is part of the instruction, so jump to the right one. */
	__asm__ volatile(
		"adr %0, 1f; add %0, %0, %1, lsl 3; br %0\n"
		"1: .irp name, 12_0, 12_1, 12_2, 12_3, 12_4, 12_5, 12_6, 12_7, "
		"13_0, 13_1\n"
		"mrs %0, s3_3_c15_c\\name; b 2f\n"
		".endr\n"
		"2:"
		: "=&r"(value)
		: "r"((uint64_t)truth)
		: "memory");
	return value;
}
#endif

uint32_t emulator_firmware_calls(void)
{
	uint64_t calls = 0;

#ifdef __riscv
	__asm__ volatile("csrr %0, 0xcc2" : "=r"(calls));
#endif
	return calls;
}

#ifndef __x86_64__
void emulator_raise_nmi(void)
{
	abort();
}

void emulator_drop_interrupts(unsigned int nth)
{
	abort();
}

void emulator_use_energy(uint64_t microjoules)
{
	abort();
}
#endif

uint64_t emulator_stall_ms(unsigned int milliseconds)
{
	uint64_t turn = machine_cpu_count() > 1 ? TURN_NS : LONE_TURN_NS;
	uint64_t turns = milliseconds * 1000000ULL / turn + 1;

	stall(turns);
	return turns * STALL_INSTRUCTIONS;
}
