// SPDX-License-Identifier: GPL-2.0
#include "tally.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "emulator.h"
#include "machine.h"
#include "tasks.h"

#define TRACE_STATS "BENCH_TRACE_STATS"

const char *const tally_names[TALLIES] = {
	[RDPMC] = "rdpmc",
	[READ_COUNTER] = "read-counter",
	[READ_SELECT] = "read-select",
	[WRITE_COUNTER] = "write-counter",
	[WRITE_SELECT] = "write-select",
	[WRITE_FIXED_CONTROL] = "write-fixed-control",
	[WRITE_GLOBAL_CONTROL] = "write-global-control",
	[FIRMWARE_CALL] = "firmware-call",
	[SYSTEM_CALL] = "system-call",
};

bool has_tallies(void)
{
	return machine_is_emulated() && !machine_is_stock();
}

bool is_traced(void)
{
	return getenv(TRACE_STATS);
}

#ifdef __x86_64__
#include <cpuid.h>

#define OVERFLOW_INTERRUPT "Non-maskable interrupts"
#define TIMER_INTERRUPT "Local timer interrupts"
#define REPORT_LEAF 0x40000080
#define ALL_MSRS 0

/* Every other MSR of the PMU is taken for a select. */
static const struct bank {
	uint32_t first, count, stride;
	enum tally write;
} banks[] = {
	{ 0xc1, 8, 1, WRITE_COUNTER }, /* Intel: legacy, full-width, fixed */
	{ 0x4c1, 8, 1, WRITE_COUNTER },
	{ 0x309, 4, 1, WRITE_COUNTER },
	{ 0x38d, 1, 1, WRITE_FIXED_CONTROL },
	{ 0x38e, 3, 1, WRITE_GLOBAL_CONTROL }, /* with the status registers */
	{ 0xc0010004, 4, 1, WRITE_COUNTER }, /* AMD: legacy, extended */
	{ 0xc0010201, 6, 2, WRITE_COUNTER },
	{ 0xc0000300, 3, 1, WRITE_GLOBAL_CONTROL },
	{}
};

/* Moves the accesses to one MSR out of the selects' totals. */
static void sort_out(double *totals, uint32_t msr, enum tally write)
{
	uint32_t reads, writes, rdpmcs, signature;

	__cpuid_count(REPORT_LEAF, msr, reads, writes, rdpmcs, signature);
	totals[WRITE_SELECT] -= writes;
	totals[write] += writes;
	if (write == WRITE_COUNTER) {
		totals[READ_SELECT] -= reads;
		totals[READ_COUNTER] += reads;
	}
}

static void count_accesses(double *totals)
{
	uint32_t reads, writes, rdpmcs, signature;

	__cpuid_count(REPORT_LEAF, ALL_MSRS, reads, writes, rdpmcs, signature);
	totals[RDPMC] = rdpmcs;
	totals[READ_SELECT] = reads;
	totals[WRITE_SELECT] = writes;
	for (const struct bank *bank = banks; bank->count; bank++)
		for (uint32_t i = 0; i < bank->count; i++)
			sort_out(totals, bank->first + i * bank->stride,
				 bank->write);
}
#elif defined(__riscv)
#define OVERFLOW_INTERRUPT "riscv-pmu"
#define TIMER_INTERRUPT "riscv-timer"

/* The firmware's accesses are among them. */
static void count_accesses(double *totals)
{
	uint64_t reads, writes;

	__asm__ volatile("csrr %0, 0xcc0; csrr %1, 0xcc1"
			 : "=r"(reads), "=r"(writes));
	totals[READ_COUNTER] = (double)reads;
	totals[WRITE_SELECT] = (double)writes;
	totals[FIRMWARE_CALL] = emulator_firmware_calls();
}
#else
#define OVERFLOW_INTERRUPT "arm-pmu"
#define TIMER_INTERRUPT "arch_timer"

/* The emulator has only two totals, so each goes to its commonest kind. */
static void count_accesses(double *totals)
{
	uint64_t reads, writes;

	__asm__ volatile("mrs %0, S3_3_C15_C15_0; mrs %1, S3_3_C15_C15_1"
			 : "=r"(reads), "=r"(writes));
	totals[READ_COUNTER] = (double)reads;
	totals[WRITE_SELECT] = (double)writes;
}
#endif

static long number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);

	MUST(found);
	return strtol(found + strlen(label), NULL, 10);
}

/* Less the calls that this process has made in order to ask. */
static long system_calls(const char *stats)
{
	static long own;
	char text[512] = "";
	int file = open(stats, O_RDONLY | O_CLOEXEC);

	MUST(file >= 0 && read(file, text, sizeof(text) - 1) > 0);
	close(file);
	own += 3;
	return number_after(text, "entries:") + number_after(text, "overrun:") -
	       own;
}

void read_tallies(double totals[TALLIES])
{
	const char *stats = getenv(TRACE_STATS);

	memset(totals, 0, TALLIES * sizeof(*totals));
	if (has_tallies())
		count_accesses(totals);
	if (stats)
		totals[SYSTEM_CALL] = (double)system_calls(stats);
}

/* -1 if no line of /proc/interrupts has that name. */
static long interrupts(const char *name)
{
	FILE *file = fopen("/proc/interrupts", "re");
	char line[256];
	long count = -1;

	MUST(file);
	while (count < 0 && fgets(line, sizeof(line), file))
		if (strstr(line, name))
			count = number_after(line, ":");
	fclose(file);
	return count;
}

long overflow_interrupts(void)
{
	long count = interrupts(OVERFLOW_INTERRUPT);

	/* Where the kernel has no PMU driver, the module holds the interrupt. */
	if (count < 0)
		count = interrupts("pmuctr");
	MUST(count >= 0);
	return count;
}

long timer_interrupts(void)
{
	long count = interrupts(TIMER_INTERRUPT);

	MUST(count >= 0);
	return count;
}
